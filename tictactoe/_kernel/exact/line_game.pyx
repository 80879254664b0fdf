"""Turns a position into live lines."""

cimport cython
from libc.stdlib cimport calloc, free, malloc

from ..base.bitboard cimport Bit, add_bit, clear_bits, has_bit
from ..game.geometry cimport DIRECTIONS, MAX_SIDE, Cell, Geometry, off_centre, on_board
from ..game.rules cimport POSITIONAL_GAME, Rules, require
from ..game.runs cimport window_gaps
from ..game.symmetry cimport source_cell, symmetries_of
from ..base.hashing cimport extended
from ..game.position cimport Position, Side, empty_bits
from ..game.snapshot cimport Snapshot

NEEDS = <int>POSITIONAL_GAME

cdef struct Span:
    short start, step


cdef int list_spans(const Position* pos, Side side, int most_gaps, Span* spans) noexcept:
    cdef const Geometry* geometry = pos.geometry
    cdef int direction, step, count = 0
    cdef Cell cell
    cdef Bit bit
    for direction in range(DIRECTIONS):
        step = geometry.steps[direction]
        for cell in range(geometry.cells):
            bit = geometry.bit_of[cell]
            if on_board(geometry, bit - step):
                continue
            while on_board(geometry, bit):
                if window_gaps(pos, side, bit, step) <= most_gaps:
                    spans[count] = Span(bit, step)
                    count += 1
                bit += step
    return count


cdef void number_cells(
    Hypergraph* graph, const Position* pos, const Span* spans, short* numbers
) noexcept:
    """`numbers` gets each cell's number, or -1."""
    cdef const Geometry* geometry = pos.geometry
    cdef Bitboard live, empty = empty_bits(pos)
    cdef int i, j
    cdef Cell cell
    cdef Bit bit
    clear_bits(&live)
    for i in range(graph.counts[0] + graph.counts[1] if geometry.cells > 64 else 0):
        for j in range(pos.rules.k):
            add_bit(&live, spans[i].start + j * spans[i].step)
    for cell in range(geometry.cells):
        bit = geometry.bit_of[cell]
        numbers[cell] = -1
        if geometry.cells <= 64 or (has_bit(&live, bit) and has_bit(&empty, bit)):
            numbers[cell] = graph.width
            graph.cells[graph.width] = cell
            graph.centrality[graph.width] = 2 * MAX_SIDE - 1 - off_centre(geometry, cell)
            if has_bit(&empty, bit):
                add_bit(&graph.empty, graph.width)
            graph.width += 1


cdef void fill_windows(
    Hypergraph* graph, const Rules* rules, const Span* spans, const short* numbers
) noexcept:
    cdef const Geometry* geometry = rules.geometry
    cdef int i, j, number
    graph.shape = ((geometry.rows - 1) * MAX_SIDE + geometry.cols - 1) * MAX_SIDE + rules.k - 1
    graph.exact = geometry.cells <= EXACT_WIDTH
    graph.key = extended(rules.key, 1)
    if geometry.cells > 64:
        graph.key = extended(graph.key, graph.counts[0] << 16 | graph.counts[1])
    for i in range(graph.counts[0] + graph.counts[1]):
        clear_bits(&graph.windows[i])
        for j in range(rules.k):
            number = numbers[geometry.cell_of[spans[i].start + j * spans[i].step]]
            if number >= 0:
                add_bit(&graph.windows[i], number)
        # Fresh numbers mean nothing without the lines, so the key covers those.
        for j in range((graph.width + 63) // 64 if geometry.cells > 64 else 0):
            graph.key = extended(graph.key, graph.windows[i].words[j])


cdef void list_images(Hypergraph* graph, const Position* pos, const short* numbers) noexcept:
    cdef int symmetry, number, found = symmetries_of(pos)
    for symmetry in range(8):
        if found >> symmetry & 1:
            for number in range(graph.width):
                graph.images[graph.symmetries][number] = numbers[
                    source_cell(pos.geometry, symmetry, graph.cells[number])
                ]
            graph.symmetries += 1


@cython.final
cdef class LineGame:
    """Can the side to move (or with `by_mover` false, the other) win, within `deadline` moves?"""

    def __cinit__(self, Snapshot game not None, bint by_mover, deadline=None, bint shared=False):
        require(game.pos.rules, POSITIONAL_GAME, "the exact search")
        cdef Hypergraph* graph = &self.graph
        cdef const Position* pos = &game.pos
        cdef short numbers[MAX_CELLS]
        cdef Side attacker = pos.side ^ (not by_mover)
        cdef int most = 2 * DIRECTIONS * pos.geometry.cells
        graph.mover = ATTACKER if by_mover else DEFENDER
        graph.deadline = NO_DEADLINE
        if deadline is not None:
            graph.deadline = max(0, min(deadline, MAX_CELLS // 2))
        graph.windows = <Bitboard*>malloc(most * (sizeof(Bitboard) + sizeof(Span)))
        if shared:
            graph.busy = <int64_t*>calloc(BUSY_SLOTS, sizeof(int64_t))
        if graph.windows == NULL or (shared and graph.busy == NULL):
            raise MemoryError
        cdef Span* spans = <Span*>(graph.windows + most)
        graph.counts[ATTACKER] = list_spans(pos, attacker, graph.deadline, spans)
        graph.counts[DEFENDER] = list_spans(
            pos, attacker ^ 1, graph.deadline - by_mover, spans + graph.counts[ATTACKER]
        )
        number_cells(graph, pos, spans, numbers)
        fill_windows(graph, pos.rules, spans, numbers)
        list_images(graph, pos, numbers)

    def __dealloc__(self):
        free(self.graph.windows)
        free(self.graph.busy)

    @property
    def width(self):
        return self.graph.width

    @property
    def lines(self):
        return self.graph.counts[ATTACKER] + self.graph.counts[DEFENDER]
