# The evaluator of the engine and of the threat search. They use it through four calls, `refresh`,
# `update`, `value` and `priors`. Behind them is the line network, or the pattern network for games
# that it never learnt.
from libc.stdint cimport int64_t
from libc.string cimport memset

from ..base.bitboard cimport Bitboard, size_of
from ..base.notes cimport Notes, read_note, write_note
from ..base.platform cimport invariant
from ..game.moves cimport has_captures
from ..game.pente cimport PAIRS_TO_WIN, capturing_bits
from ..game.position cimport Position
from ..tactics.pattern_net cimport LazySums, mark_stale, net_score, start_sums
from ..tactics.patterns cimport Patterns
from ..tactics.policy cimport rank_moves
from ..tactics.ranking cimport Ranking
from .line_net cimport View, line_score, open_view, rank_line_moves
from .weights cimport Network

cdef enum:
    OWN_SCORES = 1 << 14

cdef struct Evaluator:
    # What one thread keeps from move to move. It points into itself, so it cannot be copied.
    bint sees_lines  # Whether it is the line network. Each search has tuned numbers for either.
    LazySums sums
    View views[2]  # By the side to move.
    Notes scores   # The line network's, by key: in `own_scores`, unless threads share them.
    int64_t own_scores[OWN_SCORES]


cdef inline void refresh(
    Evaluator* evaluator, const Network* network, const Patterns* board, const Notes* shared
) noexcept nogil:
    """Start from a position. The evaluator then serves it and all that is played from it.

    With `shared` notes, which may be NULL, threads use each other's scores. A key names the rules
    but not the network, so all that share them must have one network for the same rules.
    """
    evaluator.sees_lines = network.patterns == NULL
    if evaluator.sees_lines:
        open_view(&evaluator.views[0], network.lines[0])
        open_view(&evaluator.views[1], network.lines[1])
        if shared != NULL:
            evaluator.scores = shared[0]
        else:
            evaluator.scores.words = &evaluator.own_scores[0]
            evaluator.scores.mask = OWN_SCORES - 1
            memset(evaluator.own_scores, 0, sizeof(evaluator.own_scores))
    else:
        start_sums(&evaluator.sums, network.patterns, board)


cdef inline void update(Evaluator* evaluator, const Patterns* board) noexcept nogil:
    """Call this after each move on the way to a `value`. Taking one back needs no call."""
    mark_stale(&evaluator.sums, board)


cdef inline int value(Evaluator* evaluator, const Patterns* board) noexcept nogil:
    """The position's score for the side to move."""
    if evaluator.sees_lines:
        return remembered_score(evaluator, board)
    cdef int score = net_score(&evaluator.sums, board)
    return score + capture_score(&board.pos) if has_captures(board.pos.rules) else score


cdef inline void priors(
    Evaluator* evaluator, const Patterns* board, const Bitboard* moves, Ranking* ranking
) noexcept nogil:
    """List the moves, each with its prior."""
    if evaluator.sees_lines:
        rank_line_moves(&evaluator.views[board.pos.side], board, moves, ranking)
    else:
        rank_moves(&evaluator.sums.net.policy, board, moves, ranking)


cdef inline int remembered_score(Evaluator* evaluator, const Patterns* board) noexcept nogil:
    """Each depth of a search meets many positions of the last again, and so do other orders."""
    cdef int score
    if not read_note(evaluator.scores, board.key.low, &score):
        score = line_score(&evaluator.views[board.pos.side], board)
        write_note(evaluator.scores, board.key.low, score)
    return score


cdef inline int capture_score(const Position* pos) noexcept nogil:
    """A rule of thumb for Pente, on which the network was not trained."""
    # By the pairs that a side has taken: what those are worth, and what a chance of another is.
    cdef int[PAIRS_TO_WIN] taken_worth = [0, 170, 370, 620, 1000]
    cdef int[PAIRS_TO_WIN] chance_worth = [110, 130, 170, 260, 400]
    cdef int own = pos.pairs[pos.side], other = pos.pairs[pos.side ^ 1]
    cdef Bitboard chances = capturing_bits(pos, pos.side)
    cdef Bitboard dangers = capturing_bits(pos, pos.side ^ 1)
    invariant(max(own, other) < PAIRS_TO_WIN, "no finished game is evaluated")
    # Two chances count at most, and the opponent's only by half, since the mover can answer one.
    return (
        taken_worth[own] - taken_worth[other]
        + chance_worth[own] * min(size_of(&chances), 2)
        - chance_worth[other] * min(size_of(&dangers), 2) // 2
    )
