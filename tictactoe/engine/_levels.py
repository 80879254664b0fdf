"""The levels below 10: how they are limited, and how they err."""

from __future__ import annotations

from typing import NamedTuple

from .._kernel.tactics.heuristic import blunder_odds
from .._search.driver import Driver
from ..results import SearchResult


class Level(NamedTuple):
    nodes: int
    depth: int  # In plies.
    noise: int  # The most that is added at random to each move's score.
    blunder_rate: float  # How often a move is played without looking ahead.
    defence_weight: float  # How much such a move weighs the opponent's lines beside its own.
    horizon: int  # In terni lapilli, an end more plies away than this looks like a draw.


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


def play_at_level(driver: Driver, level: Level, depth: int) -> SearchResult:
    if driver.rng.random() < level.blunder_rate:
        odds = blunder_odds(driver.board._snapshot(), level.defence_weight)
        return driver.result(driver.rng.choices(list(odds), list(odds.values()))[0])
    driver.deepen(min(depth, level.depth), level.nodes)
    return driver.result()
