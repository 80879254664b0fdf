"""The small game on one tile: the foe wants all of one line, and the hero only has to stop that.

The search returns the hero's whole plan, in the shape of a certificate's steps.
"""

from __future__ import annotations

import itertools
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

# A set of a tile's cells, with one bit for each.
Cells: TypeAlias = int
# The empty cells of each line that the foe can still fill.
Lines: TypeAlias = frozenset[Cells]

REMEMBERED_GAMES = 1 << 14


@dataclass(frozen=True, eq=False)
class Pairs:
    """Each line includes a pair, and the hero answers either of its cells with the other."""

    zone: Cells  # In each kind of plan, the cells that it may play on.
    cells: tuple[int, ...]  # Two by two.


@dataclass(frozen=True, eq=False)
class Move:
    zone: Cells
    cell: int
    then: Pairs | Replies


@dataclass(frozen=True, eq=False)
class Replies:
    """An answer for each of some sets of the foe's moves, and the `usual` one for all others."""

    zone: Cells
    usual: Move
    answers: tuple[tuple[Move, Cells], ...]


Plan: TypeAlias = Pairs | Move | Replies


def members(cells: Cells) -> list[int]:
    return [cell for cell in range(cells.bit_length()) if cells >> cell & 1]


@lru_cache(REMEMBERED_GAMES)
def with_foe_to_move(lines: Lines) -> Pairs | Replies | None:
    """A plan that gets the hero a cell of every line, if there is one."""
    if any(line.bit_count() < 2 for line in lines):
        return None
    pairs = _pairing(list(lines))
    if pairs is not None:
        return Pairs(sum(1 << cell for cell in pairs), pairs)
    usual = with_hero_to_move(lines)
    if usual is None:
        return None  # The hero loses even if the foe passes.
    # A plan gets a cell of every line by playing in its zone, so no stone outside can spoil it.
    zone = unanswered = usual.zone
    answers = []
    for cell in _by_urgency(lines):
        if unanswered >> cell & 1:
            answer = with_hero_to_move(frozenset(line & ~(1 << cell) for line in lines))
            if answer is None:
                return None
            answers.append((answer, unanswered & ~answer.zone))
            unanswered &= answer.zone
            zone |= answer.zone
    return Replies(zone, usual, tuple(answers))


@lru_cache(REMEMBERED_GAMES)
def with_hero_to_move(lines: Lines) -> Move | None:
    """Likewise. There must be a line."""
    for cell in _by_urgency(lines):
        then = with_foe_to_move(frozenset(line for line in lines if not line >> cell & 1))
        if then is not None:
            return Move(then.zone | 1 << cell, cell, then)
    return None


def _by_urgency(lines: Lines) -> list[int]:
    """All the cells of the lines, those of many short ones first."""
    weights: dict[int, float] = {}
    for line in lines:
        for cell in members(line):
            weights[cell] = weights.get(cell, 0) + 0.5 ** line.bit_count()
    return sorted(weights, key=lambda cell: (-weights[cell], cell))


def _pairing(lines: list[Cells]) -> tuple[int, ...] | None:
    """Two cells of its own for each line."""
    if not lines:
        return ()
    cells = 0
    for line in lines:
        cells |= line
    if cells.bit_count() < 2 * len(lines):
        return None
    shortest, *others = sorted(lines, key=lambda line: (line.bit_count(), line))
    for one, other in itertools.combinations(members(shortest), 2):
        rest = _pairing([line & ~(1 << one | 1 << other) for line in others])
        if rest is not None:
            return (one, other, *rest)
    return None
