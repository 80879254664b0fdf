"""Loads a network, and keeps its accumulators up to date. nnue.pxd has the design."""

cimport cython
from libc.string cimport memcpy, memset

from ..base.bitboard cimport Bit, clear_bits, list_bits
from ..base.platform cimport lowest_bit, release_pages, reserve_pages
from ..base.scores cimport MAX_ORDINARY, SCORE_UNIT
from ..game.geometry cimport MAX_SIDE, Geometry
from ..game.position cimport Side
from ..tactics.patterns cimport RECENT_MOVES, recent_move
from ..tactics.ranking cimport PRIOR_UNIT, ranked
from .inputs cimport (
    PROFILE_ROWS,
    SHAPE_PAIRS,
    col_of,
    distance_from,
    is_active,
    margins_of,
    profile_row,
    row_of,
    shape_pairs,
)

from ..base.weights_file import WeightsFormat

cdef enum:
    FILE_VERSION = 2
    MAX_LAYERS = 3
    CORNER_INDEX = RADIUS * ROW_STRIDE + RADIUS

# Cython needs plain numbers for the sizes of arrays, so nnue.pxd cannot derive its own.
assert ACCUMULATOR_SIZE == ((MAX_SIDE + 2 * RADIUS) * ROW_STRIDE + 2 * RADIUS) * WIDTH
assert sizeof((<Perspective*>NULL).summary) == SUMMARY_VECTORS * WIDTH * sizeof(int16_t)
assert ROW_STRIDE >= MAX_SIDE + RADIUS

cdef const Layers* available[MAX_LAYERS]

# The instruction sets that this processor can run, the fastest first.
INSTRUCTIONS = tuple([available[i].name.decode() for i in range(list_layers(available))])

cdef int MESSAGE_BYTES = 2 * (PROFILE_ROWS + SHAPE_PAIRS) * WIDTH
FORMAT = WeightsFormat(
    b"TTT-LINE",
    <int>FILE_VERSION,
    (<int>PROFILE_ROWS, <int>RADIUS, <int>WIDTH),
    integers=(sizeof(NnueWeights) - MESSAGE_BYTES) // sizeof(int16_t),
    small_integers=MESSAGE_BYTES,
)


@cython.final
cdef class Nnue:
    """The network in a file of FORMAT. `instructions` is one of INSTRUCTIONS, or else the first."""

    def __cinit__(self, bytes data not None, str instructions=None):
        if instructions is not None and instructions not in INSTRUCTIONS:
            raise ValueError(f"this processor runs {INSTRUCTIONS}, not {instructions!r}")
        cdef bytes numbers = FORMAT.unpack(data)
        self.net.layers = available[<int>INSTRUCTIONS.index(instructions) if instructions else 0]
        cdef void* pages = reserve_pages(sizeof(NnueWeights))  # So no row straddles a cache line.
        if pages == NULL:
            raise MemoryError
        memcpy(pages, <const char*>numbers, min(<size_t>len(numbers), sizeof(NnueWeights)))
        self.net.weights = <const NnueWeights*>pages

    def __dealloc__(self):
        if self.net.weights != NULL:
            release_pages(<void*>self.net.weights, sizeof(NnueWeights))


@cython.final
cdef class Weights:
    """A game's networks: one for X's turns, and one for O's."""

    def __cinit__(self, Nnue for_x not None, Nnue for_o not None):
        self.for_x, self.for_o = for_x, for_o


cdef int nnue_score(Perspective* perspective, const Patterns* board) noexcept nogil:
    cdef const NnueWeights* weights = perspective.net.weights
    catch_up(perspective, board)
    cdef int log_odds = perspective.net.layers.judge(weights, perspective.summary) >> UNIT_BITS
    cdef int score = ((log_odds + weights.last_bias[0]) * SCORE_UNIT) >> UNIT_BITS
    return max(-MAX_ORDINARY, min(score, MAX_ORDINARY))


