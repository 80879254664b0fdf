"""Estimates of how much work a proof still needs, and how much a job may spend.

They choose where a tree of jobs grows, and can never change an answer. Scores are the engine's, for
the hero.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from .jobs import Unsolved

NODES_PER_COST = 250_000

# cost = MIN_COST + exp((EASY_SCORE - max(score, WORST_SCORE)) / SCORE_SCALE)
MIN_COST = 0.2
EASY_SCORE = 1000
WORST_SCORE = -1000
SCORE_SCALE = 130
SURE_SCORE = 900  # From this score on, the move of a shallow search is good enough.
PROMISING_SCORE = 180
HOPELESS_SCORE = 0

# The cost of a position, from those below it.
UNTRIED_COST = 0.02  # For each reply that no job has tried.
PASS_WEIGHT = 8.0  # A factor while the pass is unanswered, since the real replies are yet to come.
WASTE_WEIGHT = 3.0  # A factor on the work that went into moves which were given up.

# The moves to try.
MAX_MOVES = 8  # Of the engine's.
# The engine's second choice costs OTHER_MOVE_WEIGHT * (its first) + OTHER_MOVE_COST, and each
# further choice twice as much as the one before.
OTHER_MOVE_WEIGHT = 4.0
OTHER_MOVE_COST = 60.0
# Each move of the exact search's costs this many times the one before. The defender's first move
# usually holds, and the others are far dearer, so it is not soon given up.
ATTACK_GROWTH, DEFENCE_GROWTH = 4.0, 100.0
COMPARED_DEFENCES = 5
NODES_PER_OPINION_NODE, LONGEST_OPINION = 2000, 100_000
# A defence's cost doubles for each of these:
SCORE_PER_DOUBLING = 16  # points that the engine gives the attacker,
RANKS_PER_DOUBLING = 3.0  # and moves that the exact search's network ranks higher.
UNCOMPARED_DOUBLINGS = 100
MAX_MOVE_COST = 1e12
PRUNED_GROWTH = 2.0  # A factor on the cost of a move whose subtree is dropped to save memory.
OVERSHOOT = 1.2  # Stay with a move up to this times the second best's cost, to switch less often.
# Drop a move that was borrowed from a similar position once its cost exceeds the estimate by this.
NEAR_MISS_PATIENCE = 30.0  # For the move of a cached lemma that nearly fits.
PRECEDENT_PATIENCE = 100.0  # For one that worked in the same shape elsewhere on the board.

# A tree stops being promising at this cost, unless this share of it is closed.
HOPELESS_TREE_COST = 20_000.0
REAL_PROGRESS = 0.05

# What a job may spend, in nodes.
THREAT_NODES_PER_STONE = 3000  # The more stones there are, the more the threat search can do alone.
MAX_THREAT_NODES = 50_000
ESTIMATE_NODES = 4000  # For the engine to estimate how hard a position is.
THREAT_NODES_BEFORE_CHOICE = 3000  # A second try, with the lemmas that were found since the first.
SHORTEST_CHOICE = 20_000  # For the engine to choose a move.
CHOICE_PER_COST = 6000  # A poor choice wastes more in an expensive position, so that gets more.
LONGEST_CHOICE = 5_000_000
COMPARED_COST = 30.0  # From this cost on, the engine also scores its best moves side by side.
COMPARISON_PER_COST = 15_000
LONGEST_COMPARISON = 2_000_000
DERIVING_NODES = 300_000  # To replay a proof, and find again what the table has lost of it.
SWEEP_NODES = 2_000_000  # After this many, a job starts on no further reply.
# The exact search of one position gets few nodes, since it can go far astray among long attacks,
# which the network does not foresee. Its guesses at quiet positions are too high.
FIRST_EXACT_NODES = 64  # To get the network's guess.
EXACT_NODES, MOST_EXACT_NODES = 1 << 17, 1 << 21
EXPECTED_SHARE = 3  # Between those two, it gets the guess divided by this.
REFUTING_NODES = 20_000  # For the threat search, where the exact search could not show a hold.
EXACT_REPLIES = 8  # The most replies in a job of exact searches, to leave some for other workers.


def cost_of(score: int) -> float:
    return MIN_COST + math.exp((EASY_SCORE - max(score, WORST_SCORE)) / SCORE_SCALE)


PROMISING_COST = cost_of(PROMISING_SCORE)
HOPELESS_COST = cost_of(HOPELESS_SCORE)


def choice(score: int, moves: list[int]) -> Unsolved:
    """Estimate the costs of the engine's moves, which come best first."""
    cost = cost_of(score)
    second = cost * OTHER_MOVE_WEIGHT + OTHER_MOVE_COST
    costs = [cost, *(second * 2**rank for rank in range(MAX_MOVES - 1))]
    return Unsolved(cost, list(zip(moves, costs, strict=False)))


