"""The one loop of long work: it runs tasks here or on an executor, and keeps their results.

A kind of long work is a function, its tasks, and a plain loop over the results:

    with Checkpoint(path, "census") as checkpoint, partial_on_error(lambda: totals):
        checkpoint.begin({"board": board.to_string()})
        checkpoint.load(lambda depth, value: checks.integer(value, "count"))
        tasks = ((depth, (board, depth)) for depth in range(depths))
        for depth, total, is_new in Run(perft, tasks, executor=executor, checkpoint=checkpoint):
            totals.append(total)
"""

from __future__ import annotations

import contextlib
import functools
import os
import queue
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from .pool import ATTEMPTS, WorkerPool
from .time_limit import Arguments, TimeLimit, call_with_limit

if TYPE_CHECKING:
    from .checkpoint import Checkpoint

Key = TypeVar("Key")
Result = TypeVar("Result")
Ticket = tuple[int, Any]  # A task's position among the tasks, and its key.

MAX_PENDING = 1024
POLL_SECONDS = 0.04


class Run(Generic[Key, Result]):
    """Iterate over it for `(key, function(*arguments), is_new)` of each `(key, arguments)` task.

    The results come in the order of the tasks, or as they finish if not `in_order`. Each is added
    to the `checkpoint` as soon as it is finished. A task whose result the checkpoint has loaded is
    not run again, and `is_new` is then false. Leaving the loop cancels the remaining tasks.

    `tasks` is read lazily, with at most `max_pending` tasks on the executor, so it may be endless.
    It may yield `None` for "no task until another has finished"; if none is running, that ends it.

    A task that takes over `time_limit` seconds is stopped, and has the result `if_late`. `stop` is
    called every POLL_SECONDS while an executor works, and after each task. If it returns true, the
    run ends with the results that have arrived.
    """

    def __init__(
        self,
        function: Callable[..., Result],
        tasks: Iterable[tuple[Key, Arguments] | None],
        *,
        executor: Executor | None = None,
        checkpoint: Checkpoint | None = None,
        in_order: bool = True,
        max_pending: int = MAX_PENDING,
        time_limit: float | None = None,
        if_late: Any = None,
        stop: Callable[[], bool] | None = None,
    ) -> None:
        self._tasks, self._in_order, self._stop = iter(tasks), in_order, stop
        self._checkpoint = checkpoint if checkpoint is not None and checkpoint.path else None
        assert self._checkpoint is None or self._checkpoint.is_loaded, "`load` the checkpoint first"
        self._unreported: dict[int, tuple[Key, Result, bool]] = {}  # By position.
        self._runner: _LocalRunner | _ExecutorRunner
        if executor is None:
            self._runner = _LocalRunner(function, time_limit, if_late)
        else:
            if time_limit is not None:
                function = functools.partial(call_with_limit, time_limit, if_late, function)
            self._runner = _ExecutorRunner(function, executor, max_pending)

    def __iter__(self) -> Iterator[tuple[Key, Result, bool]]:
        runner, unreported = self._runner, self._unreported
        stored = {} if self._checkpoint is None else self._checkpoint.results
        taken = due = 0
        try:
            while True:
                if len(runner.pending) < runner.capacity and (task := next(self._tasks, None)):
                    key, arguments = task
                    if stored and key in stored:
                        unreported[taken] = key, stored[key], False
                    else:
                        runner.submit((taken, key), arguments)
                    taken += 1
                elif runner.pending:
                    self._keep(runner.wait())
                    if self._stop is not None and self._stop():
                        self._keep(runner.arrived())
                        yield from self._take_unreported()
                        return
                else:
                    return
                while due in unreported:
                    due += 1
                    yield unreported.pop(due - 1)
                if not self._in_order:
                    yield from self._take_unreported()
        except (Exception, KeyboardInterrupt, SystemExit):
            with contextlib.suppress(OSError):  # A full disk may be the very error.
                self._keep(runner.arrived())
            raise
        finally:
            runner.cancel()

    def leftovers(self) -> list[tuple[Key, Result]]:
        """Take the results that had finished out of turn when an error ended the loop.

        The checkpoint has them anyway. They are for a `partial` that may have gaps.
        """
        return [(key, result) for key, result, _ in self._take_unreported()]

    def _take_unreported(self) -> Iterator[tuple[Key, Result, bool]]:
        return (self._unreported.pop(position) for position in sorted(self._unreported))

    def _keep(self, finished: Iterable[tuple[Ticket, Result]]) -> None:
        for (position, key), result in finished:
            self._unreported[position] = key, result, True
            if self._checkpoint is not None:
                self._checkpoint.add(key, result)


@contextlib.contextmanager
def partial_on_error(finished_part: Callable[[], object]) -> Iterator[None]:
    """Give any exception that leaves the block, Ctrl-C too, `finished_part()` as its `partial`."""
    try:
        yield
    except BaseException as error:
        vars(error)["partial"] = finished_part()  # `setattr` would fail for a frozen dataclass.
        raise


def worker_count(executor: Any) -> int:
    """Return how many tasks the executor runs at once, or this machine's cores if it won't say."""
    client = getattr(executor, "_client", executor)
    if callable(getattr(client, "nthreads", None)):
        return max(1, sum(client.nthreads().values()))
    return getattr(executor, "_max_workers", None) or os.cpu_count() or 1


