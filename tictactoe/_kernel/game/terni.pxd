# What terni lapilli adds to three in a row: three stones a side, which then slide along the lines.
#
#     0 - 1 - 2      A placement is numbered as its point.
#     | \ | / |      A slide is numbered 9 + 9 * from + to.
#     3 - 4 - 5
#     | / | \ |      Play can go round in circles, so a position's third appearance is a draw.
#     6 - 7 - 8
from libc.stdint cimport uint8_t
from libc.stdlib cimport abs

from ..base.bitboard cimport size_of
from .geometry cimport Cell
from .position cimport NOBODY, Position, is_blank, owner
from .rules cimport CENTRE_BARRED, SLIDE_ANYWHERE

cdef enum:
    POINTS = 9
    CENTRE = 4
    STONES_EACH = 3
    TERNI_MOVE_NUMBERS = 90
    MAX_TERNI_MOVES = 18     # In one position: three stones, and at most six empty points.
    CODES = 39366            # 2 * 3 ** 9
    REPETITIONS = 3
    LONGEST_GAME = 8192      # Under 3,400 positions can repeat, and each comes at most twice.


cdef inline bint are_joined(Cell source, Cell target) noexcept nogil:
    return source == CENTRE or target == CENTRE or (
        abs(source // 3 - target // 3) + abs(source % 3 - target % 3) == 1
    )


cdef inline bint is_placing(const Position* pos) noexcept nogil:
    return size_of(&pos.stones[pos.side]) < STONES_EACH


cdef inline bint may_place(const Position* pos, Cell target) noexcept nogil:
    return not (target == CENTRE and pos.rules.options & CENTRE_BARRED and is_blank(pos))


cdef inline bint may_slide(const Position* pos, Cell source, Cell target) noexcept nogil:
    return owner(pos, pos.geometry.bit_of[source]) == pos.side and (
        pos.rules.options & SLIDE_ANYWHERE or are_joined(source, target)
    )


cdef inline bint terni_allows(const Position* pos, int move) noexcept nogil:
    """Whether a move may be played, given that its target is empty."""
    if is_placing(pos):
        return move < POINTS and may_place(pos, move)
    return move >= POINTS and may_slide(pos, move // POINTS - 1, move % POINTS)


cdef inline int list_terni_moves(const Position* pos, short* out) noexcept nogil:
    """Write the moves of an unfinished game in ascending order, and return how many there are.

    There is always one: three stones can only be hemmed in by a line of the opponent's.
    """
    cdef short empty[POINTS]
    cdef int i, empties = 0, count = 0
    cdef Cell point
    for point in range(POINTS):
        empty[empties] = point
        empties += owner(pos, pos.geometry.bit_of[point]) == NOBODY
    if is_placing(pos):
        for i in range(empties):
            out[count] = empty[i]
            count += may_place(pos, empty[i])
        return count
    for point in range(POINTS):
        for i in range(empties):
            if may_slide(pos, point, empty[i]):
                out[count] = POINTS * (point + 1) + empty[i]
                count += 1
    return count


cdef inline int code_of(const Position* pos) noexcept nogil:
    """The turn and the stones, as the digits of a number below CODES, on up to POINTS cells."""
    cdef int code = pos.side
    cdef Cell cell
    for cell in range(pos.geometry.cells):
        code = 3 * code + owner(pos, pos.geometry.bit_of[cell]) + 1
    return code


cdef inline int count_visit(Position* pos, uint8_t* visits) noexcept nogil:
    """Count a position that a move has led to, and end the game if that is its third appearance.

    `visits` has a count for each code. Returns the code, whose count a take-back must lower.
    """
    cdef int code = code_of(pos)
    visits[code] += 1
    pos.is_drawn = visits[code] >= REPETITIONS
    return code
