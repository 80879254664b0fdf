"""How a proof's work is shared between its two questions, and between its two provers.

Nobody can tell beforehand which of them will end first, so they all get a share of each round, and
the rounds double in length. All amounts are in nodes. Nothing here can change an answer.
"""

from __future__ import annotations

FIRST_ROUND = 512
LONGEST_ROUND = 1 << 24
LESSER_SHARE = 8  # The less likely question, and the less suited prover, get an eighth.

NARROW = 64  # With at most so many live cells the exact search runs on one word, and comes first.
CROWDED = 24  # With at most so many it needs no help,
LEAST_HELPED_ROUND = 2048  # and nor does it in a round shorter than this.
LINES_PER_NODE = 24  # On several words, its node takes as long as a threat node per so many lines.

FULL_WIDTH_REACH = 30  # The full-width search stands a chance with at most so many live cells.
LEAST_RELAXED_WIDTH = 6  # With more, the exact search of a relaxed game takes turns with it.

FIRST_GUIDED_ROUND = 1 << 14  # From a round so long, an open board gets a tree of jobs.
LOADING_SECONDS = 0.1  # Loading what that needs cannot be interrupted, so it needs so much time.
GUIDED_SHARE = 32  # While that looks promising, the other provers get one part in so many.

SCOUT_SHARE = 2  # Without a tree, the engine's search gets one part in so many.

LEAST_TILED_K = 8  # There is no general draw below it.
TILING_SECONDS = 0.1  # Looking for one cannot be interrupted, and may take about so long.

SPARSE_SHARE = 0.6  # On a board with so much empty, the live cells are not worth counting.

# `solve_moves` first gives each move so many nodes, so that a hard one does not hold up the rest.
EASY_PASSES = (256, 16_384)
# A task on an executor cannot be called back, so it gets a time limit, which grows by rounds.
FIRST_REMOTE_SECONDS = 2.0
REMOTE_GROWTH = 8


def next_round(nodes: int) -> int:
    return min(2 * nodes, LONGEST_ROUND)


def question_nodes(nodes: int, is_favoured: bool) -> int:
    """One question's part of a round."""
    return nodes if is_favoured else nodes // LESSER_SHARE


def threats_come_first(width: int) -> bool:
    """`width` is the number of live cells."""
    return width > NARROW


def may_tile(k: int, seconds_left: float) -> bool:
    return k >= LEAST_TILED_K and seconds_left >= TILING_SECONDS


def is_time_to_guide(nodes: int, width: int) -> bool:
    return nodes >= FIRST_GUIDED_ROUND and threats_come_first(width)


def may_load_guide(seconds_left: float) -> bool:
    return seconds_left >= LOADING_SECONDS


def guided_nodes(nodes: int, is_promising: bool) -> int:
    """The tree's part of a question's nodes. The other two provers share the rest."""
    return nodes - nodes // GUIDED_SHARE if is_promising else nodes // LESSER_SHARE


def threat_nodes(nodes: int, width: int) -> int:
    """The threat search's part of a question's nodes."""
    if threats_come_first(width):
        return nodes
    return nodes // LESSER_SHARE if width > CROWDED and nodes >= LEAST_HELPED_ROUND else 0


def exact_nodes(nodes: int, width: int, lines: int, is_alone: bool) -> int:
    """The exact search's part. It `is_alone` once the threat search has given up."""
    if not threats_come_first(width):
        return nodes
    return nodes * LINES_PER_NODE // max(lines, 1) // (1 if is_alone else LESSER_SHARE) + 1
