"""Holds a solver in this process to a limit on its time for a case."""

from __future__ import annotations

import collections
import contextlib
import functools
import queue
import threading
import time
from collections.abc import Callable, Generator, Iterable
from typing import Any

from ..board import Board
from ..solver import Solver, solve
from .._jobs.grading import AnySolver, Claim, ask_here, late

# To pass each case to a thread and back would cost more than an easy case does. So the thread goes
# on to further cases for this long.
TURN_SECONDS = 0.005
UNWIND_SECONDS = 0.1  # For a solver that was stopped to let go of its locks and its memory.


def claims_of(
    solver: AnySolver, boards: Iterable[Board], limit: float | None
) -> Generator[Claim, None, None]:
    """The solver's claim for each board in turn. Close the generator after use."""
    if limit is None:
        yield from (ask_here(solver, board) for board in boards)
        return
    if _is_our_solve_without_time(solver):
        ours: Callable[..., Any] = functools.partial(solver)
        claims = claims_of(lambda board: ours(board, time=limit), boards, None)
    else:
        claims = _claims_from_threads(solver, collections.deque(boards), limit)
    with contextlib.closing(claims):
        for claim in claims:
            yield late(limit) if claim.seconds >= limit else claim


def _is_our_solve_without_time(solver: AnySolver) -> bool:
    """Only its own limits can stop the kernel."""
    while isinstance(solver, functools.partial):
        if solver.keywords.get("time") is not None:
            return False
        solver = solver.func
    return solver is solve or getattr(solver, "__func__", None) is Solver.solve


def _claims_from_threads(
    solver: AnySolver, boards: collections.deque[Board], limit: float
) -> Generator[Claim, None, None]:
    while boards:
        with contextlib.closing(SolverThread(solver, list(boards))) as thread:
            is_in_time = True
            while boards and is_in_time:
                claims, is_in_time = thread.take_turn(limit)
                if not is_in_time:
                    thread.close()
                for claim in claims:
                    if isinstance(claim, KeyboardInterrupt):
                        raise claim
                    boards.popleft()
                    yield claim


class Stopped(SystemExit):
    """Raised within a solver that has overrun. It passes `except Exception`, and prints nothing."""


class SolverThread:
    """Works through the boards, but only while its owner waits, so the two never share the GIL."""

    def __init__(self, solver: AnySolver, boards: list[Board]) -> None:
        self._turn_starts: queue.SimpleQueue[None] = queue.SimpleQueue()
        self._turn_ends: queue.SimpleQueue[None] = queue.SimpleQueue()
        self._claims: list[Claim | KeyboardInterrupt] = []
        self._asked_at: float | None = None  # While the solver is at work.
        self._lock = threading.Lock()  # Over the two above, and the one below.
        self._is_closed = False
        self._thread = threading.Thread(target=self._serve, args=(solver, boards), daemon=True)
        self._thread.start()

    def take_turn(self, limit: float) -> tuple[list[Claim | KeyboardInterrupt], bool]:
        """The next claims, and whether the solver kept to its time. If not, the last says so."""
        self._claims = []
        self._turn_starts.put(None)
        wait = limit
        while True:
            with contextlib.suppress(queue.Empty):
                self._turn_ends.get(timeout=min(wait, threading.TIMEOUT_MAX))
                return self._claims, True
            with self._lock:
                wait = (
                    limit if self._asked_at is None else self._asked_at + limit - time.monotonic()
                )
                if wait <= 0:
                    return [*self._claims, late(limit)], False

    def close(self) -> None:
        """A solver that ran on would take the GIL from later cases, and make them late too.

        The exception reaches it at its next line of Python, so compiled code runs out first.
        """
        with self._lock:
            if self._is_closed:
                return
            self._is_closed = True
            if self._asked_at is not None:
                _raise_within(self._thread)
        self._turn_starts.put(None)
        self._thread.join(UNWIND_SECONDS)

    def _serve(self, solver: AnySolver, boards: list[Board]) -> None:
        with contextlib.suppress(Stopped):
            self._turn_starts.get()
            turn_ends_at = time.monotonic() + TURN_SECONDS
            for board in boards:
                with self._lock:
                    if self._is_closed:
                        return
                    self._asked_at = time.monotonic()
                try:
                    claim: Claim | KeyboardInterrupt = ask_here(solver, board)
                except KeyboardInterrupt as interrupt:
                    claim, turn_ends_at = interrupt, 0
                with self._lock:
                    self._asked_at = None
                    self._claims.append(claim)
                if time.monotonic() >= turn_ends_at:
                    self._turn_ends.put(None)
                    self._turn_starts.get()
                    turn_ends_at = time.monotonic() + TURN_SECONDS
            self._turn_ends.put(None)


def _raise_within(thread: threading.Thread) -> None:
    with contextlib.suppress(ImportError, AttributeError):
        import ctypes

        identity = ctypes.c_ulong(thread.ident or 0)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(identity, ctypes.py_object(Stopped))
