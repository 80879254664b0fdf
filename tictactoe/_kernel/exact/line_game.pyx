"""Turns a position into live lines."""

cimport cython
from libc.stdlib cimport calloc, free, malloc

from ..base.bitboard cimport Bit, add_bit, clear_bits, has_bit
from ..game.geometry cimport DIRECTIONS, MAX_SIDE, Cell, Geometry, off_centre, on_board, source_cell
from ..base.hashing cimport extended
from ..game.position cimport Position, Side, empty_bits, gaps_in_line, symmetries_of
from ..game.snapshot cimport Snapshot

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
                if gaps_in_line(pos, side, bit, step) <= most_gaps:
                    spans[count] = Span(bit, step)
                    count += 1
                bit += step
    return count


cdef void number_cells(
    Setting* setting, const Position* pos, const Span* spans, short* numbers
) noexcept:
    """`numbers` gets each cell's number, or -1."""
    cdef const Geometry* geometry = pos.geometry
    cdef Bitboard live, empty = empty_bits(pos)
    cdef int i, j
    cdef Cell cell
    cdef Bit bit
    clear_bits(&live)
    for i in range(setting.counts[0] + setting.counts[1] if geometry.cells > 64 else 0):
        for j in range(geometry.k):
            add_bit(&live, spans[i].start + j * spans[i].step)
    for cell in range(geometry.cells):
        bit = geometry.bit_of[cell]
        numbers[cell] = -1
        if geometry.cells <= 64 or (has_bit(&live, bit) and has_bit(&empty, bit)):
            numbers[cell] = setting.width
            setting.cells[setting.width] = cell
            setting.centrality[setting.width] = 2 * MAX_SIDE - 1 - off_centre(geometry, cell)
            if has_bit(&empty, bit):
                add_bit(&setting.empty, setting.width)
            setting.width += 1


cdef void fill_windows(
    Setting* setting, const Geometry* geometry, const Span* spans, const short* numbers
) noexcept:
    cdef int i, j, number
    setting.shape = ((geometry.rows - 1) * MAX_SIDE + geometry.cols - 1) * MAX_SIDE + geometry.k - 1
    setting.exact = geometry.cells <= EXACT_WIDTH
    setting.key = extended(geometry.key, 1)
    if geometry.cells > 64:
        setting.key = extended(setting.key, setting.counts[0] << 16 | setting.counts[1])
    for i in range(setting.counts[0] + setting.counts[1]):
        clear_bits(&setting.windows[i])
        for j in range(geometry.k):
            number = numbers[geometry.cell_of[spans[i].start + j * spans[i].step]]
            if number >= 0:
                add_bit(&setting.windows[i], number)
        # Fresh numbers mean nothing without the lines, so the key covers those.
        for j in range((setting.width + 63) // 64 if geometry.cells > 64 else 0):
            setting.key = extended(setting.key, setting.windows[i].words[j])


cdef void list_images(Setting* setting, const Position* pos, const short* numbers) noexcept:
    cdef int symmetry, number, found = symmetries_of(pos)
    for symmetry in range(8):
        if found >> symmetry & 1:
            for number in range(setting.width):
                setting.images[setting.symmetries][number] = numbers[
                    source_cell(pos.geometry, symmetry, setting.cells[number])
                ]
            setting.symmetries += 1


@cython.final
cdef class Question:
    """Can the side to move (or with `by_mover` false, the other) win, within `deadline` moves?"""

    def __cinit__(self, Snapshot game not None, bint by_mover, deadline=None, bint shared=False):
        cdef Setting* setting = &self.setting
        cdef const Position* pos = &game.pos
        cdef short numbers[MAX_CELLS]
        cdef Side attacker = pos.side ^ (not by_mover)
        cdef int most = 2 * DIRECTIONS * pos.geometry.cells
        setting.mover = ATTACKER if by_mover else DEFENDER
        setting.deadline = NO_DEADLINE
        if deadline is not None:
            setting.deadline = max(0, min(deadline, MAX_CELLS // 2))
        setting.windows = <Bitboard*>malloc(most * (sizeof(Bitboard) + sizeof(Span)))
        if shared:
            setting.busy = <int64_t*>calloc(BUSY_SLOTS, sizeof(int64_t))
        if setting.windows == NULL or (shared and setting.busy == NULL):
            raise MemoryError
        cdef Span* spans = <Span*>(setting.windows + most)
        setting.counts[ATTACKER] = list_spans(pos, attacker, setting.deadline, spans)
        setting.counts[DEFENDER] = list_spans(
            pos, attacker ^ 1, setting.deadline - by_mover, spans + setting.counts[ATTACKER]
        )
        number_cells(setting, pos, spans, numbers)
        fill_windows(setting, pos.geometry, spans, numbers)
        list_images(setting, pos, numbers)

    def __dealloc__(self):
        free(self.setting.windows)
        free(self.setting.busy)

    @property
    def width(self):
        return self.setting.width

    @property
    def lines(self):
        return self.setting.counts[ATTACKER] + self.setting.counts[DEFENDER]
