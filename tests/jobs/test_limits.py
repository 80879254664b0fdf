"""Limits end searches. How soon they do is measured in benchmarks/latency.py."""

import _thread
import subprocess
import sys
import threading

import pytest

import tictactoe as ttt
from tictactoe import Board, Engine, LimitReached, Solver
from tictactoe import _checks as checks
from tictactoe._search.resources import nested
from tictactoe.variants import Pente, TerniLapilli

HARD = Board(20, turn=ttt.O)  # The opening book is for X alone.


def assert_still_right(solver):
    assert [solver.solve(Board(*shape)).value for shape in [(5, 5, 4), (20, 20, 4)]] == [0, 1]


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("board", [HARD, Board(8), Board(20, k=7)], ids=["20", "8", "k7"])
def test_time_nodes_and_stop(board, threads):
    solver, stop = Solver(threads=threads), threading.Event()
    with pytest.raises(LimitReached) as limit:
        solver.solve(board, nodes=3000)
    assert 2500 < limit.value.nodes <= 3000
    with pytest.raises(LimitReached) as limit:
        solver.solve(board, time=0.01)
    assert limit.value.seconds >= 0.01
    threading.Timer(0.05, stop.set).start()
    with pytest.raises(LimitReached):
        solver.solve(board, stop=stop)
    assert_still_right(solver)


@pytest.mark.parametrize(
    "call",
    [
        lambda solver: solver.solve(HARD),
        lambda solver: solver.solve_moves(HARD),
        lambda _: Engine(threads=2).search(HARD, time=600),
        lambda _: Engine().search(Pente.from_moves("j10 k11"), time=600),
        lambda _: ttt.perft(HARD),
        lambda _: ttt.perft(TerniLapilli(), 60),
        lambda _: ttt.playouts(HARD, 10**14),
    ],
)
def test_ctrl_c(call):
    solver = Solver(threads=2)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.05, _thread.interrupt_main).start()
        call(solver)
    assert_still_right(solver)


@pytest.mark.parametrize("searcher", [Solver, Engine])
def test_progress_may_raise_and_finds_its_searcher_busy(searcher):
    owner, seen = searcher(), []
    search = owner.solve if searcher is Solver else owner.search

    def progress(so_far):
        seen.append(so_far)
        for misuse in (lambda: search(Board()), owner.clear):
            with pytest.raises(RuntimeError, match="busy"):
                misuse()
        if len(seen) == 2:
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        search(HARD, time=600, progress=progress)
    assert 0 < seen[0].nodes <= seen[1].nodes and 0 < seen[0].seconds < seen[1].seconds
    assert search(Board()).value == 0


def test_a_search_works_on_a_copy():
    board = Board.from_moves("j10 j11", 20)
    result = Engine(book=False).search(board, time=0.3, progress=lambda _: board.__init__(2))
    assert board.rows == 2 and Board.from_moves("j10 j11", 20).is_legal(result.move)


def test_solve_moves_keeps_what_it_finished():
    board = Board.from_moves("h8 g8 i8 h7 j8 h9 k8", 15)
    with pytest.raises(LimitReached) as limit:
        ttt.solve_moves(board, nodes=20_000)
    partial = limit.value.partial
    assert len(partial) == 217 and partial[board.cell("o15")].value == -1


def test_an_engine_returns_its_best_so_far():
    stop = threading.Event()
    stop.set()
    for limits in ({"stop": stop}, {"nodes": 1}, {"depth": 1}, {"time": 1e-9}):
        assert HARD.is_legal(Engine().search(HARD, **limits).move)
    assert Engine().search(HARD, nodes=5000).nodes <= 5000
    assert Engine().search(HARD, depth=4).depth == 4


def test_nested_limits_begin_with_a_look_at_the_outer_stop():
    stop = threading.Event()
    outer = checks.limits(None, None, stop, None)
    stop.set()
    with nested(outer, 10, 1000) as inner:
        assert inner.reached


def test_searches_fit_a_small_stack():
    results, usual = [], threading.stack_size(256 << 10)

    def search():
        results.append(Engine().search(HARD, nodes=20_000).move)
        results.append(ttt.solve(Board(20, k=4)).value)

    try:
        thread = threading.Thread(target=search)
        thread.start()
        thread.join()
    finally:
        threading.stack_size(usual)
    assert results[1] == 1


EXIT_DURING_A_SEARCH = """
import ctypes, threading, time, tictactoe as ttt
libc = ctypes.CDLL(None)
libc["__cxa_atexit"](libc.usleep, ctypes.c_void_p(200_000), None)  # The search outlasts Python.
for search in ({}):
    threading.Thread(target=search, args=[ttt.Board(15)], daemon=True).start()
time.sleep(0.2)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it holds up the exit through glibc")
@pytest.mark.parametrize(
    "searches",
    [
        "ttt.perft, lambda board: ttt.playouts(board, 10**14)",
        "ttt.Solver(threads=2).solve, ttt.solve",
    ],
)
def test_python_can_exit_while_daemon_threads_search(searches):
    done = subprocess.run([sys.executable, "-c", EXIT_DURING_A_SEARCH.format(searches)], timeout=60)
    assert done.returncode == 0


EXIT_JUST_AFTER_A_POLL = """
import ctypes, threading, time, tictactoe as ttt
libc = ctypes.CDLL(None)
libc["__cxa_atexit"](libc.usleep, ctypes.c_void_p(200_000), None)
polled, board = threading.Event(), ttt.Board.from_moves("j10 a1", 20)
options = dict(time=600, progress=lambda _: polled.set())
threading.Thread(target={}, args=[board], kwargs=options, daemon=True).start()
assert polled.wait(50)
time.sleep(0.005)  # The search leaves the callback.
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it holds up the exit through glibc")
@pytest.mark.parametrize("search", ["ttt.Engine(seed=1, book=False).search", "ttt.Solver().solve"])
def test_a_search_may_poll_after_python_has_gone(search):
    """A poll during the exit ends its thread safely, so the exit has to fit between two."""
    command = [sys.executable, "-c", EXIT_JUST_AFTER_A_POLL.format(search)]
    assert [subprocess.run(command, timeout=60).returncode for _ in range(3)] == [0, 0, 0]
