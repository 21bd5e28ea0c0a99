"""Every table of docs/benchmarks.md. Run it on an otherwise idle machine."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from textstrata.benchmarks.level_corpus import grow
from textstrata.benchmarks.measure import arguments


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--bertopic", type=Path, metavar="PYTHON", help="the Python of an environment with BERTopic")
    options = parser.parse_args()

    def run(name: str, *extra: object) -> None:
        command = [sys.executable, "-m", f"textstrata.benchmarks.{name}", options.reference, *extra]
        subprocess.run([str(part) for part in command], check=True)

    run("index_speed")
    run("level_speed")
    with TemporaryDirectory() as scratch:
        large = Path(scratch, "large.csv")
        grow(options.reference / "corpora" / "clear.csv.gz", large, 50_000)
        run("dashboard_speed", "--large", large)
    run("reading")
    if options.bertopic:
        run("bertopic_speed", options.bertopic)


if __name__ == "__main__":
    main()
