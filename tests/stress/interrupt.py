"""`python interrupt.py JOB FOLDER` runs a job on copies of FOLDER/before, cut short in a different way in each.

Each run is a fork, so that imports are paid for once. It prints each copy's name with its exit status, as JSON.
"""

import json
import os
import resource
import shutil
import signal
import sys
from functools import partial
from itertools import count
from pathlib import Path

from textstrata.cli import main
from textstrata.core.corpus.reading import Upload, read
from textstrata.core.corpus.workspace import Workspace
from textstrata.core.errors import StorageError
from textstrata.core.taxonomy.index import load_kernels

SIZES = (0, 3000, 30_000)
job, folder = sys.argv[1], Path(sys.argv[2])


def upload(home):
    Workspace(home).add(read(Upload("new.csv", (folder / "new.csv").read_bytes())).corpus)


def save(home):
    Workspace(home).update("sample-passages", "labels", lambda _: {"levels": dict.fromkeys(map(str, range(3000)), "B")})


def index(home):
    if main(["index", str(folder / "new.csv"), "-o", str(home / "index"), "--jobs", "1"]):
        raise StorageError


def kill_at_rename(number):
    calls = count()

    def dying(call, *arguments):
        if next(calls) == number:
            os.kill(os.getpid(), signal.SIGKILL)
        return call(*arguments)

    os.rename, os.replace = partial(dying, os.rename), partial(dying, os.replace)


def limit_files(size, reaction):
    """A write past this size fails as on a full disk or, unless the signal is ignored, kills the process midway."""
    signal.signal(signal.SIGXFSZ, reaction)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def attempt(name, prepare):
    home = shutil.copytree(folder / "before", folder / name)
    if not (child := os.fork()):
        prepare()
        try:
            {"upload": upload, "save": save, "index": index}[job](home)
        except StorageError:
            os._exit(3)
        os._exit(0)
    statuses[name] = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return statuses[name]


statuses = {}
if job == "index":
    load_kernels()
for size in SIZES:
    attempt(f"full at {size}", partial(limit_files, size, signal.SIG_IGN))
    attempt(f"killed at byte {size}", partial(limit_files, size, signal.SIG_DFL))
for number in range(20):
    if not attempt(f"killed at rename {number}", partial(kill_at_rename, number)):
        break
print(json.dumps(statuses))
