"""Sharing work between cores. NumPy, SciPy and the compiled loops release the interpreter's lock."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock
from typing import TypeVar

import scipy.linalg  # noqa: F401  (loads SciPy's BLAS, so that the controller finds it)
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

_controller = cache(ThreadpoolController)
_lock, _limit, _users = Lock(), ExitStack(), 0


def in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        return list(pool.map(work, items))


def spans(size: int, step: int) -> list[slice]:
    return [slice(start, start + step) for start in range(0, size, step)]


@contextmanager
def serial_blas() -> Iterator[None]:
    """NumPy and SciPy each have a BLAS, whose idle threads spin. Used in turn, they are three times slower for it.

    The limit is the whole process's, so the last thread to leave lifts it.
    """
    global _users
    with _lock:
        if not _users:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limit.close()
