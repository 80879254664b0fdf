"""The levels below 10: how they are limited, and how they err."""

from __future__ import annotations

from typing import NamedTuple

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
    horizon: int  # In a tiny game, an end more plies away than this looks like a draw.


LEVELS = {
    1: Level(nodes=100, depth=1, noise=0, blunder_rate=1.0, defence_weight=0.25, horizon=1),
    2: Level(nodes=100, depth=1, noise=900, blunder_rate=0.62, defence_weight=0.6, horizon=2),
    3: Level(nodes=200, depth=1, noise=700, blunder_rate=0.22, defence_weight=0.8, horizon=3),
    4: Level(nodes=300, depth=1, noise=450, blunder_rate=0.05, defence_weight=0.9, horizon=4),
    5: Level(nodes=300, depth=2, noise=300, blunder_rate=0.01, defence_weight=1.0, horizon=5),
    6: Level(nodes=400, depth=4, noise=190, blunder_rate=0.0, defence_weight=1.0, horizon=6),
    7: Level(nodes=900, depth=6, noise=90, blunder_rate=0.0, defence_weight=1.0, horizon=7),
    8: Level(nodes=2_300, depth=64, noise=20, blunder_rate=0.0, defence_weight=1.0, horizon=8),
    9: Level(nodes=9_000, depth=64, noise=0, blunder_rate=0.0, defence_weight=1.0, horizon=9),
}


PROVABLE_CELLS = 16  # With so few empty cells, a proof is far cheaper than a level's search.


def play_at_level(driver: Driver, level: Level, depth: int, proofs: TableMemory) -> SearchResult:
    board = driver.board
    empties = board._empties()
    if min(level.depth, depth) >= PROVABLE_CELLS >= empties and is_positional(board):
        return driver.play(proofs, DEEPEST, hurry=True)._replace(value=None)
    if driver.rng.random() < level.blunder_rate:
        odds = blunder_odds(driver.board._snapshot(), level.defence_weight)
        return driver.result(driver.rng.choices(list(odds), list(odds.values()))[0])
    to_the_end = empties if board._captured_pairs() is None else DEEPEST
    driver.deepen(min(depth, level.depth, to_the_end), level.nodes)
    return driver.result()
