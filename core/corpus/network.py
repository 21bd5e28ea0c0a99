"""The only code that uses the network: polite requests, tried again when the fault may pass."""

import os
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

import requests
import urllib3

from textstrata.core.corpus import limits
from textstrata.core.errors import InputError

ATTEMPTS = 5
LONGEST_WAIT = 120  # seconds; a service that asks for more is out of reach for now
LARGEST_ANSWER = 100 * 10**6
_TIMEOUTS = (10, 120)

T = TypeVar("T")


class DownloadError(InputError):
    """A download failed. The message never holds an address, which could hold a key."""


class PassingFault(Exception):
    """An answer that is worth asking for again, after at least `wait` seconds."""

    def __init__(self, cause: str, wait: float = 0) -> None:
        super().__init__(cause)
        self.wait = wait


@dataclass
class Service:
    """A host and its rate rule. One object serves every thread, so that all visitors together keep to the rule."""

    name: str
    default_address: str
    variable: str
    interval: float
    busy_statuses: tuple[int, ...] = (429,)
    when_busy: str = "says there were too many requests"
    _turn: threading.Lock = field(default_factory=threading.Lock)
    _free_at: float = 0

    def get(
        self,
        path: str,
        parameters: Mapping[str, str | int],
        parse: Callable[[int, bytes], T],
        report: Callable[[str], None],
        on_bytes: Callable[[int], None] = lambda count: None,
    ) -> T:
        """What `parse` makes of the answer's status and body. It may raise PassingFault to have it fetched again.

        urllib3's own retries would cover neither a bad body nor a wait that other threads must keep to as well.
        """
        attempt = 0
        while True:
            attempt += 1
            try:
                return parse(*self._once(path, parameters, on_bytes))
            except PassingFault as fault:
                if fault.wait > LONGEST_WAIT:
                    hours = f"{fault.wait / 3600:.1f} hours" if fault.wait > 5400 else f"{fault.wait / 60:.0f} minutes"
                    raise DownloadError(f"{self.name} {fault}. Try again in {hours}.") from None
                if attempt == ATTEMPTS:
                    raise DownloadError(f"{self.name} {fault}, {ATTEMPTS} times running. Try again later.") from None
                wait = max(fault.wait, 2 ** (attempt - 1))
                self._free_at = max(self._free_at, time.monotonic() + wait)
                report(f"{self.name} {fault}; trying again in {max(wait, self.interval):.0f} s")

    def _once(
        self, path: str, parameters: Mapping[str, str | int], on_bytes: Callable[[int], None]
    ) -> tuple[int, bytes]:
        address = (os.environ.get(self.variable) or self.default_address).rstrip("/") + path
        headers = {"User-Agent": "TextStrata (corpus download)"}
        with self._turn:
            time.sleep(max(self._free_at - time.monotonic(), 0))
            try:
                with requests.get(address, parameters, headers=headers, timeout=_TIMEOUTS, stream=True) as answer:
                    if answer.status_code in self.busy_statuses:
                        raise PassingFault(self.when_busy, _retry_after(answer))
                    if answer.status_code >= 500:
                        raise PassingFault(f"has a fault (HTTP {answer.status_code})", _retry_after(answer))
                    return answer.status_code, self._body(answer, on_bytes)
            except requests.exceptions.SSLError:
                raise DownloadError(f"No secure connection to {self.name} could be made.") from None
            except requests.RequestException as error:
                if isinstance(error, requests.ReadTimeout) or "Connection aborted" in str(error):
                    raise PassingFault("did not answer") from None
                raise DownloadError(
                    f"{self.name} cannot be reached: this computer seems to be offline. "
                    "The samples and your own files work without a network."
                ) from None
            finally:
                self._free_at = time.monotonic() + self.interval

    def _body(self, answer: requests.Response, on_bytes: Callable[[int], None]) -> bytes:
        body = bytearray()
        try:
            for block in answer.iter_content(1 << 18):
                body += block
                limits.check(len(body), LARGEST_ANSWER, f"{self.name} sent more than {{}} bytes")
                on_bytes(len(body))
        except requests.RequestException:
            raise PassingFault("broke off the download") from None
        return bytes(body)


def _retry_after(answer: requests.Response) -> float:
    try:
        return urllib3.Retry(retry_after_max=24 * 3600).get_retry_after(answer.raw) or 0
    except urllib3.exceptions.InvalidHeader:
        return 0


GITHUB = Service("GitHub", "https://raw.githubusercontent.com", "TEXTSTRATA_GITHUB_URL", 0)
ARXIV = Service("arXiv", "https://export.arxiv.org", "TEXTSTRATA_ARXIV_URL", 3)
# OpenAlex answers 403 to requests that come too fast, and 429 when the day's allowance is spent.
OPENALEX = Service(
    "OpenAlex",
    "https://api.openalex.org",
    "TEXTSTRATA_OPENALEX_URL",
    0.1,
    (403, 429),
    "says there were too many requests (a free key raises the daily allowance)",
)
