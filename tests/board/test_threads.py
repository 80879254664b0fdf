"""Threads that share a board, or race to build a table. These bite only without the GIL."""

import subprocess
import sys
import sysconfig

import pytest

RACE = """
import contextlib, pickle, random, sys, threading
from concurrent.futures import ThreadPoolExecutor
import tictactoe as ttt
from tictactoe.variants import Pente, TerniLapilli

sys.setswitchinterval(1e-5)

def race(work, threads=4):
    start = threading.Barrier(threads)
    def run(seed):
        start.wait()
        return work(random.Random(seed))
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(run, range(threads)))
"""
SHARED = """
def play(board):
    board.push(random.choice(board.legal_moves()))

def resize(board):
    board.__init__(*[random.randint(5, 20)] * isinstance(board, ttt.Board))

QUICK = [play] * 6 + [
    lambda b: b.pop(), lambda b: b.copy().pop(), lambda b: b.moves, lambda b: b == b.copy(),
    lambda b: b.winning_moves(), lambda b: b.winning_line, lambda b: b.observe(), lambda b: b[80],
    lambda b: b.legal_mask(), lambda b: b.to_numpy(), lambda b: b.name(80), lambda b: b._snapshot(),
]
SLOW = [resize, str, repr, pickle.dumps, lambda b: b.key(True), lambda b: b.symmetries(),
        lambda b: b.to_svg(), lambda b: ttt.best_move(b, level=2), lambda b: ttt.playouts(b, 1)]

for board in ttt.Board(9), ttt.Board(9, rule="renju"), Pente(), TerniLapilli():
    def work(rng):
        for step in range(int(sys.argv[1])):
            with contextlib.suppress(ttt.TicTacToeError, IndexError):
                rng.choice(QUICK if step % 50 else SLOW)(board)
    race(work)
    assert pickle.loads(pickle.dumps(board)).moves == board.moves

batch = ttt.Batch(50, 9)
def work(rng):
    for _ in range(int(sys.argv[1]) // 5):
        with contextlib.suppress(ttt.TicTacToeError, RuntimeError):
            batch.step(batch.random_moves())
            batch[rng.randrange(50)] = batch[0]._empty()
race(work)
"""
FIRST_USE = """
def work(rng):
    boards = [ttt.Board(side, k=5, rule=rule) for side in (9, 14) for rule in ("renju", "exact")]
    boards += [ttt.Board(side, k=k) for side, k in [(7, 4), (11, 5), (12, 6)]]
    for board in boards:
        board.push("d4")
    moves = [ttt.Engine(seed=1).search(board, nodes=2000)[:4] for board in boards]
    return boards, moves, [board.observe().tobytes() for board in boards]

assert race(work) == [work(None)] * 4
"""


def run(code, *arguments):
    done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_shared_board_may_give_errors_but_stays_whole():
    run(RACE + SHARED, "20000" if sysconfig.get_config_var("Py_GIL_DISABLED") else "1000")


def test_threads_that_race_for_the_first_use_all_get_the_same_answers():
    run(RACE + FIRST_USE)


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="this has a GIL")
def test_no_module_turns_the_gil_back_on():
    run(
        "import importlib, pkgutil, sys, tictactoe.variants, tictactoe._kernel as k\n"
        "for found in pkgutil.walk_packages(k.__path__, 'tictactoe._kernel.'):\n"
        "    importlib.import_module(found.name)\n"
        "assert not sys._is_gil_enabled()"
    )
