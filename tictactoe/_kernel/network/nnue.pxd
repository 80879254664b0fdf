# The efficiently updatable neural network (NNUE), which scores positions and moves in integers.
#
# An empty cell is active if either side has a stone in a window through it. Along each of its four
# lines, an active cell sends a message: a vector that is looked up from its two profiles and its
# shapes on that line, and rectified. The message reaches the cells up to four steps away, weighted
# by a tap for each distance. A cell's vector is the rectified sum of what reaches it, and of
# entries for its own profiles and its margins. So it knows what could be made near it, and on it.
#
#     active cells -+-> sum -----+                +-> second layer -> logarithm of the odds
#                   +-> maximum -+-> first layer -+-------------------^
#                                                 +-> query · a cell's vector -> the move's prior
#
# Nothing depends on the board's size, or changes under a mirror image.
#
# The sums that reach the cells are the accumulator. It is in the mover's terms, so each side has a
# perspective with its own. A perspective remembers the quads that it last saw, and updates only the
# cells that differ, whichever moves have been made or taken back since. The accumulator is padded
# round the board, so that a message needs no test for the edge.
cimport cython
from libc.stdint cimport int16_t, int32_t, uint16_t, uint32_t, uint64_t

from ..base.bitboard cimport MAX_BITS, Bitboard
from ..game.geometry cimport MAX_CELLS
from ..tactics.patterns cimport Patterns
from ..tactics.ranking cimport Ranking


cdef extern from "nnue.h" nogil:
    enum:
        WIDTH "TTT_WIDTH"
        SUMMARY_VECTORS "TTT_SUMMARY_VECTORS"
        RADIUS "TTT_RADIUS"
        ROW_STRIDE "TTT_ROW_STRIDE"
        UNIT_BITS "TTT_UNIT_BITS"

    # Only the fields that are read outside the header, and with no true sizes.
    ctypedef struct NnueWeights "ttt_NnueWeights":
        int16_t cell_by_profile[1][1][1]
        int16_t cell_by_margins[1][1]
        int16_t prior_by_profile[1][1]
        int16_t prior_by_distance[1][1]
        int16_t last_bias[1]

    ctypedef struct CellInputs "ttt_CellInputs":
        uint16_t own, other
        uint32_t pairs
        bint is_active

    ctypedef struct CellChange "ttt_CellChange":
        int index
        CellInputs before, after

    ctypedef struct Layers "ttt_Layers":
        const char* name
        uint64_t (*differences)(const uint32_t*, const uint32_t*) noexcept nogil
        void (*apply_changes)(const NnueWeights*, int16_t*, const CellChange*, int) noexcept nogil
        void (*summarise)(
            const NnueWeights*, const int16_t*, const uint64_t*, int, const short*, int16_t*
        ) noexcept nogil
        int32_t (*judge)(const NnueWeights*, const int16_t*) noexcept nogil
        void (*rate_moves)(
            const NnueWeights*, const int16_t*, const int16_t*, const short*, int, int32_t*
        ) noexcept nogil

    int list_layers "ttt_list_layers"(const Layers** found)

cdef enum:
    CACHE_LINE = 64
    ACCUMULATOR_SIZE = (28 * 24 + 8) * 32  # For the largest board, with RADIUS to spare all round.

cdef struct Network:
    const NnueWeights* weights
    const Layers* layers  # The arithmetic, in the instructions that were chosen.

cdef struct Perspective:
    const Network* net
    int16_t* accumulator         # In `memory`, aligned to a cache line. NULL until first used.
    int16_t summary[64]          # The first layer's output.
    uint32_t quads[MAX_BITS]     # The quads and the inputs that the accumulator was made from.
    CellInputs inputs[MAX_BITS]
    short indices[MAX_BITS]      # By bit: its cell's place in the accumulator.
    Bitboard active
    CellChange changes[MAX_CELLS]
    int16_t memory[ACCUMULATOR_SIZE + CACHE_LINE]


@cython.final
cdef class Nnue:
    cdef Network net


@cython.final
cdef class Weights:
    cdef Nnue for_x
    cdef Nnue for_o


cdef inline void open_perspective(Perspective* perspective, const Network* net) noexcept nogil:
    """Reset it. It then serves one side's turns, on boards of one size."""
    perspective.net, perspective.accumulator = net, NULL


cdef int nnue_score(Perspective* perspective, const Patterns* board) noexcept nogil
cdef void nnue_priors(
    Perspective* perspective, const Patterns* board, const Bitboard* moves, Ranking* ranking
) noexcept nogil
