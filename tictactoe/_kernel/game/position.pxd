# The state of a game, without its history. `moves` changes it by the rules.
from libc.stdint cimport int16_t, int8_t, uint8_t

from ..base.bitboard cimport (
    Bit,
    Bitboard,
    clear_bits,
    drop_all,
    flip_bit,
    has_bit,
    is_subset,
    overlap,
    same_bits,
    size_of,
)
from ..base.platform cimport invariant
from .geometry cimport Geometry
from .rules cimport Rules

ctypedef int Side  # 0 for X, 1 for O.

cdef enum:
    NOBODY = -1

cdef struct Position:
    const Rules* rules        # Not owned.
    const Geometry* geometry  # That of the rules, kept here because hot loops read it.
    Bitboard stones[2]        # By side.
    int16_t empties           # The number of empty cells.
    int8_t side               # To move.
    int8_t winner             # A side, or NOBODY.
    uint8_t pairs[2]          # By side: how many pairs it has captured.
    int8_t is_drawn           # With cells still empty: by repetition, or by renju's stalemate.


cdef inline void start_position(Position* pos, const Rules* rules, Side side) noexcept nogil:
    pos.rules, pos.geometry = rules, rules.geometry
    clear_bits(&pos.stones[0])
    clear_bits(&pos.stones[1])
    pos.empties = rules.geometry.cells
    pos.side = side
    pos.winner = NOBODY
    pos.pairs[0] = pos.pairs[1] = 0
    pos.is_drawn = False


cdef inline bint is_finished(const Position* pos) noexcept nogil:
    return pos.winner != NOBODY or pos.empties == 0 or pos.is_drawn


cdef inline bint is_blank(const Position* pos) noexcept nogil:
    return pos.empties == pos.geometry.cells


cdef inline Side owner(const Position* pos, Bit bit) noexcept nogil:
    """The side with a stone on `bit`, or NOBODY."""
    return has_bit(&pos.stones[0], bit) + 2 * has_bit(&pos.stones[1], bit) - 1


cdef inline Bitboard empty_bits(const Position* pos) noexcept nogil:
    cdef Bitboard empty = pos.geometry.board
    drop_all(&empty, &pos.stones[0])
    drop_all(&empty, &pos.stones[1])
    return empty


cdef inline void put_stone(Position* pos, Side side, Bit bit) noexcept nogil:
    invariant(owner(pos, bit) == NOBODY, "a stone goes on an empty cell")
    flip_bit(&pos.stones[side], bit)
    pos.empties -= 1


cdef inline void lift_stone(Position* pos, Side side, Bit bit) noexcept nogil:
    invariant(owner(pos, bit) == side, "a stone that is lifted is there")
    flip_bit(&pos.stones[side], bit)
    pos.empties += 1


cdef inline bint same_position(const Position* pos, const Position* other) noexcept nogil:
    return (
        pos.rules == other.rules
        and pos.side == other.side
        and same_bits(&pos.stones[0], &other.stones[0])
        and same_bits(&pos.stones[1], &other.stones[1])
        and pos.pairs[0] == other.pairs[0]
        and pos.pairs[1] == other.pairs[1]
        and pos.is_drawn == other.is_drawn
    )


cdef inline bint position_is_ok(const Position* pos) noexcept nogil:
    """For debug builds: whether the fields agree with each other."""
    cdef const Geometry* geometry = pos.geometry
    return (
        geometry == pos.rules.geometry
        and is_subset(&pos.stones[0], &geometry.board)
        and is_subset(&pos.stones[1], &geometry.board)
        and not overlap(&pos.stones[0], &pos.stones[1])
        and pos.empties == geometry.cells - size_of(&pos.stones[0]) - size_of(&pos.stones[1])
        and pos.side in (0, 1)
        and pos.winner in (NOBODY, pos.side ^ 1)
    )
