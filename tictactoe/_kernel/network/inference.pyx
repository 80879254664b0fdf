"""Loads a network, and runs it. inference.pxd has the design."""

cimport cython
from libc.math cimport exp, log1p, lround
from libc.stdint cimport UINT8_MAX
from libc.stdlib cimport abs
from libc.string cimport memcpy

from ..base.bitboard cimport list_bits
from ..base.hashing cimport same_key
from ..base.platform cimport release_pages, reserve_pages
from ..base.scores cimport MAX_ORDINARY, SCORE_UNIT
from ..game.geometry cimport MAX_CELLS
from ..tactics.ranking cimport PRIOR_UNIT, ranked
from .graph cimport build_graph, move_inputs, start_layout
from .lines cimport line_table

from ..base.weights_file import WeightsFormat

cdef enum:
    FILE_VERSION = 5
    MAX_LAYERS = 3
    CURVED_SCORES = 6 * SCORE_UNIT  # Further from 0, softplus(x) rounds to max(x, 0).

cdef uint8_t softplus_curve[CURVED_SCORES + 1]  # softplus(x) - max(x, 0) by |x|, as scores.
cdef const Layers* available[MAX_LAYERS]

# The instruction sets that this processor can run, the fastest first.
INSTRUCTIONS = tuple([available[i].name.decode() for i in range(list_layers(available))])

cdef size_t TABLE_BYTES = <size_t>(<Parameters*>NULL).node
FORMAT = WeightsFormat(
    b"TTT-LINE",  # The first bytes of a network's file.
    <int>FILE_VERSION,
    (<int>WIDTH, <int>ROUNDS, <int>SUMMARY_VECTORS),
    integers=TABLE_BYTES // sizeof(short),
    small_integers=sizeof(Parameters) - TABLE_BYTES,
)


cdef void fill_softplus_curve() noexcept:
    cdef int score
    for score in range(CURVED_SCORES + 1):
        softplus_curve[score] = lround(SCORE_UNIT * log1p(exp(-score / <double>SCORE_UNIT)))


fill_softplus_curve()


@cython.final
cdef class Network:
    """The network in a file of FORMAT. `instructions` is one of INSTRUCTIONS, or else the first."""

    def __cinit__(self, bytes data not None, str instructions=None):
        if instructions is not None and instructions not in INSTRUCTIONS:
            raise ValueError(f"this processor runs {INSTRUCTIONS}, not {instructions!r}")
        cdef bytes numbers = FORMAT.unpack(data)
        self.net.layers = available[<int>INSTRUCTIONS.index(instructions) if instructions else 0]
        cdef void* pages = reserve_pages(sizeof(Parameters))  # So no row straddles a cache line.
        if pages == NULL:
            raise MemoryError
        memcpy(pages, <const char*>numbers, min(<size_t>len(numbers), sizeof(Parameters)))
        arrange(<Parameters*>pages, self.net.layers)
        self.net.weights, self.net.views = <const Parameters*>pages, line_table()

    def __dealloc__(self):
        if self.net.weights != NULL:
            release_pages(<void*>self.net.weights, sizeof(Parameters))


@cython.final
cdef class Weights:
    """A game's networks: one for X's turns, and one for O's."""

    def __cinit__(self, Network for_x not None, Network for_o not None):
        self.for_x, self.for_o = for_x, for_o


cdef Opinion network_opinion(Inference* inference, const Patterns* board) noexcept nogil:
    """The score is the logarithm of the mover's odds, where a draw counts as half a win.

    If a draw has the weight 2, a win e^w and a loss e^l, the odds are (1 + e^w) / (1 + e^l).
    """
    cdef const Loaded* net = inference.nets[board.pos.side]
    cdef int32_t outcomes[OUTCOMES]
    cdef int score
    if not (inference.has_run and same_key(inference.key, board.key)):
        if not inference.has_run:
            start_layout(&inference.layout, board, net.views)
        build_graph(&inference.graph, &inference.layout, board)
        net.layers.evaluate(net.weights, &inference.graph, pass_of(inference), outcomes)
        score = softplus(outcomes[<int>WIN_LOGIT]) - softplus(outcomes[<int>LOSS_LOGIT])
        inference.opinion.score = max(-MAX_ORDINARY, min(score, MAX_ORDINARY))
        inference.opinion.rise = doubt(outcomes[<int>RISE])
        inference.opinion.fall = doubt(outcomes[<int>FALL])
        inference.has_run, inference.key = True, board.key
    return inference.opinion


cdef void network_priors(
    Inference* inference, const Patterns* board, const Bitboard* moves, Ranking* ranking
) noexcept nogil:
    cdef const Loaded* net = inference.nets[board.pos.side]
    cdef short bits[MAX_CELLS]
    cdef MoveInputs inputs[MAX_CELLS]
    cdef int32_t priors[MAX_CELLS]
    cdef int i
    network_opinion(inference, board)
    ranking.count = list_bits(moves, bits)
    for i in range(ranking.count):
        inputs[i] = move_inputs(&inference.layout, board, bits[i])
    net.layers.rate_moves(net.weights, pass_of(inference), inputs, ranking.count, priors)
    for i in range(ranking.count):
        ranking.moves[i] = ranked(bits[i], priors[i] // ((1 << SUM_BITS) // PRIOR_UNIT))


cdef inline Pass* pass_of(Inference* inference) noexcept nogil:
    return <Pass*>(<size_t>&inference.memory // CACHE_LINE * CACHE_LINE)


cdef inline int as_score(int32_t logit) noexcept nogil:
    return (<long long>logit * SCORE_UNIT) >> SUM_BITS


cdef inline uint8_t doubt(int32_t logit) noexcept nogil:
    return max(0, min(as_score(logit) // DOUBT_UNIT, UINT8_MAX))


cdef inline int softplus(int32_t logit) noexcept nogil:
    """log(1 + e^logit), as a score."""
    cdef int score = as_score(logit)
    return max(score, 0) + softplus_curve[min(abs(score), CURVED_SCORES)]
