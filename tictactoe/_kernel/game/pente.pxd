# The rules that Pente adds to five in a row: captures, and where the first stones may go.
from libc.stdint cimport uint8_t
from libc.stdlib cimport abs

from ..base.bitboard cimport MAX_WORDS, Bit, Bitboard, Word, add_all, clear_bits, keep_only, shifted
from ..base.bitboard cimport word_from, word_up_to
from .geometry cimport DIRECTIONS, Geometry
from ..base.platform cimport count_bits
from .position cimport (
    NOBODY,
    Position,
    Side,
    empty_bits,
    lift_stone,
    play,
    put_stone,
    undo,
)

ctypedef uint8_t Rays  # One bit for each of the eight directions from a cell.

cdef enum:
    PENTE_SIDE = 19
    PAIRS_TO_WIN = 5
    RAYS = 8

cdef struct Captures:
    int pairs[2]      # Taken by X, and by O.
    bint tournament   # X's second stone must lie outside the central 5×5.


cdef inline int ray_step(const Geometry* geometry, int ray) noexcept nogil:
    return geometry.steps[ray] if ray < DIRECTIONS else -geometry.steps[ray - DIRECTIONS]


cdef inline bint opening_allows(
    const Position* pos, const Captures* captures, Bit bit
) noexcept nogil:
    cdef int stones = pos.geometry.cells - pos.empties, stride = pos.geometry.stride
    if stones > 2 or captures.pairs[0] or captures.pairs[1]:
        return True
    cdef int distance = max(
        abs(bit // stride - PENTE_SIDE // 2), abs(bit % stride - PENTE_SIDE // 2)
    )
    if stones == 0:
        return distance == 0
    return not (stones == 2 and captures.tournament and distance <= 2)


cdef inline Rays captured_rays(const Position* pos, Side side, Bit bit) noexcept nogil:
    """The directions in which a stone of `side` on `bit` takes a pair."""
    cdef Word own_above = word_from(pos.stones[side].words, MAX_WORDS, bit)
    cdef Word own_below = word_up_to(pos.stones[side].words, bit)
    cdef Word above = word_from(pos.stones[side ^ 1].words, MAX_WORDS, bit)
    cdef Word below = word_up_to(pos.stones[side ^ 1].words, bit)
    cdef int[DIRECTIONS] steps = [1, PENTE_SIDE + 1, PENTE_SIDE + 2, PENTE_SIDE]
    cdef int direction, step
    cdef Rays rays = 0
    for direction in range(DIRECTIONS):
        step = steps[direction]  # Three of the longest just fit in a word.
        rays |= (above >> step & above >> 2 * step & own_above >> 3 * step & 1) << direction
        rays |= (
            (below << step & below << 2 * step & own_below << 3 * step) >> 63
        ) << DIRECTIONS + direction
    return rays


cdef inline Bitboard bracketing_bits(const Position* pos, Side side) noexcept nogil:
    """The bits, empty or not, beside an enemy pair that has a stone of `side` at its other end."""
    cdef Bitboard found, bracket
    cdef int _, ray, step
    clear_bits(&found)
    for ray in range(RAYS):
        step = ray_step(pos.geometry, ray)
        bracket = shifted(&pos.stones[side], step)
        for _ in range(2):
            keep_only(&bracket, &pos.stones[side ^ 1])
            bracket = shifted(&bracket, step)
        add_all(&found, &bracket)
    return found


cdef inline Bitboard capturing_bits(const Position* pos, Side side) noexcept nogil:
    """The empty bits on which `captured_rays` is not 0."""
    cdef Bitboard found = bracketing_bits(pos, side), empty = empty_bits(pos)
    keep_only(&found, &empty)
    return found


cdef inline Rays play_pente(Position* pos, Captures* captures, Bit bit) noexcept nogil:
    """`play`, with captures. Returns what `undo_pente` needs."""
    cdef Side side = pos.side
    cdef Rays rays = captured_rays(pos, side, bit)
    cdef int ray
    play(pos, bit)
    if rays:
        for ray in range(RAYS):
            if rays >> ray & 1:
                lift_stone(pos, side ^ 1, bit + ray_step(pos.geometry, ray))
                lift_stone(pos, side ^ 1, bit + 2 * ray_step(pos.geometry, ray))
        captures.pairs[side] += count_bits(rays)
        if pos.winner == NOBODY and captures.pairs[side] >= PAIRS_TO_WIN:
            pos.winner = side
    return rays


cdef inline void undo_pente(Position* pos, Captures* captures, Bit bit, Rays rays) noexcept nogil:
    cdef int ray
    undo(pos, bit)
    captures.pairs[pos.side] -= count_bits(rays)
    for ray in range(RAYS):
        if rays >> ray & 1:
            put_stone(pos, pos.side ^ 1, bit + ray_step(pos.geometry, ray))
            put_stone(pos, pos.side ^ 1, bit + 2 * ray_step(pos.geometry, ray))
