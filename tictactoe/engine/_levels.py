"""The levels below 10: how they are limited, and how they err."""

from __future__ import annotations

import random
from typing import NamedTuple


class Level(NamedTuple):
    nodes: int
    depth: int
    noise: int  # Up to so much is added at random to each move's score.
    blunder_rate: float  # How often a move is played at a glance, without looking ahead.
    defence_weight: float  # How much such a glance weighs the opponent's lines.


LEVELS = {
    1: Level(100, 1, 0, 1.0, 0.25),
    2: Level(100, 1, 900, 0.7, 0.6),
    3: Level(200, 1, 900, 0.35, 0.8),
    4: Level(300, 1, 650, 0.14, 0.9),
    5: Level(300, 2, 450, 0.03, 1.0),
    6: Level(400, 3, 250, 0.0, 1.0),
    7: Level(650, 5, 120, 0.0, 1.0),
    8: Level(2_300, 64, 20, 0.0, 1.0),
    9: Level(9_000, 64, 0, 0.0, 1.0),
}


def glance(odds: dict[int, float], rng: random.Random) -> int:
    """A move that looks natural: near the play, and on a line of either side."""
    return rng.choices(list(odds), list(odds.values()))[0]


def blur(scores: dict[int, int], level: int, rng: random.Random) -> dict[int, int]:
    """Exact scores as a level sees them: an end too far off looks like a draw."""
    horizon = 1 if rng.random() < LEVELS[level].blunder_rate else level
    return {move: score if abs(score) <= horizon else 0 for move, score in scores.items()}
