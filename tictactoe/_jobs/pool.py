"""The process pool behind `--jobs`.

The standard library's pool breaks for good when one worker dies, cannot stop a running task, and
leaves its workers behind when it is killed. Here a dead worker is replaced and its task tried
again, and the workers end when the pool's process does, however that comes about.
"""

from __future__ import annotations

import collections
import contextlib
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

ATTEMPTS = 3  # At one task, if its worker dies or its result is lost.
GRACE_SECONDS = 1.0  # For an interrupted task to end the programs that it has started.
POLL_SECONDS = 0.01
# Windows waits for at most 63 pipes at once. The other workers are polled after each wait.
MAX_PIPES_WAITED_FOR = 60 if sys.platform == "win32" else None
RESULT, ERROR, RESULT_IF_KILLED = "result", "error", "result if killed"

# In a worker, its connection to the pool. It is set only during the last attempt at a task.
_last_attempt_connection: Connection | None = None


def is_last_attempt() -> bool:
    """Whether `if_killed` applies to the calling task."""
    return _last_attempt_connection is not None


def if_killed(result: Callable[[], object]) -> None:
    """Set the result that the calling task has if its process dies from here on.

    It applies only in a `WorkerPool`, and only if the earlier attempts killed their workers too.
    """
    if _last_attempt_connection is not None:
        _last_attempt_connection.send((RESULT_IF_KILLED, result()))


@dataclass
class PoolTask:
    future: Future[Any]
    pickled_call: bytes
    attempts: int = 0
    result_if_killed: object = None


class WorkerProcess:
    """The pool's handle on one worker process."""

    def __init__(self, parent_pipe: tuple[Connection, Connection]) -> None:
        import multiprocessing

        self.task: PoolTask | None = None
        self.connection, far_end = multiprocessing.Pipe()
        self.process = multiprocessing.Process(target=_serve, args=(far_end, *parent_pipe))
        with far_end:
            self.process.start()

    def give(self, task: PoolTask) -> None:
        self.task = task
        task.attempts += 1
        with contextlib.suppress(OSError):  # If it has just died, `listen` finds that out.
            self.connection.send((task.pickled_call, task.attempts == ATTEMPTS))

    def listen(self) -> bool:
        """Handle the messages from the process, and return whether it is still alive."""
        is_alive = self.process.is_alive()
        while self.task is not None:
            try:
                if not self.connection.poll():  # On Windows even this raises, once it has died.
                    break
                kind, value = self.connection.recv()
            except (EOFError, OSError):
                return False
            if kind == RESULT_IF_KILLED:
                self.task.result_if_killed = value
                continue
            future, self.task = self.task.future, None
            if kind == RESULT:
                future.set_result(value)
            else:
                future.set_exception(value)
        return is_alive

    def kill(self) -> None:
        """End the process, and all that is left of its process group."""
        if sys.platform != "win32" and self.process.pid is not None:
            with contextlib.suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        self.process.join()
        self.connection.close()


class WorkerPool(Executor):
    """An executor that makes progress only within `work`. It has no thread, so it can fork."""

    def __init__(self, size: int) -> None:
        import multiprocessing

        self._max_workers = size
        self._workers: list[WorkerProcess] = []
        self._queue: collections.deque[PoolTask] = collections.deque()
        # Nothing is ever sent through this pipe. The workers watch for it to close.
        self._parent_pipe = multiprocessing.Pipe(duplex=False)

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        task = PoolTask(Future(), pickle.dumps((function, args, kwargs)))
        self._queue.append(task)
        return task.future

    def work(self, seconds: float) -> None:
        """Hand out tasks, and wait at most `seconds` for a result."""
        from multiprocessing.connection import wait

        self._hand_out()
        wait([worker.connection for worker in self._workers[:MAX_PIPES_WAITED_FOR]], seconds)
        for worker in list(self._workers):
            if not worker.listen():
                self._replace_dead(worker)
        self._hand_out()

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """End the workers now, whatever they are doing."""
        try:
            for end in self._parent_pipe:
                end.close()
            _wait_while(lambda: any(worker.process.is_alive() for worker in self._workers))
        finally:
            while self._workers:
                self._workers.pop().kill()

    def _hand_out(self) -> None:
        idle = [worker for worker in self._workers if worker.task is None]
        while self._queue and (idle or len(self._workers) < self._max_workers):
            task = self._queue.popleft()
            if task.attempts == 0 and not task.future.set_running_or_notify_cancel():
                continue
            if not idle:
                with _signals_postponed():
                    self._workers.append(WorkerProcess(self._parent_pipe))
                idle.append(self._workers[-1])
            idle.pop().give(task)

    def _replace_dead(self, worker: WorkerProcess) -> None:
        worker.kill()
        self._workers.remove(worker)
        task = worker.task
        if task is None:
            return
        if task.attempts < ATTEMPTS:
            self._queue.appendleft(task)
        elif task.result_if_killed is not None:
            task.future.set_result(task.result_if_killed)
        else:
            status = worker.process.exitcode
            cause = f"{ATTEMPTS} workers died on the same task, the last with status {status}"
            task.future.set_exception(BrokenExecutor(cause))


