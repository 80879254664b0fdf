"""Finds cases of any difficulty: at random, or by listing all that a small board has."""

from __future__ import annotations

import itertools
import random
from collections.abc import Container, Iterator

from ..board import Board
from ..errors import LimitReached
from ..player import O
from ._case import Case, solve_case

# A seed's suite depends on these three.
MAX_EMPTIES = 18
NODES = 300_000  # A position that takes more to solve is passed over.
TRIES = 12  # Positions in one attempt.

FEW_POSITIONS = 100


def count_if_few(start: Board) -> int | None:
    """Return how many unfinished positions play can reach, or `None` if there are many."""
    seen, unexplored = {start.key(symmetric=True)}, [start.copy()]
    while unexplored:
        board = unexplored.pop()
        for move in board.legal_moves():
            board.push(move)
            if not board.is_over and board.key(symmetric=True) not in seen:
                seen.add(board.key(symmetric=True))
                unexplored.append(board.copy())
            board.pop()
            if len(seen) == FEW_POSITIONS:
                return None
    return len(seen)


def every_case(start: Board, known: Container[int]) -> Iterator[Case]:
    """Yield each case that play can reach, in a fixed order, unless its key is `known`."""
    for board in _unfinished(start.copy(), set()):
        if board.key(symmetric=True) not in known and (case := _solved(board)) is not None:
            yield case


def _unfinished(board: Board, seen: set[int]) -> Iterator[Board]:
    if not board.is_over and board.key(symmetric=True) not in seen:
        seen.add(board.key(symmetric=True))
        for move in board.legal_moves():
            board.push(move)
            yield from _unfinished(board, seen)
            board.pop()
        yield board


def _solved(board: Board) -> Case | None:
    try:
        return solve_case(board, NODES)
    except LimitReached:
        return None


def _interest(case: Case | None) -> int:
    """Return 2 if a move can go wrong, 1 if only by missing a win or a block, else 0."""
    if case is None:
        return -1
    if case.best_moves == case.board.legal_moves():
        return 0
    board = case.board
    return 1 if board.winning_moves() or board.winning_moves(board.turn.opponent) else 2


def attempt_any(start: Board, seed: int, number: int) -> Case | None:
    """Return a random case, preferring one in which the choice of move matters."""
    rng = random.Random(number << 64 | seed)
    wanted = rng.choices([2, 1, 0], [85, 12, 3])[0]
    best, most = None, -1
    for _ in range(TRIES):
        case = _solved(_random_position(start, rng))
        if (interest := _interest(case)) > most:
            best, most = case, interest
        if most >= wanted:
            break
    return best


def _random_position(start: Board, rng: random.Random) -> Board:
    """Fill the board without a line, leaving a patch open so that some lines are still alive."""
    board, cells = start.copy(), sorted(start.legal_moves() + start.forbidden_moves())
    most = min(len(cells), MAX_EMPTIES)
    empties = rng.randint(max(1, most // 3), most)
    row, col = board.coords(rng.choice(cells))
    cells.sort(
        key=lambda cell: (
            abs(cell // board.cols - row) + abs(cell % board.cols - col) + 6 * rng.random()
        )
    )
    rest = cells[empties:]
    rng.shuffle(rest)
    order = dict.fromkeys([*rest, *cells[:empties][::-1]])
    while len(order) > empties:
        for cell in itertools.chain(board.winning_moves(board.turn.opponent), order):
            if board.is_legal(cell):
                board.push(cell)
                if not board.is_over and not _is_block_forbidden(board):
                    break
                board.pop()
            if cell in board.winning_moves(board.turn.opponent):
                # Both sides would win there, or the block is forbidden: it can never be filled.
                for _ in range(min(rng.randrange(4), len(board.moves) - len(start.moves))):
                    board.pop()
                return board
        else:
            break
        del order[cell]
    return board


def _is_block_forbidden(board: Board) -> bool:
    return board._rules.has_forbidden and not all(map(board.is_legal, board.winning_moves(O)))
