"""Runs independent tasks here, or on the caller's executor."""

from __future__ import annotations

import contextlib
import itertools
import signal
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from dataclasses import dataclass
from typing import Any, TypeVar

from .._kernel.base.limits import Limits

Result = TypeVar("Result")

MOST_PENDING = 1024
POLL_SECONDS = 0.04
ATTEMPTS = 3


@dataclass(frozen=True)
class Failure:
    error: Exception


def _guarded(function: Callable[..., Result], *task: Any) -> Result | Failure:
    try:
        return function(*task)
    except Exception as error:
        return Failure(error)


def as_finished(
    executor: Executor,
    function: Callable[..., Result],
    tasks: Iterable[tuple[Any, ...]],
    limits: Limits | None = None,
) -> Iterator[tuple[int, Result]]:
    """Each task's index and result, until `limits` end it. What is left is cancelled."""
    waiting = ((index, task, ATTEMPTS) for index, task in enumerate(tasks))
    pending: dict[Future[Result | Failure], tuple[int, tuple[Any, ...], int]] = {}
    try:
        while True:
            for job in itertools.islice(waiting, MOST_PENDING - len(pending)):
                pending[executor.submit(_guarded, function, *job[1])] = job
            if not pending:
                return
            for future in wait(pending, POLL_SECONDS, FIRST_COMPLETED).done:
                index, task, attempts = pending.pop(future)
                # The task's own errors come back as values, so this one is the executor's. Dask
                # reports one for a result that it was fetching when its worker died.
                if future.exception() is not None and attempts > 1:
                    pending[executor.submit(_guarded, function, *task)] = index, task, attempts - 1
                elif isinstance(result := future.result(), Failure):
                    raise result.error
                else:
                    yield index, result
            if limits is not None:
                limits.add_nodes(0)
                if limits.reached:
                    return
    finally:
        for future in pending:
            future.cancel()


def in_order(
    executor: Executor | None, function: Callable[..., Result], tasks: Iterable[tuple[Any, ...]]
) -> Iterator[Result]:
    """The results in the order of the tasks, whichever finishes first."""
    if executor is None:
        yield from itertools.starmap(function, tasks)
        return
    early: dict[int, Result] = {}
    due = 0
    for index, result in as_finished(executor, function, tasks):
        early[index] = result
        while due in early:
            yield early.pop(due)
            due += 1


@contextlib.contextmanager
def process_pool(workers: int) -> Iterator[Executor]:
    """Its workers ignore Ctrl-C, which the terminal sends them too, and leave it to the caller."""
    pool = ProcessPoolExecutor(
        workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)
    )
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
