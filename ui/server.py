"""Starts the dashboard's server. Its defaults are in .streamlit/config.toml."""

import os
from collections.abc import Sequence
from pathlib import Path

from textstrata.core.errors import InputError

APP = Path(__file__).parents[1] / "app.py"
LOOPBACK = ("127.0.0.1", "localhost", "::1")
EVERY_INTERFACE = ("0.0.0.0", "::")


def options(*, port: int | None = None, host: str | None = None, allowed_hosts: Sequence[str] = ()) -> list[str]:
    """Streamlit's flags for these choices."""
    if host in EVERY_INTERFACE and not allowed_hosts:
        raise InputError(f"With --host {host}, give --allow-host for each name or address that visitors will type.")
    names = [*allowed_hosts, *([host] if host and host not in (*LOOPBACK, *EVERY_INTERFACE) else [])]
    chosen = [f"--server.port={port}"] * bool(port) + [f"--server.address={host}"] * bool(host)
    if names:
        # Given no address of its own to print, Streamlit asks a public service for one.
        chosen.append(f"--browser.serverAddress={names[0]}")
        chosen += [f"--server.allowedHosts={f'[{name}]' if ':' in name else name}" for name in (*names, *LOOPBACK)]
    return chosen


def run(*, port: int | None, library: Path | None, host: str | None, allowed_hosts: Sequence[str]) -> None:
    chosen = options(port=port, host=host, allowed_hosts=allowed_hosts)
    if library:
        if not library.is_dir():
            raise InputError(f"{library}: there is no such folder.")
        os.environ["TEXTSTRATA_LIBRARY"] = str(library.resolve())
    from streamlit.web.cli import main

    main(["run", str(APP), *chosen], prog_name="streamlit")
