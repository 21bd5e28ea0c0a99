"""Where shards are processed: on this machine's cores, or on a Dask cluster. Mining cannot tell which."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from typing import Any, TypeVar

from textstrata.core.errors import InputError

Result = TypeVar("Result")
CONNECTION_SECONDS = 10


@dataclass(frozen=True)
class Workers:
    """`submit(function, *arguments)` returns a future. An argument that is itself a future stands for its result."""

    submit: Callable[..., Any]
    share: Callable[[Any], Any]
    slots: int

    def _futures(self, function: Callable[..., Any], items: Iterable[Any], common: tuple[Any, ...]) -> Iterator[Any]:
        """Submit a little ahead of the consumer, so that results do not pile up."""
        shared = [self.share(value) for value in common]
        running: deque[Any] = deque()
        for item in items:
            running.append(self.submit(function, item, *shared))
            if len(running) > 2 * self.slots:
                yield running.popleft()
        while running:
            yield running.popleft()

    def keep(self, function: Callable[..., Any], items: Iterable[Any], *common: Any) -> list[Any]:
        """Leave function(item, *common) where it is computed, and return handles that serve as items later."""
        handles = []
        for future in self._futures(function, items, common):
            future.exception()  # waits, without fetching
            handles.append(future)
        return handles

    def map(self, function: Callable[..., Result], items: Iterable[Any], *common: Any) -> Iterator[Result]:
        """Yield function(item, *common) in the order of the items."""
        return (future.result() for future in self._futures(function, items, common))


def released(handles: list[Any]) -> Iterator[Any]:
    """Empty the list as it is read, so that each shard is freed once it has been used."""
    return (handles.pop(0) for _ in range(len(handles)))


def _run_locally(function: Callable[..., Result], item: Any, *common: Any) -> Result:
    return function(item.result() if hasattr(item, "result") else item, *common)


def _run_by_name(module: str, function: str, *arguments: Any) -> Any:
    """A kernel sent as an object would arrive without its cache, and be compiled again."""
    return getattr(import_module(module), function)(*arguments)


def _unbox(box: Any) -> Any:
    return box.value


@dataclass(frozen=True)
class _Box:
    """Keeps Dask from looking inside a tuple."""

    value: Any


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client, Future
    except ImportError as error:
        raise InputError("A scheduler needs Dask: pip install 'textstrata[cluster]'.") from error
    try:
        client = Client(address, timeout=CONNECTION_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address} ({error}).") from error

    def share(value: Any) -> Any:
        # As a task rather than scattered data, so that the scheduler can make it again when a worker dies.
        return value if isinstance(value, Future) else client.submit(_unbox, _Box(value), pure=False)

    def submit(function: Callable[..., Any], item: Any, *common: Any) -> Any:
        return client.submit(_run_by_name, function.__module__, function.__name__, share(item), *common, pure=False)

    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECTION_SECONDS)
        except TimeoutError as error:
            raise InputError(f"The Dask scheduler at {address} has no workers.") from error
        yield Workers(submit, share, sum(client.nthreads().values()))


@contextmanager
def open_workers(jobs: int | None = None, scheduler: str | None = None) -> Iterator[Workers]:
    """Local workers are threads: the kernels release the interpreter's lock, and no shard has to be copied."""
    if jobs is not None and jobs < 1:
        raise InputError(f"The number of jobs must be at least 1, not {jobs}.")
    if scheduler:
        with _cluster(scheduler) as workers:
            yield workers
        return
    jobs = jobs or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()) or 1
    with ThreadPoolExecutor(jobs) as pool:
        yield Workers(lambda *call: pool.submit(_run_locally, *call), lambda value: value, jobs)
