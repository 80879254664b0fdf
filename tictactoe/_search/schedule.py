"""How a proof's work is shared between its two questions, and between its two provers.

Nobody can tell beforehand which of them will end first, so they all get a share of each round, and
the rounds double in length. All amounts are in nodes. Nothing here can change an answer.
"""

from __future__ import annotations

FIRST_ROUND = 512
LONGEST_ROUND = 1 << 24
LESSER_SHARE = 8  # The less likely question, and the less suited prover, get an eighth.

FOURS_LEAD = 32  # In short rounds, the search of fours may take this many times a round's nodes,
MOST_LEADING_FOURS = 1 << 17  # up to these.

SHORTENING_NODES = 300  # To look for a shorter win by fours than the first.

# A board's width is its number of live cells: empty ones on a line that can still be filled.
NARROW = 64  # Up to this width the exact search fits one word, and has the first turn.
CROWDED = 24  # Up to this width the threat search gets no turn,
MIN_HELPED_ROUND = 2048  # and on a narrow board it gets none in a shorter round than this.
THREAT_LEAD = 20_000  # For a caller to whom a missed win is worse than an unproven draw.
LINES_PER_NODE = 24  # On a wide board, an exact node costs lines / LINES_PER_NODE threat nodes.

# A draw may be within reach up to a width of DRAW_REACH * k ** 2. From this k on, such a board is
# seldom won.
DRAW_REACH, DRAWISH_K = 4, 6

FULL_WIDTH_REACH = 30  # Up to this width the full-width search stands a chance.
MIN_RELAXED_WIDTH = 6  # Above this width, the search of a relaxed game takes turns with it.
# Late in a game a wide board has at most this many lines for a live cell, and is often a draw.
LATE_LINES_PER_CELL = 2

FIRST_GUIDED_ROUND = 1 << 14  # From rounds of this length on, a wide board gets a tree of jobs.
LOADING_SECONDS = 0.1  # Its imports cannot be interrupted, so this much time must be left.
GUIDED_SHARE = 32  # While the tree looks promising, the other provers get nodes / GUIDED_SHARE.

HINT_SHARE = 3  # Under rules that allow no tree, the engine's search gets nodes / HINT_SHARE.

FIRST_DEADLINE_TURN = 1 << 15  # For the search for short wins, in a question of distance.
DEADLINE_SHARE = 64  # Its nodes are quick, so this leaves the complete prover about a tenth.

# A network orders the moves of the exact search, but gains nothing in a short one.
MIN_RATED_WIDTH = 26
UNRATED_NODES = 2_000

MIN_TILED_K = 8  # There is no general draw for a smaller k.
TILING_SECONDS = 0.02  # Setting up the search for one, and one try, may take this long.

SPARSE_SHARE = 0.6  # A large board with this share of its cells empty is taken to be wide.

# `solve_moves` first tries each move with these nodes, so that a hard one holds up no other.
EASY_PASSES = (256, 16_384)
# On an executor, round n gives each move FIRST_REMOTE_SECONDS * REMOTE_GROWTH ** n.
FIRST_REMOTE_SECONDS = 2.0
REMOTE_GROWTH = 8


def next_round(nodes: int) -> int:
    return min(2 * nodes, LONGEST_ROUND)


def fours_nodes(nodes: int) -> int:
    """What the search of fours may take ahead of a round. It nearly always ends long before."""
    return max(nodes, min(FOURS_LEAD * nodes, MOST_LEADING_FOURS))


def question_nodes(nodes: int, is_favoured: bool) -> int:
    """One question's part of a round."""
    return nodes if is_favoured else nodes // LESSER_SHARE


def threats_come_first(width: int) -> bool:
    """`width` is the number of live cells."""
    return width > NARROW


def widest_draw(k: int) -> int:
    return DRAW_REACH * k**2


def is_drawish(k: int, width: int, looks_hopeless: bool = False) -> bool:
    """Whether a wide board suits the exact search. `looks_hopeless` is the engine's view."""
    return (k >= DRAWISH_K or looks_hopeless) and width <= widest_draw(k)


def may_tile(k: int, seconds_left: float) -> bool:
    return k >= MIN_TILED_K and seconds_left >= TILING_SECONDS


def is_time_to_guide(nodes: int, width: int) -> bool:
    return nodes >= FIRST_GUIDED_ROUND and threats_come_first(width)


def may_load_guide(seconds_left: float) -> bool:
    return seconds_left >= LOADING_SECONDS


def guided_nodes(nodes: int, is_promising: bool) -> int:
    """The tree's part of a question's nodes. The other two provers share the rest."""
    return nodes - nodes // GUIDED_SHARE if is_promising else nodes // LESSER_SHARE


def threat_nodes(nodes: int, width: int, lead: int) -> int:
    """The part of a question's nodes for each of the threat search's two cost models.

    On a narrow board it finds most wins ten times as soon as the exact search, but never a draw.
    So it gets an equal part only while it has some of the `lead` that its caller has given it.
    """
    if threats_come_first(width):
        return nodes
    if width <= CROWDED:
        return 0
    return max(min(nodes, lead) // 2, nodes // (2 * LESSER_SHARE) * (nodes >= MIN_HELPED_ROUND))


def drawish_threat_nodes(nodes: int) -> int:
    """The threat search's most on a drawish board: enough for short wins, and then a share."""
    return max(min(nodes, FIRST_GUIDED_ROUND // 2), nodes // (2 * LESSER_SHARE))


def wide_nodes(nodes: int, has_given_up: bool) -> int:
    """The turn of the threat search's wide model, on top of the `nodes` of its usual one.

    Once that has given up, the position is probably no win, and the exact search gets the time.
    """
    return nodes // 2 if has_given_up else nodes


def deadline_nodes(nodes: int, lines: int) -> int:
    """The complete prover's turn, after the search for short wins has had `nodes`."""
    return nodes * LINES_PER_NODE // max(lines, 1) // DEADLINE_SHARE + 1


def exact_nodes(nodes: int, width: int, lines: int, is_alone: bool) -> int:
    """The exact search's part. It `is_alone` once the threat search has given up."""
    if not threats_come_first(width):
        return nodes
    return nodes * LINES_PER_NODE // max(lines, 1) // (1 if is_alone else LESSER_SHARE) + 1


def full_width_nodes(nodes: int, width: int, lines: int) -> tuple[int, int]:
    """The nodes for the quick prover, whose game has this size, and for the full-width search."""
    if threats_come_first(width) and lines <= LATE_LINES_PER_CELL * width:
        return nodes, nodes // LESSER_SHARE
    half = nodes - nodes // 2
    return exact_nodes(half, width, lines, True), half