def exact_nodes(expected_nodes: int | None) -> int:
    """For one position's exact search, going by its network's guess. With 1 it is split at once."""
    nodes = max((expected_nodes or 0) // EXPECTED_SHARE, EXACT_NODES)
    return nodes if nodes <= MOST_EXACT_NODES else 1


def unsettled(moves: list[int], wins: bool, cost: float = ATTACK_GROWTH) -> Unsolved:
    """Estimate the costs of all the exact search's moves, which come best first."""
    growth = ATTACK_GROWTH if wins else DEFENCE_GROWTH
    last = math.log(MAX_MOVE_COST / cost, growth)
    costs = [cost * growth ** min(rank, last) for rank in range(len(moves))]
    return Unsolved(cost, list(zip(moves, costs, strict=True)))


class Opinion(NamedTuple):
    """Of the position after a move of the defender's."""

    expected_nodes: int  # By the exact search's network, for all the replies together.
    score: int  # The engine's, for the attacker.


def opinion_nodes(expected_nodes: int) -> int:
    """For the engine's opinion of one defence. A poor choice wastes more in a dear position."""
    return min(ESTIMATE_NODES + expected_nodes // NODES_PER_OPINION_NODE, LONGEST_OPINION)


def defences(moves: list[int], opinions: list[Opinion], expected_nodes: int) -> Unsolved:
    """As `unsettled`, with `opinions` of the first few moves. A likely loss goes last."""

    def doublings(rank: int) -> float:
        if rank >= len(opinions):
            return UNCOMPARED_DOUBLINGS + rank
        nodes, score = opinions[rank]
        return math.log2(nodes) + max(score, 0) / SCORE_PER_DOUBLING + rank / RANKS_PER_DOUBLING

    ranked = [moves[rank] for rank in sorted(range(len(moves)), key=doublings)]
    return unsettled(ranked, False, max(expected_nodes, EXACT_NODES) / NODES_PER_COST)


class NodePlan(NamedTuple):
    """The nodes for one position of a guided proof, in the order in which they are spent."""

    threats_first: int  # For the threat search alone.
    engine: int
    threats_last: int  # For the threat search again, if the engine sees a win.
    comparison: int = 0  # For the engine to put its best moves in order, if it sees none.


def plan_for_reply(stones: int) -> NodePlan:
    """For the position after each reply."""
    threat_nodes = min(THREAT_NODES_PER_STONE * max(stones, 1), MAX_THREAT_NODES)
    return NodePlan(threat_nodes, ESTIMATE_NODES, 2 * threat_nodes)


def plan_for_choice(cost: float) -> NodePlan:
    """For a position that has turned out hard."""
    extra = CHOICE_PER_COST * cost if cost < HOPELESS_COST else 0
    nodes = min(SHORTEST_CHOICE + extra, LONGEST_CHOICE)
    is_compared = COMPARED_COST <= cost < HOPELESS_COST
    comparison = min(COMPARISON_PER_COST * cost, LONGEST_COMPARISON) if is_compared else 0
    return NodePlan(THREAT_NODES_BEFORE_CHOICE, int(nodes), MAX_THREAT_NODES, int(comparison))
