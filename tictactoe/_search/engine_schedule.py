"""How one move's work is shared between the alpha-beta search and the provers.

After each depth of the search, and within a long one, the provers catch up to a share of its work.
That share is large where a proof looks near, and small where it would only take time from the
search. All amounts are in nodes, and scores are the search's, for the side to move.
"""

from __future__ import annotations

from collections.abc import Sequence

from .._kernel.alphabeta.search import DECISIVE_SCORE, WIN_SCORE

DEFAULT_SECONDS = 0.1  # For a search at full strength that is given no limit.

PROMISING_SCORE = 600  # Odds of about twenty to one.
WINNING_SCORE = 1200  # Of about four hundred to one.

# Nodes of proof for each node of search.
SOLVABLE_SHARE = 4.0  # Where few cells are live.
WINNING_SHARE = 3.0
PROMISING_SHARE = 0.8
QUIET_SHARE = 0.04
HOPELESS_SHARE = 0.25  # Where the search sees a loss, which no proof would save.

HEAD_START = 2_000  # Extra nodes for the provers, where a proof looks near.
MIN_SLICE = 200  # Fewer nodes would not pay for setting the provers up.
DEPTH_HEAD_START = 2_000  # A depth pauses after this many nodes more than all before it took.

# The search of fours goes first. It nearly always ends at once.
MOST_FOURS = 300_000
KEPT_FROM_FOURS = 0.25  # This and the next are shares of what is left of the limits.

# The second look, in which the provers try to refute the chosen move. Thinking has two stages, and
# each keeps a share back for the look that follows it.
KEPT_IF_SOLVABLE = (0.75, 0.1)
KEPT_IF_OPEN = (0.2, 0.1)
UNEASY_SCORE = -150
KEPT_FROM_RETHINK = 0.8  # After a refutation, the search gets a little to choose again.

# An analysis keeps these back from its search for the best move, for the other moves.
KEPT_FOR_OTHERS = {True: 0.125, False: 0.5}  # By whether the position is solvable.
KEPT_FROM_POLISH = 0.9  # From each step that only makes a proven line look better.

# Once the value is known: for the distance, and for choosing among equal moves.
REFINING_NODES = 30_000
OPEN_REFINING_NODES = 3_000  # On an open board, where that serves only the shortest wins.
# In a proven draw with up to this many empty cells, a drawing move is picked at random. With more,
# the one that the search ranks highest is, in case the opponent errs.
RANDOM_DRAW_CELLS = 16

# For each move of a proven line that an analysis plays out.
LINE_SEARCH_NODES = 1_000  # To find the quickest win, or the longest defence.
LINE_PROOF_NODES = 10_000  # To prove that win.

# Past the book's exit, the threat search goes first.
NODES_PAST_BOOK = 30_000
NODES_NEAR_BOOK = 3_000  # Without a history, the stones may lead to an exit by mere chance.
THREAT_NODES_PER_SECOND = 300_000

# For the search for short wins, where it is the only prover, as in Pente.
SHORT_WIN_PLIES = (3, 5)  # Wins so short are looked for even if the search sees none.
SHORT_WIN_SHARE = 0.25  # Of the last depth's nodes, unless the score is promising.
SHORT_WIN_HEAD_START = 100


def depth_nodes(searched: int) -> int:
    """What a depth may take before the provers have a turn, after which it goes on.

    The depth that first sees a win often takes ten times as long as all before it, and by then the
    provers are the quicker way.
    """
    return searched + DEPTH_HEAD_START


def proof_nodes(score: int, is_solvable: bool, searched: int, proved: int) -> int:
    """The provers' next slice, when they have had `proved` nodes and the search `searched`."""
    if score >= DECISIVE_SCORE or (score <= -DECISIVE_SCORE and is_solvable):
        # The search has nothing left to find, so their work at least doubles.
        nodes = max(proved, int(WINNING_SHARE * searched) - proved) + HEAD_START
    elif score <= -DECISIVE_SCORE:
        nodes = int(HOPELESS_SHARE * searched)
    elif is_solvable:
        nodes = int(SOLVABLE_SHARE * searched) + HEAD_START - proved
    elif score > WINNING_SCORE:
        nodes = int(WINNING_SHARE * searched) - proved
    else:
        share = PROMISING_SHARE if score > PROMISING_SCORE else QUIET_SHARE
        nodes = int(share * searched) - proved
    return nodes if nodes > MIN_SLICE else 0


def kept_from_look(score: int, is_solvable: bool, may_win: bool) -> float:
    """What the first look leaves for the second stage. It gets much only if the mover is uneasy."""
    if is_solvable:
        return 0.9 if may_win and score >= 0 else 0.0
    return 0.4 if score < UNEASY_SCORE else 0.9


def look_nodes(score: int, is_solvable: bool, spent: int) -> int:
    """The second look's nodes, after `spent`, where a depth or a game's clock paces the move."""
    if is_solvable:
        return spent + HEAD_START
    return int(spent * (HOPELESS_SHARE if score < UNEASY_SCORE else QUIET_SHARE)) + MIN_SLICE


def verdict_nodes(score: int, is_solvable: bool, searched: int, proved: int) -> int:
    """As `proof_nodes`, for an analysis. It wants the proof of a loss as much as that of a win."""
    return proof_nodes(abs(score), is_solvable, searched, proved)


def wants_tree(score: int) -> bool:
    """Whether the proof may grow a tree of jobs, whose long steps would starve the search."""
    return score >= DECISIVE_SCORE


def favours_mover(score: int) -> bool:
    """Whether the provers should look chiefly for the mover's win, and not for the opponent's."""
    return score >= -PROMISING_SCORE


def nodes_past_book(wanted: int, nodes_left: int, seconds_left: float) -> int:
    """The threat search's nodes: at most half of the limits, in case it finds no win."""
    affordable = min(nodes_left, seconds_left * THREAT_NODES_PER_SECOND)
    return max(0, int(min(wanted, affordable / 2)))


def refining_nodes(is_solvable: bool, spent: int) -> int:
    return max(REFINING_NODES, spent) if is_solvable else OPEN_REFINING_NODES


def short_win_tries(
    score: int, untried_plies: Sequence[int], last_depth: int, spent: int
) -> list[tuple[int, int]]:
    """The plies and the nodes of each search for a short win that should follow a depth.

    `untried_plies` are those of SHORT_WIN_PLIES that have not been searched to the end.
    `last_depth` is the nodes of that depth, and `spent` those of the whole move.
    """
    if score >= DECISIVE_SCORE:
        nodes = spent + HEAD_START + SHORT_WIN_HEAD_START
        return [(plies, nodes) for plies in (*untried_plies, WIN_SCORE - score)]
    if score <= -PROMISING_SCORE:
        return []
    share = 1 if score > PROMISING_SCORE else SHORT_WIN_SHARE
    return [(plies, int(share * last_depth) + SHORT_WIN_HEAD_START) for plies in untried_plies[:1]]


def move_proof_nodes(is_solvable: bool, searched: int, moves: int) -> int:
    """In an analysis, the next slice for each of the `moves` that are to be proven."""
    share = SOLVABLE_SHARE if is_solvable else PROMISING_SHARE
    return int((share * searched + HEAD_START) / moves) + MIN_SLICE