@contextlib.contextmanager
def _signals_postponed() -> Iterator[None]:
    """Delay signals over a fork, since Python swallows a Ctrl-C that lands in its fork hooks."""
    arrived: list[int] = []

    def deliver() -> None:
        if arrived:
            signal.raise_signal(arrived[0])

    with contextlib.ExitStack() as undo:
        undo.callback(deliver)
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                if callable(handler := signal.getsignal(number)):
                    undo.callback(signal.signal, number, handler)
                    signal.signal(number, lambda caught, _: arrived.append(caught))
        yield


def _wait_while(is_busy: Callable[[], bool]) -> None:
    deadline = time.monotonic() + GRACE_SECONDS
    while is_busy() and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)


def _serve(connection: Connection, parent_pipe: Connection, pool_end: Connection) -> None:
    """The main loop of a worker process."""
    with contextlib.suppress(KeyboardInterrupt, EOFError, OSError):
        try:
            pool_end.close()
            signal.signal(signal.SIGINT, signal.default_int_handler)
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            _start_supervisor(parent_pipe)
            while not _is_closed(parent_pipe):
                _do_one_task(connection)
        finally:
            signal.signal(signal.SIGINT, signal.SIG_IGN)  # The supervisor may still send one.


def _do_one_task(connection: Connection) -> None:
    global _last_attempt_connection
    pickled_call, is_last_attempt = connection.recv()
    _last_attempt_connection = connection if is_last_attempt else None
    try:
        function, args, kwargs = pickle.loads(pickled_call)
        connection.send((RESULT, function(*args, **kwargs)))
    except Exception as error:
        connection.send((ERROR, error))


def _is_closed(parent_pipe: Connection, seconds: float | None = 0) -> bool:
    try:
        return parent_pipe.poll(seconds)
    except OSError:
        return True


def _start_supervisor(parent_pipe: Connection) -> None:
    """Make this worker, and all that it starts, end once the parent pipe is closed."""
    if sys.platform == "win32":
        threading.Thread(target=_exit_when_closed, args=(parent_pipe,), daemon=True).start()
        return
    # In a process group of its own, the worker leaves the terminal's Ctrl-C to its pool.
    os.setpgid(0, 0)
    worker = os.getpid()
    # The supervisor is a process: a thread would never run beside a player that holds the GIL.
    if os.fork() != 0:
        return
    try:
        _close_descriptors_but(parent_pipe.fileno())
        _is_closed(parent_pipe, seconds=None)
        if os.getppid() == worker:
            os.kill(worker, signal.SIGINT)
        _wait_while(lambda: os.getppid() == worker)
    finally:
        os.killpg(worker, signal.SIGKILL)


def _close_descriptors_but(kept: int) -> None:
    """Close inherited pipes, whose readers would otherwise wait for this process to end."""
    with contextlib.suppress(OSError):
        for descriptor in set(map(int, os.listdir("/dev/fd"))) - {kept}:
            with contextlib.suppress(OSError):
                os.close(descriptor)


def _exit_when_closed(parent_pipe: Connection) -> None:
    _is_closed(parent_pipe, seconds=None)
    os._exit(1)