class _LocalRunner:
    """Runs the tasks in this process, one after another."""

    def __init__(self, function: Callable[..., Any], seconds: float | None, if_late: Any) -> None:
        self.pending: deque[Ticket] = deque()
        self.capacity = 1 if seconds is None else MAX_PENDING  # A time limit works in batches.
        self._calls: deque[Arguments] = deque()
        self._function, self._limit, self._if_late = function, TimeLimit(seconds), if_late

    def submit(self, ticket: Ticket, arguments: Arguments) -> None:
        self.pending.append(ticket)
        self._calls.append(arguments)

    def wait(self) -> Iterator[tuple[Ticket, Any]]:
        for result in self._limit.call_batch(self._function, self._calls, self._if_late):
            yield self.pending.popleft(), result

    def arrived(self) -> Iterator[tuple[Ticket, Any]]:
        return iter(())

    def cancel(self) -> None:
        self._limit.close()


@dataclass(frozen=True)
class _TaskError:
    """A task's own error. It comes back as a value, so that any raised error is the executor's."""

    error: BaseException


class _Attempt:
    """One submission of a task.

    Dask merges calls that look equal, remembers their errors, and looks for tasks of its own inside
    lists and tuples. So each attempt has a token of its own, and is neither tuple nor dataclass.
    """

    def __init__(self, function: Callable[..., Any], arguments: Arguments, number: int) -> None:
        self.function, self.arguments, self.number = function, arguments, number
        self.token = os.urandom(16).hex()

    def __dask_tokenize__(self) -> str:
        return self.token


def _run_attempt(attempt: _Attempt) -> Any:
    try:
        return attempt.function(*attempt.arguments)
    except BaseException as error:
        return _TaskError(error)


class _ExecutorRunner:
    """Runs the tasks on an executor, and submits a task again if the executor loses its result."""

    def __init__(self, function: Callable[..., Any], executor: Any, capacity: int) -> None:
        self.pending: dict[Future[Any], tuple[Ticket, _Attempt]] = {}
        self.capacity, self._function = capacity, function
        # A Dask client has a `submit` too, but its futures are of another kind.
        is_client = not isinstance(executor, Executor) and hasattr(executor, "get_executor")
        self._executor = executor.get_executor() if is_client else executor
        # `concurrent.futures.wait` never learns of a future that a shutdown cancelled, and takes
        # time for each one that is pending. A callback has neither fault.
        self._ended: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()

    def submit(self, ticket: Ticket, arguments: Arguments, number: int = 1) -> None:
        attempt = _Attempt(self._function, arguments, number)
        try:
            future = self._executor.submit(_run_attempt, attempt)
        except BrokenExecutor as error:
            raise _with_advice(error) from error
        except Exception as error:
            if isinstance(error, RuntimeError) or self._is_client_closed():
                raise BrokenExecutor(f"the executor takes no more work: {error}") from error
            raise
        self.pending[future] = ticket, attempt
        future.add_done_callback(self._ended.put)

    def wait(self) -> Iterator[tuple[Ticket, Any]]:
        """Yield the next result, if one arrives within POLL_SECONDS."""
        future = self._next_ended()
        if future is None:
            return
        ticket, attempt = self.pending.pop(future)
        error = _executor_error(future)
        if error is None:
            result = future.result()
            if isinstance(result, _TaskError):
                raise result.error
            yield ticket, result
        elif isinstance(error, BrokenExecutor):
            raise error if isinstance(self._executor, WorkerPool) else _with_advice(error)
        elif attempt.number == ATTEMPTS:
            raise error
        else:  # Dask, for one, loses a result that it was fetching when its worker died.
            self.submit(ticket, attempt.arguments, attempt.number + 1)

    def arrived(self) -> Iterator[tuple[Ticket, Any]]:
        """Yield the results that are here already, and pass over the errors."""
        for future in [future for future in self.pending if future.done()]:
            ticket, _ = self.pending.pop(future)
            if _executor_error(future) is None and not isinstance(future.result(), _TaskError):
                yield ticket, future.result()

    def cancel(self) -> None:
        if not self._is_client_closed():
            for future in self.pending:
                future.cancel()

    def _next_ended(self) -> Future[Any] | None:
        if isinstance(self._executor, WorkerPool):
            self._executor.work(POLL_SECONDS if self._ended.empty() else 0)
            return None if self._ended.empty() else self._ended.get()
        try:
            return self._ended.get(timeout=POLL_SECONDS)
        except queue.Empty:
            if self._is_client_closed():
                raise BrokenExecutor("the Dask client was closed before the end") from None
            return None

    def _is_client_closed(self) -> bool:
        """A closed Dask client may stop its event loop before it has told the futures."""
        client = getattr(self._executor, "_client", None)
        return getattr(client, "status", None) in ("closing", "closed")


def _with_advice(error: BrokenExecutor) -> BrokenExecutor:
    error.args = ("a worker died and its pool is broken: go on with a new pool",)
    return error


def _executor_error(future: Future[Any]) -> BaseException | None:
    if future.cancelled():
        return CancelledError("the executor cancelled a task")
    return future.exception()
