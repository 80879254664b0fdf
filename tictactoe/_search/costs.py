"""Guesses at how much work a proof still needs, and how much a job may spend.

They choose where a tree of jobs grows, and can never change an answer. Scores are the engine's, for
the hero.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from .jobs import Unsolved

NODES_PER_COST = 250_000

# From a score to a cost.
SURE_SCORE = 900  # With so much, the move that the engine sees at a glance is good enough.
EASY_SCORE = 1000  # It costs about 1.
PROMISING_SCORE = 180
HOPELESS_SCORE = 0
WORST_SCORE = -1000
SCORE_SCALE = 130  # So much less makes a proof e times as long.
LEAST_COST = 0.2

# The cost of a position, from those below it.
UNTRIED_COST = 0.02  # Of a reply that no job has looked at.
PASS_WEIGHT = 8.0  # A proof against a pass is only the start of the real one.
WASTE_WEIGHT = 3.0  # For the work that was spent on the moves which were put aside.

# The moves to try.
MOST_MOVES = 8  # Of the engine's.
OTHER_MOVE_WEIGHT = 4.0  # Its second choice is guessed to cost so many times as much as its first,
OTHER_MOVE_COST = 60.0  # and this on top. Each further choice doubles that.
EXACT_MOVE_GROWTH = 4.0  # From one of the exact search's moves to the next.
MAX_MOVE_COST = 1e12
OVERSHOOT = 1.2  # Going a little past the second best move saves many changes of mind.
# A borrowed move is put aside once it looks so much dearer than expected. A precedent's line can
# run into an edge, and then each of its moves has to be given up in turn.
NEAR_MISS_PATIENCE = 30.0
PRECEDENT_PATIENCE = 100.0

# A whole tree loses favour at this cost, unless this share of it is closed.
HOPELESS_TREE_COST = 20_000.0
REAL_PROGRESS = 0.05

# What a job may spend, in nodes.
THREAT_NODES_PER_STONE = 3000  # The more stones there are, the more the threat search can do alone.
MAX_THREAT_NODES = 50_000
ESTIMATE_NODES = 4000  # For the engine to say how hard a position is.
THREAT_NODES_BEFORE_CHOICE = 3000  # It may find what later jobs have proven since the first look.
SHORTEST_CHOICE = 20_000  # For the engine to choose a move.
CHOICE_PER_COST = 6000  # A poor choice wastes more in a dear position, so that gets more.
LONGEST_CHOICE = 5_000_000
COMPARED_COST = 30.0  # From this cost on, the engine also scores its best moves side by side.
COMPARISON_PER_COST = 15_000
LONGEST_COMPARISON = 2_000_000
DERIVING_NODES = 300_000  # To replay a proof, and find again what the table has lost of it.
SWEEP_NODES = 2_000_000  # A job takes up no further reply after so many.
EXACT_REPLIES = 8  # A job of exact searches gets so many. The rest are left for other workers.


def cost_of(score: int) -> float:
    return LEAST_COST + math.exp((EASY_SCORE - max(score, WORST_SCORE)) / SCORE_SCALE)


PROMISING_COST = cost_of(PROMISING_SCORE)
HOPELESS_COST = cost_of(HOPELESS_SCORE)


def choice(score: int, moves: list[int]) -> Unsolved:
    """For the engine's moves, the best first."""
    cost = cost_of(score)
    second = cost * OTHER_MOVE_WEIGHT + OTHER_MOVE_COST
    costs = [cost, *(second * 2**rank for rank in range(MOST_MOVES - 1))]
    return Unsolved(cost, list(zip(moves, costs, strict=False)))


def unsettled(moves: list[int]) -> Unsolved:
    """For the exact search's moves, the best first. None is left out."""
    most = math.log(MAX_MOVE_COST, EXACT_MOVE_GROWTH)
    costs = [EXACT_MOVE_GROWTH ** min(rank + 1, most) for rank in range(len(moves))]
    return Unsolved(1, list(zip(moves, costs, strict=True)))


class NodePlan(NamedTuple):
    """The nodes for one position of a guided proof, in the order in which they are spent."""

    first_look: int  # For the threat search alone.
    engine: int
    last_look: int  # For the threat search again, if the engine sees a win.
    comparison: int = 0  # For the engine to put its best moves in order, if it sees none.


def glance_budget(stones: int) -> NodePlan:
    """For the position after each reply."""
    look = min(THREAT_NODES_PER_STONE * max(stones, 1), MAX_THREAT_NODES)
    return NodePlan(look, ESTIMATE_NODES, 2 * look)


def choice_budget(cost: float) -> NodePlan:
    """For a position that has turned out hard."""
    extra = CHOICE_PER_COST * cost if cost < HOPELESS_COST else 0
    nodes = min(SHORTEST_CHOICE + extra, LONGEST_CHOICE)
    is_compared = COMPARED_COST <= cost < HOPELESS_COST
    comparison = min(COMPARISON_PER_COST * cost, LONGEST_COMPARISON) if is_compared else 0
    return NodePlan(THREAT_NODES_BEFORE_CHOICE, int(nodes), MAX_THREAT_NODES, int(comparison))
