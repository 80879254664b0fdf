"""Finds the puzzles in one game, and plays the games that have to be made up."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator
from typing import cast

from .._kernel.base.limits import Limits
from .._search.random_moves import random_nearby_move
from ..analysis import vcf
from ..board import Board
from ..engine import Engine
from ..errors import LimitReached
from ..records import Record
from ._judge import Judge, likeliest_first
from ._puzzle import FIVE, Puzzle

# A position whose proofs take more nodes than these is passed over.
FOURS_NODES = 20_000
THREAT_NODES = 300
PROOF_NODES = 300_000
QUICK_LENGTH = 4  # Up to here, a full search is quicker than first asking for a win by threats.

LEVEL = 6  # The lowest that never overlooks a threat.
OPENING_STONES = 2, 4  # So many, from the first number to the second, are placed at random.
NATURAL_MOVES = 3  # So many moves are checked for a puzzle, beside the one that is played.
FEWEST_STONES = 10  # With five or more in a row. A shorter k ends games sooner.
MOST_STONES = 60
FEWEST_PLIES = 20  # A game from a crowded start has these, even if that makes more stones.


def in_new_game(start: Board, seed: str, length: int, kind: str) -> list[Puzzle]:
    """Play a game until it has a puzzle. Later ones would look much like the first."""
    rng = random.Random(seed)
    board, engine = start.copy(), Engine(level=LEVEL, seed=rng.getrandbits(64), memory_mb=2)
    first = board.rows * board.cols - board._empties()
    opening, fewest = rng.randint(*OPENING_STONES), FEWEST_STONES if board.k >= FIVE else 0
    for stones in range(first + 1, max(MOST_STONES, first + FEWEST_PLIES) + 1):
        move = random_nearby_move(board, rng) if stones <= opening else engine.move(board)
        if stones >= fewest:
            for position in map(board._after, _plausible_moves(board, move)):
                if puzzle := puzzle_at(position, length, kind):
                    return [puzzle]
        board.push(move)
        if board.is_over:
            break
    return []


def _plausible_moves(board: Board, played: int) -> Iterable[int]:
    """The move that is played, and those that are as natural. To check one costs far less."""
    if board.winning_moves() or board.winning_moves(board.turn.opponent):
        return [played]
    return dict.fromkeys([played, *likeliest_first(board, 1.0)[:NATURAL_MOVES]])


def in_game(game: Board, length: int, kind: str) -> list[Puzzle]:
    """A win that the players overlooked for several moves gives one puzzle, where it arose."""
    by_answer: dict[object, Puzzle] = {}
    for board in _positions(game):
        if puzzle := puzzle_at(board, length, kind):
            by_answer.setdefault((board.turn, puzzle.solution[0]), puzzle)
    return list(by_answer.values())


def _positions(game: Board) -> Iterator[Board]:
    """One board, in each position of the game in turn."""
    board = cast(Board, Record(game).start)
    yield board
    for move in game.moves:
        board.push(move)
        yield board


def puzzle_at(board: Board, length: int, kind: str) -> Puzzle | None:
    """The puzzle that a position is, if that is cheap enough to prove."""
    if board.is_over or (length > 1 and board.winning_moves(board.turn.opponent)):
        return None  # A forced block is no puzzle.
    try:
        solution = vcf(board, nodes=FOURS_NODES)
        if (solution is None) != (kind == "threats"):
            return None
        if solution is not None and len(solution) != 2 * length - 1:
            return None
        judge = Judge(board, Limits(None, PROOF_NODES))
        is_costly = solution is None and length > QUICK_LENGTH
        if is_costly and not judge.sees_threats_win(board, THREAT_NODES):
            return None
        move = judge.winning_move(board, length) if solution is None else solution[0]
        if move is None or judge.wins_within(board, length - 1):
            return None
        if judge.has_other_win(board, move, length):
            return None
        solution = solution or _line_of_threats(board, length, judge)
    except LimitReached:
        return None
    return None if solution is None else Puzzle(board, length, kind, solution)


def _line_of_threats(start: Board, length: int, judge: Judge) -> tuple[int, ...] | None:
    """Play a win out against the longest defence. None if one of its moves threatens nothing.

    A move is a threat if a win by fours would follow a pass.
    """
    board = start.copy()
    for left in reversed(range(length)):
        move = judge.winning_move(board, left + 1)
        assert move is not None, "the win has been proven"
        board.push(move)
        if left:
            if vcf(board._passed(), nodes=FOURS_NODES) is None:
                return None
            board.push(judge.longest_defence(board, left))
    return board.moves[len(start.moves) :]
