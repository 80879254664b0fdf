"""Finds one position of a given value and difficulty, by hill climbing.

Few random positions are hard, and fewer still are hard and decided. So a nearly full board is
changed a little at a time, and a change is kept unless it makes the search shorter. Long wins and
losses lie next to draws that are hard to hold, so the way to them leads through draws.
"""

from __future__ import annotations

import functools
import random
from dataclasses import dataclass, replace
from typing import NamedTuple

from .._kernel.enumerate.difficulty import measure
from ..board import Board
from ..player import O
from ._difficulty import LEVELS, Difficulty
from ._endgames import Endgames, Stones

# A seed's suite depends on every number here.
SHARP_CLIMBS = 4
PLAIN_CLIMBS = 3
OPEN_CLIMBS = 2
LONGEST_SHORT_LINE = 3
MAX_NODES = 250_000
MAX_STEPS = 1500
STEPS_WITHOUT_GAIN = 150
GROWTH_PER_CELL = (7, 6)  # One more empty cell is a gain only if the nodes grow by this ratio.
MAX_NODES_ON_THE_WAY = 10_000  # For a draw that is only a step towards a win or a loss.


class Score(NamedTuple):
    """What the climb maximises. Scores compare field by field."""

    has_value: bool  # Whether the position has the wanted value.
    adjusted_nodes: int  # The nodes, less a discount for each empty cell.
    nodes: int


WORST = Score(False, 0, 0)


def find_position(start: Board, level: Difficulty, value: int, rng: random.Random) -> Board | None:
    """A position that play can reach from `start`, or `None` after a fixed amount of work.

    The first climbs look for one that is also difficult for `measure(sharp=True)`. Not every
    board has one. With a small k, a nearly full board always has a win at once. But then every
    game is short and can be solved, so the last climbs for an easy case start from the open board.
    """
    open_level = replace(level, empties=range(level.empties[0], start._empties() + 1))
    climbs = [(level, True)] * SHARP_CLIMBS + [(level, False)] * PLAIN_CLIMBS
    if level is LEVELS["easy"] and start.k <= LONGEST_SHORT_LINE and value != 0:
        climbs += [(open_level, False)] * OPEN_CLIMBS
    for goal, is_sharp in climbs:
        endgames = Endgames(start, value, rng)
        stones = endgames.opening() if goal is open_level else endgames.nearly_full()
        if (board := Climb(endgames, goal, value, is_sharp).run(stones)) is not None:
            return board
    return None


@dataclass
class Climb:
    endgames: Endgames
    level: Difficulty
    value: int
    is_sharp: bool
    score: Score = WORST

    def run(self, stones: Stones) -> Board | None:
        last_gain, seen = 0, {tuple(stones)}
        for step in range(MAX_STEPS):
            if step - last_gain > STEPS_WITHOUT_GAIN:
                break
            changed = self.endgames.changed(stones)
            max_empties = max(self.level.empties[-1], self.endgames.empties(stones))
            if tuple(changed) in seen or self.endgames.empties(changed) > max_empties:
                continue
            seen.add(tuple(changed))
            score = self._score_of(changed)
            if self._is_goal(changed, score):
                return self.endgames.board(changed)
            if score >= self.score:
                last_gain = step if score > self.score else last_gain
                stones, self.score = changed, score
        return None

    def _is_goal(self, stones: Stones, score: Score) -> bool:
        level = self.level
        return (
            score.has_value
            and score.nodes >= (level.sharp_nodes if self.is_sharp else level.min_nodes)
            and self.endgames.empties(stones) in level.empties
            and self._search(stones)(level.min_nodes)[1] >= level.min_nodes
            and self.endgames.can_be_played(stones)
        )

    def _score_of(self, stones: Stones) -> Score:
        """Score a position. Return WORST early if it cannot beat the current score."""
        level, search = self.level, self._search(stones)
        spare_cells = level.empties[-1] - self.endgames.empties(stones)
        min_nodes = max_nodes = level.max_nodes or MAX_NODES
        # The search for an early end comes first, since it is short and rules out most changes.
        if spare_cells < 0 or search(max_nodes, plies=level.min_plies - 1, sharp=True)[0] != 0:
            return WORST
        if self.value and not self.score.has_value:
            max_nodes = min(max_nodes, MAX_NODES_ON_THE_WAY)
        more, less = GROWTH_PER_CELL
        # A position that is difficult in only one order of moves would be easy for most solvers.
        for bold in (True, False):
            value, nodes = search(max_nodes, bold=bold, sharp=self.is_sharp)
            min_nodes = min(min_nodes, nodes)
            adjusted_nodes = min_nodes * more**spare_cells // less**spare_cells
            score = Score(value == self.value, adjusted_nodes, min_nodes)
            if value not in (0, self.value) or score < self.score:
                return WORST
        is_too_difficult = level.max_nodes is not None and search(level.max_nodes)[0] is None
        return WORST if is_too_difficult else score

    def _search(self, stones: Stones) -> functools.partial[tuple[int | None, int]]:
        start, cells = self.endgames.start, self.endgames.grid(stones).tobytes()
        o_moves = self.endgames.turn is O
        return functools.partial(
            measure, cells, start.cols, start.k, rules=start._rules, o_moves=o_moves
        )
