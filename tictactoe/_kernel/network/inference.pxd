# The neural network, which scores positions and moves in integers.
#
# It is a graph network. The nodes are the empty cells where something could be made, and two are
# linked if they could be part of one five; see graph.pxd. A node starts from its profiles and the
# exact patterns on its lines. In each of three rounds it sends a message along its links, which
# weight it by their kind, and gets a new vector from what reaches it and from the whole board's
# context. So it learns what a stone on it would lead to, a few threats ahead. A node's kind says
# whether each side would make a four there, a three or less, and each kind has layers of its own.
#
#     all cells' profiles -> sum --------+                +-> hidden -+-> the outcomes
#                                        +-> the summary -+-----------+
#     nodes -> round -> sum and maximum -+                +-> queries · a move's vectors -> prior
#                ^--------'
#
# The outcomes are the logits of a win and a loss against a draw, and the network's doubt: how far a
# search may move its score. Nothing depends on the board's size. Nothing changes under a mirror
# image either, unless a sum saturates, since then the order of its terms counts.
# After one round a move has changed most nodes, so every pass starts afresh.
cimport cython
from libc.stdint cimport int16_t, int32_t, uint8_t

from ..base.bitboard cimport Bitboard
from ..base.hashing cimport Key
from ..tactics.patterns cimport Patterns
from ..tactics.ranking cimport Ranking
from .graph cimport Graph, Layout, MoveInputs
from .lines cimport LineView


cdef extern from "inference.h" nogil:
    enum:
        WIDTH "TTT_WIDTH"
        ROUNDS "TTT_ROUNDS"
        SUMMARY_VECTORS "TTT_SUMMARY_VECTORS"
        SUM_BITS "TTT_SUM_BITS"
        WIN_LOGIT "TTT_WIN"
        LOSS_LOGIT "TTT_LOSS"
        RISE "TTT_RISE"
        FALL "TTT_FALL"
        OUTCOMES "TTT_OUTCOMES"

    ctypedef struct Parameters "ttt_Parameters":
        char node[1]  # The first of the matrices.

    ctypedef struct Pass "ttt_Pass":
        pass

    ctypedef struct Layers "ttt_Layers":
        const char* name
        void (*evaluate)(const Parameters*, const Graph*, Pass*, int32_t*) noexcept nogil
        void (*rate_moves)(
            const Parameters*, const Pass*, const MoveInputs*, int, int32_t*
        ) noexcept nogil

    void arrange "ttt_arrange"(Parameters* weights, const Layers* layers)
    int list_layers "ttt_list_layers"(const Layers** found)

cdef enum:
    CACHE_LINE = 64
    DOUBT_UNIT = 4  # In points of score.

cdef struct Opinion:
    # A search ends more than `rise` above the score one time in ten, and as often `fall` below.
    int16_t score
    uint8_t rise, fall  # In DOUBT_UNITs.

cdef struct Loaded:
    const Parameters* weights
    const Layers* layers  # The arithmetic, in the instructions that were chosen.
    const LineView* views

cdef struct Inference:
    # One thread's last pass through a network.
    const Loaded* nets[2]  # By the side to move.
    bint has_run
    Key key                 # Of that pass's position.
    Opinion opinion
    Layout layout
    Graph graph
    uint8_t padding[CACHE_LINE]  # The pass starts in here, at the start of a cache line.
    Pass memory


@cython.final
cdef class Network:
    cdef Loaded net


@cython.final
cdef class Weights:
    cdef Network for_x
    cdef Network for_o


cdef inline void start_inference(Inference* inference, Weights weights) noexcept:
    inference.nets[0], inference.nets[1] = &weights.for_x.net, &weights.for_o.net
    inference.has_run = False


cdef Opinion network_opinion(Inference* inference, const Patterns* board) noexcept nogil
cdef void network_priors(
    Inference* inference, const Patterns* board, const Bitboard* moves, Ranking* ranking
) noexcept nogil
