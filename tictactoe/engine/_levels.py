"""The levels below 10 on the larger boards: how they are limited, and how they err."""

from __future__ import annotations

from typing import NamedTuple

from .._game import Game
from .._kernel.alphabeta.search import DEEPEST
from .._kernel.base.table import TableMemory
from .._kernel.tactics.heuristic import blunder_odds
from .._search.driver import Driver
from .._search.provers import is_positional
from ..results import SearchResult


class Level(NamedTuple):
    nodes: int
    depth: int  # In plies.
    noise: int  # The most that is added at random to each move's score.
    blunder_rate: float  # How often a move is played without looking ahead.
    defence_weight: float  # How much such a move weighs the opponent's lines beside its own.


LEVELS = {
    1: Level(nodes=100, depth=1, noise=0, blunder_rate=1.0, defence_weight=0.25),
    2: Level(nodes=100, depth=1, noise=900, blunder_rate=0.57, defence_weight=0.6),
    3: Level(nodes=200, depth=1, noise=700, blunder_rate=0.22, defence_weight=0.8),
    4: Level(nodes=300, depth=1, noise=450, blunder_rate=0.07, defence_weight=0.9),
    5: Level(nodes=300, depth=2, noise=300, blunder_rate=0.02, defence_weight=1.0),
    6: Level(nodes=400, depth=4, noise=310, blunder_rate=0.0, defence_weight=1.0),
    7: Level(nodes=600, depth=6, noise=150, blunder_rate=0.0, defence_weight=1.0),
    8: Level(nodes=1_200, depth=64, noise=60, blunder_rate=0.0, defence_weight=1.0),
    9: Level(nodes=4_000, depth=64, noise=0, blunder_rate=0.0, defence_weight=1.0),
}


PROVABLE_CELLS = 16  # With so few empty cells, a proof is far cheaper than a level's search.
CAREFUL_BLUNDER_RATE = 0.1  # A level that blunders less often than this always blocks a four.


def play_at_level(driver: Driver, level: Level, depth: int, proofs: TableMemory) -> SearchResult:
    board = driver.board
    empties = board._empties()
    if min(level.depth, depth) >= PROVABLE_CELLS >= empties and is_positional(board):
        return driver.play(proofs, DEEPEST, hurry=True)._replace(value=None)
    if empties == board.rows * board.cols and (openings := _near_the_centre(board)):
        return driver.result(driver.rng.choice(openings))
    if driver.rng.random() < level.blunder_rate and not _must_block(board, level):
        odds = blunder_odds(driver.board._snapshot(), level.defence_weight)
        return driver.result(driver.rng.choices(list(odds), list(odds.values()))[0])
    to_the_end = empties if board._captured_pairs() is None else DEEPEST
    driver.deepen(min(depth, level.depth, to_the_end), level.nodes)
    return driver.result()


def _must_block(board: Game, level: Level) -> bool:
    is_careful = level.blunder_rate < CAREFUL_BLUNDER_RATE
    return is_careful and bool(board.winning_moves(board.turn.opponent))


def _near_the_centre(board: Game) -> list[int]:
    """The legal moves at most one row and one column from the middle of the board."""
    middle_row, middle_col = (board.rows - 1) / 2, (board.cols - 1) / 2
    places = ((move, *board.coords(move)) for move in board.legal_moves())
    return [
        move for move, row, col in places if max(abs(row - middle_row), abs(col - middle_col)) <= 1
    ]
