# The rules that terni lapilli adds to three in a row: three stones a side, which then slide.
from libc.stdint cimport uint8_t
from libc.stdlib cimport abs

from ..base.bitboard cimport size_of
from .geometry cimport Cell
from .position cimport NOBODY, Position, lift_stone, owner, play, put_stone, undo

ctypedef int Move  # A cell for a placement; POINTS + POINTS * from + to for a slide.

cdef enum:
    POINTS = 9
    CENTRE = 4
    STONES = 3
    MOVE_NUMBERS = 90
    MOST_MOVES = 18
    CODES = 39366      # 2 * 3 ** 9
    REPETITIONS = 3    # A position's third appearance draws.
    LONGEST_GAME = 8192  # Under 3,400 positions can repeat, and each comes at most twice.

cdef struct TerniRules:
    bint centre_opening
    bint adjacent      # A stone moves only to the next point along a line.


cdef inline bint are_joined(Cell source, Cell target) noexcept nogil:
    return source == CENTRE or target == CENTRE or (
        abs(source // 3 - target // 3) + abs(source % 3 - target % 3) == 1
    )


cdef inline bint is_placing(const Position* pos) noexcept nogil:
    return size_of(&pos.stones[pos.side]) < STONES


cdef inline bint terni_allows(const Position* pos, TerniRules rules, Move move) noexcept nogil:
    cdef Cell source = move // POINTS - 1, target = move % POINTS
    if pos.winner != NOBODY or owner(pos, pos.geometry.bit_of[target]) != NOBODY:
        return False
    if is_placing(pos):
        return source < 0 and (rules.centre_opening or target != CENTRE or pos.empties < POINTS)
    return (
        source >= 0
        and owner(pos, pos.geometry.bit_of[source]) == pos.side
        and (not rules.adjacent or are_joined(source, target))
    )


cdef inline int list_terni_moves(
    const Position* pos, TerniRules rules, uint8_t* out
) noexcept nogil:
    """Only a line of the opponent's can hem three stones in, so an unfinished game has a move."""
    cdef int count = 0
    cdef Cell source, target
    cdef bint placing = is_placing(pos)
    for source in range(-1, 0 if placing else POINTS):
        if placing or (source >= 0 and owner(pos, pos.geometry.bit_of[source]) == pos.side):
            for target in range(POINTS):
                if terni_allows(pos, rules, POINTS * (source + 1) + target):
                    out[count] = POINTS * (source + 1) + target
                    count += 1
    return count


cdef inline void play_terni(Position* pos, Move move) noexcept nogil:
    if move >= POINTS:
        lift_stone(pos, pos.side, pos.geometry.bit_of[move // POINTS - 1])
    play(pos, pos.geometry.bit_of[move % POINTS])


cdef inline void undo_terni(Position* pos, Move move) noexcept nogil:
    undo(pos, pos.geometry.bit_of[move % POINTS])
    if move >= POINTS:
        put_stone(pos, pos.side, pos.geometry.bit_of[move // POINTS - 1])


cdef inline int code_of(const Position* pos) noexcept nogil:
    """The stones and the turn, as a number below CODES."""
    cdef int code = pos.side
    cdef Cell cell
    for cell in range(POINTS):
        code = 3 * code + owner(pos, pos.geometry.bit_of[cell]) + 1
    return code
