# The evaluator of the engine and of the threat search. They use it through four calls, `refresh`,
# `update`, `value` and `priors`. Behind them is the network, or the hand-made evaluation for games
# that have none.
from libc.stdint cimport int64_t
from libc.string cimport memset

from ..base.bitboard cimport Bitboard
from ..base.score_cache cimport ScoreCache, read_score, write_score
from ..tactics.heuristic cimport (
    WorthSums,
    heuristic_priors,
    heuristic_score,
    start_sums,
    update_sums,
)
from ..tactics.patterns cimport Patterns
from ..tactics.ranking cimport Ranking
from .nnue cimport Perspective, Weights, nnue_priors, nnue_score, open_perspective

cdef enum:
    OWN_SCORES = 1 << 14

cdef struct Evaluator:
    # What one thread keeps from move to move. It points into itself, so it cannot be copied.
    bint has_network  # Each search has one set of tuned numbers with it, and one without.
    WorthSums sums
    Perspective perspectives[2]  # By the side to move.
    ScoreCache scores   # The network's, by key: in `own_scores`, unless threads share them.
    int64_t own_scores[OWN_SCORES]


cdef inline void refresh(
    Evaluator* evaluator, Weights weights, const Patterns* board, const ScoreCache* shared
) noexcept:
    """Start from a position. The evaluator then serves it and all that is played from it.

    `weights` must outlive the evaluator. None chooses the hand-made evaluation. Threads use each
    other's scores through `shared`, which may be NULL. A key names the rules but not the network,
    so all that share scores must have one network for the same rules.
    """
    evaluator.has_network = weights is not None
    if weights is None:
        start_sums(&evaluator.sums, board)
        return
    open_perspective(&evaluator.perspectives[0], &weights.for_x.net)
    open_perspective(&evaluator.perspectives[1], &weights.for_o.net)
    if shared != NULL:
        evaluator.scores = shared[0]
    else:
        evaluator.scores.words = &evaluator.own_scores[0]
        evaluator.scores.mask = OWN_SCORES - 1
        memset(evaluator.own_scores, 0, sizeof(evaluator.own_scores))


cdef inline void update(Evaluator* evaluator, const Patterns* board) noexcept nogil:
    """Call this after each move on the way to a `value`. Taking one back needs no call."""
    if not evaluator.has_network:
        update_sums(&evaluator.sums, board)


cdef inline int value(Evaluator* evaluator, const Patterns* board) noexcept nogil:
    """The position's score for the side to move."""
    if evaluator.has_network:
        return cached_score(evaluator, board)
    return heuristic_score(&evaluator.sums, board)


cdef inline void priors(
    Evaluator* evaluator, const Patterns* board, const Bitboard* moves, Ranking* ranking
) noexcept nogil:
    """List the moves, each with its prior."""
    if evaluator.has_network:
        nnue_priors(&evaluator.perspectives[board.pos.side], board, moves, ranking)
    else:
        heuristic_priors(evaluator.sums.terms, board, moves, ranking)


cdef inline int cached_score(Evaluator* evaluator, const Patterns* board) noexcept nogil:
    """Each depth of a search meets many positions of the last again, and so do other orders."""
    cdef int score
    if not read_score(evaluator.scores, board.key.low, &score):
        score = nnue_score(&evaluator.perspectives[board.pos.side], board)
        write_score(evaluator.scores, board.key.low, score)
    return score
