# Renju's forbidden moves, by rules 9.2 and 9.3 of the Renju International Federation.
#
# Unless it makes exactly five, a stone of X's may not make an overline (six or more in a row), two
# fours or two threes. A four becomes exactly five with one more stone, and a straight four does so
# at either end. A three becomes a straight four with one more stone. That stone must not make five,
# and must not be forbidden itself, so the definition is recursive.
#
# X's stones are the crosses and O's the noughts. Those sets need only have the board's words.
from ..base.bitboard cimport Bit, Bitboard, Word, word_from, word_up_to
from .geometry cimport DIRECTIONS, Geometry, on_board
from .position cimport Position

cdef enum:
    RENJU_K = 5
    RESTRICTED = 0  # The side that has forbidden moves: X.

cdef enum Violation:
    # Why a move is forbidden.
    NO_VIOLATION
    OVERLINE
    TWO_FOURS
    TWO_THREES
    MAKES_FIVE  # It wins, whatever else it makes.


# What a stone of X's on an empty cell would be. This is the rule.
cdef Violation violation_among(
    const Geometry* geometry, const Word* crosses, const Word* noughts, Bit bit
) noexcept nogil

# The empty cells that X may not take.
cdef Bitboard forbidden_among(
    const Geometry* geometry, const Word* crosses, const Word* noughts
) noexcept nogil

# Whether X has no legal move. With X to move, that draws the game.
cdef bint is_stalemate(
    const Geometry* geometry, const Word* crosses, const Word* noughts
) noexcept nogil

# True only if X will still have a legal move after `moves_of_x` more stones, and one of O's.
cdef bint is_far_from_stalemate(const Position* pos, int moves_of_x) noexcept nogil

# Add an empty cell, and every other on which a stone could change whether X may take it.
cdef void add_deciding_cells(Bitboard* bits, const Position* pos, Bit bit) noexcept nogil


cdef inline Bitboard forbidden_bits(const Position* pos) noexcept nogil:
    return forbidden_among(pos.geometry, pos.stones[0].words, pos.stones[1].words)


cdef inline bint is_forbidden(const Position* pos, Bit bit) noexcept nogil:
    """Whether X may not take an empty cell."""
    return is_forbidden_among(pos.geometry, pos.stones[0].words, pos.stones[1].words, bit)


cdef inline bint is_forbidden_among(
    const Geometry* geometry, const Word* crosses, const Word* noughts, Bit bit
) noexcept nogil:
    return is_crowded(geometry, crosses, bit) and is_violation(
        violation_among(geometry, crosses, noughts, bit)
    )


cdef inline bint is_violation(Violation verdict) noexcept nogil:
    return verdict != NO_VIOLATION and verdict != MAKES_FIVE


# A filter. A cell that it does not let through is taken to be legal, so it must never undercount.


cdef inline int stones_near(
    const Geometry* geometry, const Word* stones, Bit bit, int step
) noexcept nogil:
    """An upper bound on the stones within three steps of a cell, both ways along one track.

    A three, a four or a longer run through the cell needs two such stones. Steps that wrap round
    the edge may overcount, which only makes `is_crowded` let more cells through.
    """
    cdef Word ahead = word_from(stones, geometry.words, bit), behind = word_up_to(stones, bit)
    cdef int _, count = 0
    for _ in range(3):
        ahead, behind = ahead >> step, behind << step
        count += (ahead & 1) + (behind >> 63)
    if 3 * step > 63:  # On a diagonal of the widest board, the third is beyond those words.
        count += has_stone(geometry, stones, bit + 3 * step)
        count += has_stone(geometry, stones, bit - 3 * step)
    return count


cdef inline bint has_stone(const Geometry* geometry, const Word* stones, Bit bit) noexcept nogil:
    return on_board(geometry, bit) and (stones[bit >> 6] >> (bit & 63)) & 1


cdef inline bint is_crowded(const Geometry* geometry, const Word* crosses, Bit bit) noexcept nogil:
    """Every forbidden cell has two stones near it on each of two tracks, or three on one."""
    cdef int direction, near, weight = 0
    for direction in range(DIRECTIONS):
        near = stones_near(geometry, crosses, bit, geometry.steps[direction])
        weight += (near >= 2) + (near >= 3)
    return weight >= 2