cdef void nnue_priors(
    Perspective* perspective, const Patterns* board, const Bitboard* moves, Ranking* ranking
) noexcept nogil:
    cdef const NnueWeights* weights = perspective.net.weights
    cdef short bits[MAX_CELLS]
    cdef short indices[MAX_CELLS]
    cdef int32_t ratings[MAX_CELLS]
    cdef int i, age, prior, distance
    catch_up(perspective, board)
    ranking.count = list_bits(moves, bits)
    for i in range(ranking.count):
        indices[i] = perspective.indices[bits[i]]
    perspective.net.layers.rate_moves(
        weights, perspective.accumulator, perspective.summary, indices, ranking.count, ratings
    )
    for i in range(ranking.count):
        prior = (
            (ratings[i] >> UNIT_BITS)
            + weights.prior_by_profile[0][perspective.inputs[bits[i]].own]
            + weights.prior_by_profile[1][perspective.inputs[bits[i]].other]
        )
        for age in range(RECENT_MOVES):
            distance = distance_from(board.pos.geometry, recent_move(board, age), bits[i])
            prior += weights.prior_by_distance[age][distance]
        ranking.moves[i] = ranked(bits[i], (prior * PRIOR_UNIT) >> UNIT_BITS)


cdef void catch_up(Perspective* perspective, const Patterns* board) noexcept nogil:
    """Make the accumulator and the summary those of the board."""
    cdef const Network* net = perspective.net
    cdef bint is_now_active, is_new = perspective.accumulator == NULL
    cdef uint64_t changed, active
    cdef int word, place, count = 0, words = board.pos.geometry.words
    if is_new:
        start_accumulator(perspective, board.pos.geometry)
    for word in range(words):
        changed = net.layers.differences(&perspective.quads[64 * word], &board.quads[64 * word])
        active = perspective.active.words[word] & ~changed
        while changed:
            place = lowest_bit(changed)
            is_now_active = record_change(
                perspective, board, 64 * word + place, &perspective.changes[count]
            )
            active |= <uint64_t>is_now_active << place
            changed &= changed - 1
            count += 1
        perspective.active.words[word] = active
    if count or is_new:
        net.layers.apply_changes(net.weights, perspective.accumulator, perspective.changes, count)
        net.layers.summarise(
            net.weights, perspective.accumulator, perspective.active.words, words,
            perspective.indices, perspective.summary,
        )


cdef void start_accumulator(Perspective* perspective, const Geometry* geometry) noexcept nogil:
    """Make the perspective that of a board on which every quad is 0, as it is under a stone."""
    cdef const NnueWeights* weights = perspective.net.weights
    cdef int16_t* numbers
    cdef int cell, i, index, margins
    cdef Bit bit
    cdef size_t address = <size_t>perspective.memory
    perspective.accumulator = <int16_t*>((address + CACHE_LINE - 1) // CACHE_LINE * CACHE_LINE)
    clear_bits(&perspective.active)
    memset(perspective.accumulator, 0, ACCUMULATOR_SIZE * sizeof(int16_t))
    memset(perspective.quads, 0, sizeof(perspective.quads))
    memset(perspective.inputs, 0, sizeof(perspective.inputs))
    for cell in range(geometry.cells):
        bit = geometry.bit_of[cell]
        index = CORNER_INDEX + row_of(geometry, bit) * ROW_STRIDE + col_of(geometry, bit)
        perspective.indices[bit] = index
        numbers, margins = perspective.accumulator + index * WIDTH, margins_of(geometry, bit)
        for i in range(WIDTH):
            numbers[i] = (
                weights.cell_by_margins[margins][i]
                + weights.cell_by_profile[0][0][i]
                + weights.cell_by_profile[1][0][i]
            )


cdef inline bint record_change(
    Perspective* perspective, const Patterns* board, Bit bit, CellChange* change
) noexcept nogil:
    """Returns whether the cell is active now."""
    cdef uint32_t quads = board.quads[bit]
    cdef Side mover = board.pos.side
    cdef CellInputs inputs = CellInputs(
        profile_row(board.profiles[bit][mover]), profile_row(board.profiles[bit][mover ^ 1]),
        shape_pairs(quads, mover), is_active(quads),
    )
    change.index = perspective.indices[bit]
    change.before, change.after = perspective.inputs[bit], inputs
    perspective.quads[bit], perspective.inputs[bit] = quads, inputs
    return inputs.is_active
