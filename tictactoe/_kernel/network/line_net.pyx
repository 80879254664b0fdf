"""Loads a line network, and keeps its views up to date. line_net.pxd says what those are."""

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
    CORNER_SPOT = RADIUS * FIELD_ROW + RADIUS

# Cython needs plain numbers for the sizes of arrays, so line_net.pxd cannot derive its own.
assert FIELD_NUMBERS == ((MAX_SIDE + 2 * RADIUS) * FIELD_ROW + 2 * RADIUS) * WIDTH
assert sizeof((<View*>NULL).summary) == SUMMARY_VECTORS * WIDTH * sizeof(int16_t)
assert FIELD_ROW >= MAX_SIDE + RADIUS

cdef const Layers* available[MAX_LAYERS]

# The instruction sets that this processor can run, the fastest first.
INSTRUCTIONS = tuple([available[i].name.decode() for i in range(list_layers(available))])

cdef int MESSAGE_BYTES = 2 * (PROFILE_ROWS + SHAPE_PAIRS) * WIDTH
FORMAT = WeightsFormat(
    b"TTT-LINE",
    <int>FILE_VERSION,
    (<int>PROFILE_ROWS, <int>RADIUS, <int>WIDTH),
    integers=(sizeof(LineWeights) - MESSAGE_BYTES) // sizeof(int16_t),
    small_integers=MESSAGE_BYTES,
)


@cython.final
cdef class LineNetwork:
    """The network in a file of FORMAT. `instructions` is one of INSTRUCTIONS, or else the first."""

    def __cinit__(self, bytes data not None, str instructions=None):
        if instructions is not None and instructions not in INSTRUCTIONS:
            raise ValueError(f"this processor runs {INSTRUCTIONS}, not {instructions!r}")
        cdef bytes numbers = FORMAT.unpack(data)
        self.net.layers = available[<int>INSTRUCTIONS.index(instructions) if instructions else 0]
        cdef void* pages = reserve_pages(sizeof(LineWeights))  # So no row straddles a cache line.
        if pages == NULL:
            raise MemoryError
        memcpy(pages, <const char*>numbers, min(<size_t>len(numbers), sizeof(LineWeights)))
        self.net.weights = <const LineWeights*>pages

    def __dealloc__(self):
        if self.net.weights != NULL:
            release_pages(<void*>self.net.weights, sizeof(LineWeights))


@cython.final
cdef class Weights:
    """A game's networks: one for X's turns, and one for O's."""

    def __cinit__(self, LineNetwork for_x not None, LineNetwork for_o not None):
        self.for_x, self.for_o = for_x, for_o


cdef int line_score(View* view, const Patterns* board) noexcept nogil:
    cdef const LineWeights* weights = view.net.weights
    catch_up(view, board)
    cdef int log_odds = view.net.layers.judge(weights, view.summary) >> UNIT_BITS
    cdef int score = ((log_odds + weights.last_bias[0]) * SCORE_UNIT) >> UNIT_BITS
    return max(-MAX_ORDINARY, min(score, MAX_ORDINARY))


cdef void rank_line_moves(
    View* view, const Patterns* board, const Bitboard* moves, Ranking* ranking
) noexcept nogil:
    cdef const LineWeights* weights = view.net.weights
    cdef short bits[MAX_CELLS]
    cdef short spots[MAX_CELLS]
    cdef int32_t ratings[MAX_CELLS]
    cdef int i, age, prior, distance
    catch_up(view, board)
    ranking.count = list_bits(moves, bits)
    for i in range(ranking.count):
        spots[i] = view.spots[bits[i]]
    view.net.layers.rate_moves(weights, view.field, view.summary, spots, ranking.count, ratings)
    for i in range(ranking.count):
        prior = (
            (ratings[i] >> UNIT_BITS)
            + weights.prior_by_profile[0][view.inputs[bits[i]].own]
            + weights.prior_by_profile[1][view.inputs[bits[i]].other]
        )
        for age in range(RECENT_MOVES):
            distance = distance_from(board.pos.geometry, recent_move(board, age), bits[i])
            prior += weights.prior_by_distance[age][distance]
        ranking.moves[i] = ranked(bits[i], (prior * PRIOR_UNIT) >> UNIT_BITS)


cdef void catch_up(View* view, const Patterns* board) noexcept nogil:
    """Make the field and the summary those of the board."""
    cdef const LineNet* net = view.net
    cdef bint is_now_active, is_new = view.field == NULL
    cdef uint64_t changed, active
    cdef int word, place, count = 0, words = board.pos.geometry.words
    if is_new:
        start_field(view, board.pos.geometry)
    for word in range(words):
        changed = net.layers.differences(&view.quads[64 * word], &board.quads[64 * word])
        active = view.active.words[word] & ~changed
        while changed:
            place = lowest_bit(changed)
            is_now_active = note_change(view, board, 64 * word + place, &view.changes[count])
            active |= <uint64_t>is_now_active << place
            changed &= changed - 1
            count += 1
        view.active.words[word] = active
    if count or is_new:
        net.layers.apply_changes(net.weights, view.field, view.changes, count)
        net.layers.summarise(
            net.weights, view.field, view.active.words, words, view.spots, view.summary
        )


cdef void start_field(View* view, const Geometry* geometry) noexcept nogil:
    """Make the view that of a board on which every quad is 0, as it is under a stone."""
    cdef const LineWeights* weights = view.net.weights
    cdef int16_t* numbers
    cdef int cell, i, margins
    cdef Bit bit
    view.field = <int16_t*>((<size_t>view.memory + CACHE_LINE - 1) // CACHE_LINE * CACHE_LINE)
    clear_bits(&view.active)
    memset(view.field, 0, FIELD_NUMBERS * sizeof(int16_t))
    memset(view.quads, 0, sizeof(view.quads))
    memset(view.inputs, 0, sizeof(view.inputs))
    for cell in range(geometry.cells):
        bit = geometry.bit_of[cell]
        view.spots[bit] = CORNER_SPOT + row_of(geometry, bit) * FIELD_ROW + col_of(geometry, bit)
        numbers, margins = view.field + view.spots[bit] * WIDTH, margins_of(geometry, bit)
        for i in range(WIDTH):
            numbers[i] = (
                weights.cell_by_margins[margins][i]
                + weights.cell_by_profile[0][0][i]
                + weights.cell_by_profile[1][0][i]
            )


cdef inline bint note_change(
    View* view, const Patterns* board, Bit bit, CellChange* change
) noexcept nogil:
    """Returns whether the cell is active now."""
    cdef uint32_t quads = board.quads[bit]
    cdef Side mover = board.pos.side
    cdef CellInputs inputs = CellInputs(
        profile_row(board.profiles[bit][mover]), profile_row(board.profiles[bit][mover ^ 1]),
        shape_pairs(quads, mover), is_active(quads),
    )
    change.spot, change.before, change.after = view.spots[bit], view.inputs[bit], inputs
    view.quads[bit], view.inputs[bit] = quads, inputs
    return inputs.is_active
