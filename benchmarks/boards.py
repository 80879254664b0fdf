"""Making and copying a board beside OpenSpiel, and its arrays beside NumPy's own `empty`."""

import random
import timeit

import numpy as np
import pyspiel
from timing import compare

from tictactoe import Board

REPEATS = 50_000


def trial(statement, **names):
    """The statement alone is timed, since a call round it would cost as much again."""
    timer = timeit.Timer(statement, globals=names)
    return lambda: timer.timeit(REPEATS) / REPEATS


def half_played(side, game):
    board, state, rng = Board(side), game.new_initial_state(), random.Random(1)
    while len(board.moves) < min(side * side // 2, 30):
        move = rng.choice(board.legal_moves())
        board.push(move)
        state.apply_action(move)
    return board, state


def main():
    games = {3: pyspiel.load_game("tic_tac_toe"), 15: pyspiel.load_game("gomoku", {"size": 15})}
    for side, game in games.items():
        board, state = half_played(side, game)
        new = "Board()" if side == 3 else f"Board({side})"
        theirs = trial("game.new_initial_state()", game=game)
        compare(new, trial(new, Board=Board), "OpenSpiel", theirs)
        ours, theirs = trial("board.copy()", board=board), trial("state.clone()", state=state)
        compare(f"copy(), {side}×{side}", ours, "OpenSpiel", theirs)
        for method in ("observe", "legal_mask"):
            out = getattr(board, method)()
            empty = trial("empty(shape, dtype)", empty=np.empty, shape=out.shape, dtype=out.dtype)
            for call in (f"{method}()", f"{method}(out=out)"):
                ours = trial(f"board.{call}", board=board, out=out)
                compare(f"{call}, {side}×{side}", ours, "numpy.empty", empty)


if __name__ == "__main__":
    main()
