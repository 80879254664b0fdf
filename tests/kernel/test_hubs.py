"""Pairings with hubs, on positions where they settle what no plain pairing does."""

import itertools
import random

import pytest
from proving import assert_proven, lines_of
from reference import windows
from tictactoe._probe import Pruning

from tictactoe import Board, O, X, proofs
from tictactoe._kernel.base.limits import Limits
from tictactoe._kernel.base.outcome import Outcome
from tictactoe._kernel.base.table import TableMemory
from tictactoe._kernel.exact import medium, narrow, wide
from tictactoe._kernel.exact.line_game import LineGame
from tictactoe.errors import InvalidBoardError
from tictactoe.proofs import checker

WITHOUT_HUBS = sum(Pruning) - Pruning.HUBS


def ask(board, rules, module=narrow, nodes=None):
    search = module.ExactSearch(LineGame(board._snapshot(), True), TableMemory(1 << 20), rules)
    return search.run(Limits(nodes=nodes)), search


def holds_at_the_root(board, rules, module=narrow):
    search = module.ExactSearch(LineGame(board._snapshot(), True), TableMemory(0), rules)
    for nodes in (1, 100):  # The search for a pairing counts as nodes too.
        if (outcome := search.run(Limits(nodes=nodes))) is not Outcome.PAUSED:
            return outcome is Outcome.DISPROVEN and sum(search.fired) == 1
        if search.promising_moves:
            return False
    return False


def set_ups(seed, shapes):
    """X is to move. The stones lie at random, in any proportion."""
    rng = random.Random(seed)
    while True:
        (rows, cols, k), xs, os = rng.choice(shapes)
        marks = list(("X" * rng.randint(0, xs) + "O" * rng.randint(1, os)).ljust(rows * cols, "."))
        rng.shuffle(marks)
        grid = "/".join("".join(marks[row * cols : (row + 1) * cols]) for row in range(rows))
        try:
            board = Board.from_string(grid, k, X)
        except InvalidBoardError:
            continue
        if not board.is_over:
            yield board


def has_plain_pairing(board):
    lines = [
        {cell for cell in window if board[cell] is None}
        for window in windows(board.rows, board.cols, board.k)
        if all(board[cell] is not O for cell in window)
    ]

    def covers(lines, taken):
        if not lines:
            return True
        pairs = itertools.combinations(min((line - taken for line in lines), key=len), 2)
        return any(
            covers([line for line in lines if not line >= {*pair}], taken | {*pair})
            for pair in pairs
        )

    return covers(lines, set())


def test_hubs_hold_where_no_plain_pairing_exists():
    shapes = [((4, 4, 4), 3, 2), ((4, 5, 4), 4, 4), ((5, 5, 4), 5, 6), ((5, 5, 5), 9, 2)]
    shared = 0
    for board in itertools.islice(set_ups(1, shapes), 6000):
        if holds_at_the_root(board, Pruning.HUBS):
            rules = Pruning.TABLE | Pruning.POTENTIAL | Pruning.ZONES
            assert ask(board, rules)[0] is Outcome.DISPROVEN, board
            shared += board._empties() <= 15 and not has_plain_pairing(board)
    assert shared > 100


@pytest.mark.parametrize("module", [narrow, medium, wide], ids=["narrow", "medium", "wide"])
def test_the_search_agrees_with_and_without_hubs(module):
    """Their zones pass up through every other rule."""
    shapes = [((7, 7, 5), 7, 4), ((7, 8, 5), 8, 6), ((8, 8, 5), 10, 9), ((8, 8, 6), 14, 4)]
    outcomes = []
    for board in itertools.islice(set_ups(2, shapes), 300 if module is narrow else 80):
        outcome, search = ask(board, sum(Pruning), module, nodes=1000)
        if outcome is not Outcome.PAUSED and search.fired[Pruning.HUBS.bit_length() - 1]:
            plain = ask(board, WITHOUT_HUBS, nodes=10_000)[0]
            if plain is not Outcome.PAUSED:
                assert outcome is plain, board
                outcomes.append(outcome)
    assert len(outcomes) > 15 and (module is not narrow or len(set(outcomes)) == 2)


@pytest.mark.parametrize("shape", [(7, 7, 5), (9, 9, 6), (11, 11, 7), (5, 16, 6), (7, 20, 7)])
def test_the_plain_checker_accepts_hubs(shape, tmp_path):
    board, path = Board(*shape), tmp_path / "a.proof"
    assert_proven(board, path, proofs.prove(board, path))
    assert checker.check(str(path)).value == 0
    has_hubs = any(line.startswith("pairs") and "|" in line for line in lines_of(path))
    assert has_hubs or shape[0] < shape[2]
