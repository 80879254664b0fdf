# The evaluator of the engine and of the threat search. They keep it current with `refresh` and
# `update`, and ask it for an `opinion` or for `priors`. Behind those is the network, or the
# hand-made evaluation for games that have none.
from libc.stdint cimport uint64_t, uint8_t

from ..base.bitboard cimport Bitboard, list_bits
from ..base.hashing cimport Key, mix
from ..base.prior_cache cimport LIST_BYTES, LIST_WORDS, PriorCache, read_list, write_list
from ..base.score_cache cimport OPINION, ScoreCache, prefetch_score, read_score, write_score
from ..base.table cimport Table, make_caches
from ..game.geometry cimport MAX_CELLS
from ..tactics.heuristic cimport (
    WorthSums,
    heuristic_priors,
    heuristic_score,
    start_sums,
    update_sums,
)
from ..tactics.patterns cimport Patterns
from ..tactics.ranking cimport PRIOR_UNIT, Ranking, prior_of, ranked
from .inference cimport (
    Inference,
    Opinion,
    Weights,
    network_opinion,
    network_priors,
    start_inference,
)

cdef enum:
    GAP_UNIT = PRIOR_UNIT // 16  # The cache has how far each prior is below the best, in a byte.
    MAX_GAP = 255

cdef union PackedOpinion:
    Opinion opinion
    int word

cdef struct Evaluator:
    # What one thread keeps from move to move.
    bint has_network  # Each search has one set of tuned numbers with it, and one without.
    WorthSums sums
    Inference inference
    ScoreCache scores  # The network's opinions, by key.
    PriorCache priors  # Likewise, and by the set of moves.


cdef inline int refresh(
    Evaluator* evaluator, Weights weights, const Patterns* board, Table* table
) except -1:
    """Start from a position. The evaluator then serves it and all that is played from it.

    `weights` and the table must outlive the evaluator. None chooses the hand-made evaluation.
    The table caches what the network says. A key names the rules but not the network, so all that
    use one table must have one network for the same rules.
    """
    evaluator.has_network = weights is not None
    if weights is None:
        start_sums(&evaluator.sums, board)
    else:
        start_inference(&evaluator.inference, weights)
        make_caches(table)
        evaluator.scores, evaluator.priors = table.scores, table.priors
    return 0


cdef inline void update(Evaluator* evaluator, const Patterns* board) noexcept nogil:
    """Call this after each move on the way to an `opinion`. Taking one back needs no call."""
    if not evaluator.has_network:
        update_sums(&evaluator.sums, board)


cdef inline void prefetch_opinion(const Evaluator* evaluator, Key key) noexcept nogil:
    if evaluator.has_network:
        prefetch_score(evaluator.scores, key.low)


cdef inline Opinion opinion(Evaluator* evaluator, const Patterns* board) noexcept nogil:
    """Of the position, for the side to move. The hand-made evaluation knows no doubt."""
    if evaluator.has_network:
        return cached_opinion(evaluator, board)
    return Opinion(score=heuristic_score(&evaluator.sums, board), rise=0, fall=0)


cdef inline int value(Evaluator* evaluator, const Patterns* board) noexcept nogil:
    return opinion(evaluator, board).score


cdef inline void priors(
    Evaluator* evaluator, const Patterns* board, const Bitboard* moves, Ranking* ranking
) noexcept nogil:
    """List the moves, each with its prior."""
    if evaluator.has_network:
        cached_priors(evaluator, board, moves, ranking)
    else:
        heuristic_priors(evaluator.sums.terms, board, moves, ranking)


cdef inline Opinion cached_opinion(Evaluator* evaluator, const Patterns* board) noexcept nogil:
    """Each depth of a search meets many positions of the last again, and so do other orders."""
    cdef PackedOpinion packed
    if not read_score(evaluator.scores, OPINION, board.key.low, &packed.word):
        packed.opinion = network_opinion(&evaluator.inference, board)
        write_score(evaluator.scores, OPINION, board.key.low, packed.word)
    return packed.opinion


cdef inline void cached_priors(
    Evaluator* evaluator, const Patterns* board, const Bitboard* moves, Ranking* ranking
) noexcept nogil:
    """Priors cost a whole pass through the network, unless the last was for this position.

    They depend a little on the last two moves. The cache ignores that.
    """
    cdef uint64_t words[LIST_WORDS]
    cdef uint8_t* gaps = <uint8_t*>words
    cdef short bits[MAX_CELLS]
    cdef int i, top = -(1 << 30), count = list_bits(moves, bits)
    if count > LIST_BYTES:
        network_priors(&evaluator.inference, board, moves, ranking)
        return
    cdef uint64_t hash = board.key.high
    for i in range(board.pos.geometry.words):
        hash = mix(hash + moves.words[i])
    if not read_list(evaluator.priors, hash, words):
        network_priors(&evaluator.inference, board, moves, ranking)
        for i in range(count):
            top = max(top, prior_of(ranking.moves[i]))
        for i in range(count):
            gaps[i] = min((top - prior_of(ranking.moves[i])) // GAP_UNIT, MAX_GAP)
        write_list(evaluator.priors, hash, words)
    ranking.count = count
    for i in range(count):
        ranking.moves[i] = ranked(bits[i], -gaps[i] * GAP_UNIT)
