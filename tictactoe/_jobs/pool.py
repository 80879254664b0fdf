"""The processes behind `--jobs`.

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

ATTEMPTS = 3
GRACE_SECONDS = 1.0  # For an interrupted task to end the programs that it has started.
NAP_SECONDS = 0.01
# Windows waits for only so many pipes at once. The other workers are heard after each wait.
MOST_WAITED_FOR = 60 if sys.platform == "win32" else None
RESULT, ERROR, RESULT_IF_KILLED = "result", "error", "result if killed"

# In a worker, the way to its pool, but only during the last attempt at a task.
_last_attempt_connection: Connection | None = None


def if_killed(result: Callable[[], object]) -> None:
    """From a task: say what its result is, should its process die from here on.

    This counts only in a `WorkerPool`, for a task that has killed every earlier worker.
    """
    if _last_attempt_connection is not None:
        _last_attempt_connection.send((RESULT_IF_KILLED, result()))


@dataclass
class Job:
    future: Future[Any]
    pickled_call: bytes
    attempts: int = 0
    result_if_killed: object = None


class Worker:
    """A process, as its pool sees it."""

    def __init__(self, lifeline: tuple[Connection, Connection]) -> None:
        import multiprocessing

        self.job: Job | None = None
        self.connection, far_end = multiprocessing.Pipe()
        self.process = multiprocessing.Process(target=_serve, args=(far_end, *lifeline))
        with far_end:
            self.process.start()

    def give(self, job: Job) -> None:
        self.job = job
        job.attempts += 1
        with contextlib.suppress(OSError):  # If it has just died, `listen` finds that out.
            self.connection.send((job.pickled_call, job.attempts == ATTEMPTS))

    def listen(self) -> bool:
        """Take in what the process has said, and return whether it is still there."""
        is_alive = self.process.is_alive()
        while self.job is not None:
            try:
                if not self.connection.poll():  # On Windows even this raises, once it has died.
                    break
                kind, value = self.connection.recv()
            except (EOFError, OSError):
                return False
            if kind == RESULT_IF_KILLED:
                self.job.result_if_killed = value
                continue
            future, self.job = self.job.future, None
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
    """An executor that moves on only within `work`: it has no thread, so forking is safe."""

    def __init__(self, size: int) -> None:
        import multiprocessing

        self._max_workers = size
        self._workers: list[Worker] = []
        self._queue: collections.deque[Job] = collections.deque()
        # Nothing is ever sent through this pipe. The workers watch for it to close.
        self._lifeline = multiprocessing.Pipe(duplex=False)

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        job = Job(Future(), pickle.dumps((function, args, kwargs)))
        self._queue.append(job)
        return job.future

    def work(self, seconds: float) -> None:
        """Hand out tasks, and wait at most so long for a result."""
        from multiprocessing.connection import wait

        self._hand_out()
        wait([worker.connection for worker in self._workers[:MOST_WAITED_FOR]], seconds)
        for worker in list(self._workers):
            if not worker.listen():
                self._bury(worker)
        self._hand_out()

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """End the workers now, whatever they are doing."""
        try:
            for end in self._lifeline:
                end.close()
            _wait_while(lambda: any(worker.process.is_alive() for worker in self._workers))
        finally:
            while self._workers:
                self._workers.pop().kill()

    def _hand_out(self) -> None:
        idle = [worker for worker in self._workers if worker.job is None]
        while self._queue and (idle or len(self._workers) < self._max_workers):
            job = self._queue.popleft()
            if job.attempts == 0 and not job.future.set_running_or_notify_cancel():
                continue
            if not idle:
                with _signals_postponed():
                    self._workers.append(Worker(self._lifeline))
                idle.append(self._workers[-1])
            idle.pop().give(job)

    def _bury(self, worker: Worker) -> None:
        worker.kill()
        self._workers.remove(worker)
        job = worker.job
        if job is None:
            return
        if job.attempts < ATTEMPTS:
            self._queue.appendleft(job)
        elif job.result_if_killed is not None:
            job.future.set_result(job.result_if_killed)
        else:
            status = worker.process.exitcode
            cause = f"{ATTEMPTS} workers died on the same task, the last with status {status}"
            job.future.set_exception(BrokenExecutor(cause))


@contextlib.contextmanager
def _signals_postponed() -> Iterator[None]:
    """Python swallows a Ctrl-C that lands in one of the hooks that it runs around a fork."""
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
        time.sleep(NAP_SECONDS)


def _serve(connection: Connection, lifeline: Connection, pools_end: Connection) -> None:
    """A worker's whole life."""
    with contextlib.suppress(KeyboardInterrupt, EOFError, OSError):
        try:
            pools_end.close()
            signal.signal(signal.SIGINT, signal.default_int_handler)
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            _start_guard(lifeline)
            while not _is_cut(lifeline):
                _do_one_task(connection)
        finally:
            signal.signal(signal.SIGINT, signal.SIG_IGN)  # The guard's may yet come.


def _do_one_task(connection: Connection) -> None:
    global _last_attempt_connection
    pickled_call, is_last_attempt = connection.recv()
    _last_attempt_connection = connection if is_last_attempt else None
    try:
        function, args, kwargs = pickle.loads(pickled_call)
        connection.send((RESULT, function(*args, **kwargs)))
    except Exception as error:
        connection.send((ERROR, error))


def _is_cut(lifeline: Connection, seconds: float | None = 0) -> bool:
    try:
        return lifeline.poll(seconds)
    except OSError:
        return True


def _start_guard(lifeline: Connection) -> None:
    """See to it that this worker, and what it starts, ends once the lifeline is cut."""
    if sys.platform == "win32":
        threading.Thread(target=_exit_when_cut, args=(lifeline,), daemon=True).start()
        return
    # In a process group of its own, the worker leaves the terminal's Ctrl-C to its pool.
    os.setpgid(0, 0)
    worker = os.getpid()
    # The guard is a process, because a thread would never run beside a player that holds the GIL.
    if os.fork() != 0:
        return
    try:
        _close_descriptors_but(lifeline.fileno())
        _is_cut(lifeline, seconds=None)
        if os.getppid() == worker:
            os.kill(worker, signal.SIGINT)
        _wait_while(lambda: os.getppid() == worker)
    finally:
        os.killpg(worker, signal.SIGKILL)


def _close_descriptors_but(kept: int) -> None:
    """Whoever reads from a pipe waits until every process has closed it."""
    with contextlib.suppress(OSError):
        for descriptor in set(map(int, os.listdir("/dev/fd"))) - {kept}:
            with contextlib.suppress(OSError):
                os.close(descriptor)


def _exit_when_cut(lifeline: Connection) -> None:
    _is_cut(lifeline, seconds=None)
    os._exit(1)
