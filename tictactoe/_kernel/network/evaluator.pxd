# The engine's evaluator. The search knows it only by four calls, `refresh`, `update`, `value` and
# `priors`, so another network needs no change outside this folder. Today's is a pattern network.
from ..base.bitboard cimport Bitboard, size_of
from ..base.platform cimport invariant
from ..game.moves cimport has_captures
from ..game.pente cimport PAIRS_TO_WIN, capturing_bits
from ..game.position cimport Position
from ..tactics.pattern_net cimport LazySums, mark_stale, net_score, start_sums
from ..tactics.patterns cimport Patterns
from ..tactics.policy cimport rank_moves
from ..tactics.ranking cimport Ranking
from .weights cimport Network

cdef struct Evaluator:
    # What one thread keeps from move to move.
    LazySums sums


cdef inline void refresh(
    Evaluator* evaluator, const Network* network, const Patterns* board
) noexcept nogil:
    """Start from a position. The evaluator then serves it and all that is played from it."""
    start_sums(&evaluator.sums, network, board)


cdef inline void update(Evaluator* evaluator, const Patterns* board) noexcept nogil:
    """Call this after each move on the way to a `value`. Taking one back needs no call."""
    mark_stale(&evaluator.sums, board)


cdef inline int value(Evaluator* evaluator, const Patterns* board) noexcept nogil:
    """The position's score for the side to move."""
    cdef int score = net_score(&evaluator.sums, board)
    return score + capture_score(&board.pos) if has_captures(board.pos.rules) else score


cdef inline void priors(
    const Evaluator* evaluator, const Patterns* board, const Bitboard* moves, Ranking* ranking
) noexcept nogil:
    """List the moves, each with its prior."""
    rank_moves(&evaluator.sums.net.policy, board, moves, ranking)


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
