"""Holds other people's code to a time limit.

The code runs on a helper thread, while the calling thread watches the clock. A call that overruns
is stopped by an exception raised within it, and its thread is abandoned. The exception arrives at
the next line of Python, or at the next poll of one of our searches, so a call that is blocked in
other compiled code ends when that returns. Nobody waits for it.
"""

from __future__ import annotations

import contextlib
import functools
import math
import queue
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

Result = TypeVar("Result")
Arguments = tuple[Any, ...]

# Switching threads costs more than a quick call does, so the helper goes on to further calls for
# this long before it hands their results over.
BATCH_SECONDS = 0.005
UNWIND_SECONDS = 0.1  # For a stopped call to run its `finally` clauses.
POLL_SECONDS = 0.1  # On Windows, Ctrl-C does not interrupt a wait for a lock.


class Stopped(SystemExit):
    """Raised within a call that has overrun. It passes `except Exception`, and prints nothing."""


class _ThreadState(threading.local):
    renew: Callable[[float], None] | None = None  # On a helper thread, with the limit below.
    seconds = math.inf
    restarted = -math.inf  # When `off_the_clock` last ended.


_this_thread = _ThreadState()


@contextlib.contextmanager
def off_the_clock() -> Iterator[None]:
    """For a call that must wait through no fault of its own. Its time starts again afterwards."""
    renew = _this_thread.renew or (lambda seconds: None)
    renew(math.inf)
    try:
        yield
    finally:
        _this_thread.restarted = time.perf_counter()
        renew(_this_thread.seconds)


def seconds_since(started: float) -> float:
    """The time that counts against a call which this thread began at `started`."""
    return time.perf_counter() - max(started, _this_thread.restarted)


class TimeLimit:
    """Allows each call `seconds`, or any time for `None`. Use it in a `with`."""

    def __init__(self, seconds: float | None) -> None:
        self.seconds = seconds
        self._helper: _HelperThread | None = None

    def __enter__(self) -> TimeLimit:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def call(self, function: Callable[..., Result], *arguments: Any, if_late: Result) -> Result:
        """Return `function(*arguments)`, or `if_late` if that overruns."""
        if self.seconds is None:
            return function(*arguments)
        (result,) = self.call_batch(function, deque([arguments]), if_late)
        return result

    def renewer(self) -> Callable[[], None]:
        """Return a function with which the next call can start its time again, after each step.

        Once the call has been given up, that raises `Stopped`, so it can do no further step.
        """
        assert self.seconds is not None
        self._helper = self._helper or _HelperThread()
        return functools.partial(self._helper.renew, self.seconds)

    def call_batch(
        self, function: Callable[..., Result], calls: deque[Arguments], if_late: Result
    ) -> Iterator[Result]:
        """Take the first of `calls`, and as many more as fit in a batch, and yield the results."""
        if self.seconds is None:
            yield function(*calls.popleft())
            return
        helper = self._helper = self._helper or _HelperThread()
        try:
            is_in_time = helper.run_batch(function, calls, self.seconds, if_late)
        except BaseException:
            self.close()
            yield from helper.results
            raise
        if not is_in_time:
            self.close()
        yield from helper.results
        if is_in_time and helper.error is not None:
            raise helper.error

    def close(self) -> None:
        """End the helper thread, and stop the call that it is in."""
        helper, self._helper = self._helper, None
        if helper is not None:
            helper.stop()


def call_with_limit(
    seconds: float | None, if_late: Result, function: Callable[..., Result], *arguments: Any
) -> Result:
    """`TimeLimit.call` for a single call, in a form that can be sent to another process."""
    with TimeLimit(seconds) as limit:
        return limit.call(function, *arguments, if_late=if_late)


class _HelperThread:
    """Runs calls only while its owner waits in `run_batch`, so the two never share the GIL."""

    def __init__(self) -> None:
        self.results: list[Any] = []  # Of the latest batch.
        self.error: BaseException | None = None  # What ended that batch, if a call raised.
        self._batches: queue.SimpleQueue[Arguments | None] = queue.SimpleQueue()
        self._finished: queue.SimpleQueue[None] = queue.SimpleQueue()
        self._lock = threading.Lock()  # Guards `results` and the two attributes below.
        self._deadline: float | None = None  # Of the running call.
        self._is_abandoned = False
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def run_batch(
        self, function: Callable[..., Any], calls: deque[Arguments], seconds: float, if_late: Any
    ) -> bool:
        """Fill `results`. Return False if the last call is still running, past its deadline."""
        self.results, self.error = [], None
        self._batches.put((function, calls, seconds, if_late))
        wait = seconds
        while True:
            try:
                self._finished.get(timeout=min(wait, POLL_SECONDS))
                return True
            except queue.Empty:
                pass
            with self._lock:
                wait = seconds if self._deadline is None else self._deadline - time.perf_counter()
                if wait <= 0:
                    self._is_abandoned = True
                    self.results.append(if_late)
                    return False

    def renew(self, seconds: float) -> None:
        with self._lock:
            if self._is_abandoned:
                raise Stopped
            self._deadline = time.perf_counter() + seconds

    def stop(self) -> None:
        """A call that ran on would take the GIL from later ones, and make them late too."""
        with self._lock:
            self._is_abandoned = True
            if self._deadline is not None:
                _raise_within(self._thread)
        self._batches.put(None)
        self._thread.join(UNWIND_SECONDS)
        # Python drops an exception that arrives within a `__del__` or a weak reference's callback.
        with self._lock:
            if self._deadline is not None and not _is_unwinding(self._thread):
                _raise_within(self._thread)

    def _serve(self) -> None:
        with contextlib.suppress(Stopped):  # It may arrive just after the call has returned.
            while (batch := self._batches.get()) is not None:
                try:
                    self._run_calls(*batch)
                except BaseException as error:
                    with self._lock:
                        self.error, self._deadline = error, None
                self._finished.put(None)

    def _run_calls(
        self, function: Callable[..., Any], calls: deque[Arguments], seconds: float, if_late: Any
    ) -> None:
        _this_thread.renew, _this_thread.seconds = self.renew, seconds
        now = time.perf_counter()
        batch_end = now + BATCH_SECONDS
        while calls and now < batch_end:
            with self._lock:
                if self._is_abandoned:
                    return
                arguments = calls.popleft()
                self._deadline = time.perf_counter() + seconds
            result = function(*arguments)
            now = time.perf_counter()
            with self._lock:
                deadline, self._deadline = self._deadline or now, None
                if not self._is_abandoned:
                    # A call that held the GIL throughout can be late without the owner noticing.
                    self.results.append(result if now <= deadline else if_late)


def _is_unwinding(thread: threading.Thread) -> bool:
    """Whether it is in an `except` or `finally` clause. Before Python 3.12 the entry is a tuple."""
    return sys._current_exceptions().get(thread.ident or 0) not in (None, (None, None, None))


def _raise_within(thread: threading.Thread) -> None:
    import ctypes  # It is slow to import, and most calls are in time.

    identity = ctypes.c_ulong(thread.ident or 0)
    ctypes.pythonapi.PyThreadState_SetAsyncExc(identity, ctypes.py_object(Stopped))
