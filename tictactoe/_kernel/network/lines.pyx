"""Tabulates the lines and the ties. lines.pxd says what they are."""

cimport cython

from ..tactics.shapes cimport can_occur

cdef enum:
    WINDOW = REACH + 1
    HALVES = 1 << 2 * REACH  # The ways to fill the cells on one side.

cdef object building = object()  # Without the GIL, a critical section on this guards the table.
cdef LineView views[HALVES * HALVES]
cdef bint is_built = False


cdef inline int content_at(int track, int place) noexcept:
    return (track >> 2 * place) & 3


cdef int half_line(int track, int stone, int step) noexcept:
    """A binary number with a digit for each open cell, from the centre out, after a leading 1."""
    cdef int content, distance, digits = 1
    for distance in range(1, REACH + 1):
        content = content_at(track, REACH + step * distance)
        if content not in (0, stone):
            break
        digits = 2 * digits + (content == stone)
    return digits - 1


cdef int line_of(int track, int stone) noexcept:
    cdef int before = half_line(track, stone, -1), after = half_line(track, stone, 1)
    cdef int larger = max(before, after)
    return larger * (larger + 1) // 2 + min(before, after)


cdef int window_tie(int track, int stone, int start) noexcept:
    cdef int content, place, tie = 1
    for place in range(start, start + WINDOW):
        content = content_at(track, place)
        if content not in (0, stone):
            return 0
        tie += content == stone
    return tie


cdef void fill_view(LineView* view, int track) noexcept:
    """The track has nine places, and the middle one is empty."""
    cdef int place, own = 0, other = 0
    view.lines[0], view.lines[1] = line_of(track, 1), line_of(track, 2)
    for place in range(REACH):  # The windows through it and the centre start there or before.
        own, other = max(own, window_tie(track, 1, place)), max(other, window_tie(track, 2, place))
        if content_at(track, place) == 0 and (own or other):
            view.ties[place] = own * TIES + other
            view.linked |= 1 << place


cdef const LineView* line_table() noexcept:
    global is_built
    cdef int before, after
    with cython.critical_section(building):
        for after in range(0 if is_built else HALVES):
            for before in range(HALVES):
                if can_occur(before, after, REACH):
                    fill_view(&views[after * HALVES + before], after * HALVES * 4 + before)
        is_built = True
    return views
