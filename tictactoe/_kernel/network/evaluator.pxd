# The evaluator of the engine and of the threat search. They use it through four calls, `refresh`,
# `update`, `value` and `priors`. Behind them is the network, or the hand-made evaluation for games
# that have none.
from ..base.bitboard cimport Bitboard
from ..base.score_cache cimport ScoreCache, read_score, write_score
from ..base.table cimport Table, scores_of
from ..tactics.heuristic cimport (
    WorthSums,
    heuristic_priors,
    heuristic_score,
    start_sums,
    update_sums,
)
from ..tactics.patterns cimport Patterns
from ..tactics.ranking cimport Ranking
from .nnue cimport Inference, Weights, nnue_priors, nnue_score, start_inference

cdef struct Evaluator:
    # What one thread keeps from move to move.
    bint has_network  # Each search has one set of tuned numbers with it, and one without.
    WorthSums sums
    Inference inference
    ScoreCache scores  # The network's, by key.


cdef inline int refresh(
    Evaluator* evaluator, Weights weights, const Patterns* board, Table* table
) except -1:
    """Start from a position. The evaluator then serves it and all that is played from it.

    `weights` and the table must outlive the evaluator. None chooses the hand-made evaluation.
    The table caches the network's scores. A key names the rules but not the network, so all that
    use one table must have one network for the same rules.
    """
    evaluator.has_network = weights is not None
    if weights is None:
        start_sums(&evaluator.sums, board)
    else:
        start_inference(&evaluator.inference, weights)
        evaluator.scores = scores_of(table)
    return 0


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
        nnue_priors(&evaluator.inference, board, moves, ranking)
    else:
        heuristic_priors(evaluator.sums.terms, board, moves, ranking)


cdef inline int cached_score(Evaluator* evaluator, const Patterns* board) noexcept nogil:
    """Each depth of a search meets many positions of the last again, and so do other orders."""
    cdef int score
    if not read_score(evaluator.scores, board.key.low, &score):
        score = nnue_score(&evaluator.inference, board)
        write_score(evaluator.scores, board.key.low, score)
    return score
