"""Runs independent tasks here, or on the caller's executor."""

from __future__ import annotations

import contextlib
import itertools
import os
import queue
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from dataclasses import dataclass
from typing import Any, TypeVar

from .._kernel.base.limits import Limits
from .pool import ATTEMPTS, WorkerPool

Result = TypeVar("Result")
Arguments = tuple[Any, ...]

MOST_PENDING = 1024
POLL_SECONDS = 0.04


@dataclass(frozen=True)
class Failure:
    """A task's own error. It comes back as a value, so that any other error is the executor's."""

    error: BaseException


class Attempt:
    """One try at a task.

    Dask merges calls that look equal, remembers their errors, and looks for tasks of its own inside
    lists and tuples. So each try has a token of its own, and is neither a tuple nor a dataclass.
    """

    def __init__(
        self, index: int, function: Callable[..., Any], arguments: Arguments, number: int = 1
    ) -> None:
        self.index, self.function, self.arguments, self.number = index, function, arguments, number
        self.token = os.urandom(16).hex()

    def __dask_tokenize__(self) -> str:
        return self.token

    def again(self) -> Attempt:
        return Attempt(self.index, self.function, self.arguments, self.number + 1)


def run_attempt(attempt: Attempt) -> Any:
    try:
        return attempt.function(*attempt.arguments)
    except BaseException as error:
        return Failure(error)


class Submissions:
    """The attempts that an executor has been given, and has not yet answered."""

    def __init__(self, executor: Any) -> None:
        # A Dask client has a `submit` too, but its futures are of another kind.
        is_client = not isinstance(executor, Executor) and hasattr(executor, "get_executor")
        self.executor = executor.get_executor() if is_client else executor
        self.pending: dict[Future[Any], Attempt] = {}
        # `concurrent.futures.wait` never learns of a future that a shutdown cancelled, and takes
        # time for each one that is pending. A callback has neither fault.
        self._ended: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()

    def submit(self, attempt: Attempt) -> None:
        try:
            future = self.executor.submit(run_attempt, attempt)
        except BrokenExecutor as error:
            raise _explained(error) from error
        except Exception as error:
            if isinstance(error, RuntimeError) or self._client_is_closed():
                raise BrokenExecutor(f"the executor takes no more work: {error}") from error
            raise
        self.pending[future] = attempt
        future.add_done_callback(self._ended.put)

    def next_ended(self) -> Future[Any] | None:
        """Wait a moment for a future to end."""
        if isinstance(self.executor, WorkerPool):
            self.executor.work(POLL_SECONDS if self._ended.empty() else 0)
            return None if self._ended.empty() else self._ended.get()
        try:
            return self._ended.get(timeout=POLL_SECONDS)
        except queue.Empty:
            if self._client_is_closed():
                raise BrokenExecutor("the Dask client was closed before the end") from None
            return None

    def retry(self, attempt: Attempt, error: BaseException) -> None:
        """Dask, for one, loses a result that it was fetching when its worker died."""
        if isinstance(error, BrokenExecutor):
            raise error if isinstance(self.executor, WorkerPool) else _explained(error)
        if attempt.number == ATTEMPTS:
            raise error
        self.submit(attempt.again())

    def arrived(self) -> Iterator[tuple[int, Any]]:
        """The good results that are here but have not been asked for."""
        for future, attempt in self.pending.items():
            is_answered = future.done() and _executors_error(future) is None
            if is_answered and not isinstance(future.result(), Failure):
                yield attempt.index, future.result()

    def cancel(self) -> None:
        if not self._client_is_closed():
            for future in self.pending:
                future.cancel()

    def _client_is_closed(self) -> bool:
        """A closed Dask client may stop its event loop before it has told the futures."""
        client = getattr(self.executor, "_client", None)
        return getattr(client, "status", None) in ("closing", "closed")


def _explained(error: BrokenExecutor) -> BrokenExecutor:
    error.args = ("a worker died and its pool is broken: go on with a new pool",)
    return error


def _executors_error(future: Future[Any]) -> BaseException | None:
    if future.cancelled():
        return CancelledError("the executor cancelled a task")
    return future.exception()


def as_finished(
    executor: Executor | None,
    function: Callable[..., Result],
    tasks: Iterable[tuple[int, Arguments]],
    limits: Limits | None = None,
) -> Generator[tuple[int, Result], None, None]:
    """Each task's index and result, until `limits` end it. What is left is cancelled.

    If the executor or a task fails, the results that have arrived come first, and then the error.
    """
    if executor is None:
        for index, arguments in tasks:
            yield index, function(*arguments)
        return
    waiting = (Attempt(index, function, arguments) for index, arguments in tasks)
    yield from _results(executor, lambda: next(waiting, None), MOST_PENDING, limits)


def as_offered(
    executor: Executor,
    function: Callable[..., Result],
    offer: Callable[[int], Arguments | None],
    most_pending: int,
    limits: Limits,
) -> Generator[tuple[int, Result], None, None]:
    """As `as_finished`, for tasks that depend on earlier results.

    `offer` gets an index, and returns the next task, or `None` if there is none for now.
    """
    indexes = itertools.count()

    def next_attempt() -> Attempt | None:
        arguments = offer(index := next(indexes))
        return None if arguments is None else Attempt(index, function, arguments)

    return _results(executor, next_attempt, most_pending, limits)


def worker_count(executor: Any) -> int:
    """How many tasks it runs at once, as far as it will say; or else this machine's cores."""
    client = getattr(executor, "_client", executor)
    if callable(getattr(client, "nthreads", None)):
        return max(1, sum(client.nthreads().values()))
    return getattr(executor, "_max_workers", None) or os.cpu_count() or 1


def _results(
    executor: Executor,
    next_attempt: Callable[[], Attempt | None],
    most_pending: int,
    limits: Limits | None,
) -> Generator[tuple[int, Any], None, None]:
    submissions = Submissions(executor)
    try:
        while True:
            while len(submissions.pending) < most_pending and (attempt := next_attempt()):
                submissions.submit(attempt)
            if not submissions.pending:
                return
            if (future := submissions.next_ended()) is not None:
                attempt = submissions.pending.pop(future)
                if (error := _executors_error(future)) is not None:
                    submissions.retry(attempt, error)
                elif isinstance(result := future.result(), Failure):
                    raise result.error
                else:
                    yield attempt.index, result
            if limits is not None:
                limits.add_nodes(0)
                if limits.reached:
                    yield from submissions.arrived()
                    return
    except Exception:
        yield from submissions.arrived()
        raise
    finally:
        submissions.cancel()


def in_order(
    executor: Executor | None, function: Callable[..., Result], tasks: Iterable[Arguments]
) -> Generator[Result, None, None]:
    """The results in the order of the tasks, whichever finishes first."""
    early: dict[int, Result] = {}
    due = 0
    with contextlib.closing(as_finished(executor, function, enumerate(tasks))) as results:
        for index, result in results:
            early[index] = result
            while due in early:
                yield early.pop(due)
                due += 1
