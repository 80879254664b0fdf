# What Pente adds to five in a row: captures, and where the first stones may go.
#
# A stone captures along a ray, one of the eight directions from its cell, if the next two cells
# hold enemy stones and the third holds one of its own:
#
#     * O O X    becomes    X . . X
from libc.stdint cimport uint8_t
from libc.stdlib cimport abs

from ..base.bitboard cimport (
    MAX_WORDS,
    NO_BIT,
    Bit,
    Bitboard,
    Word,
    add_all,
    add_bit,
    clear_bits,
    keep_only,
    shifted,
    take_bit,
    word_from,
    word_up_to,
)
from ..base.platform cimport count_bits, lowest_bit
from .geometry cimport DIRECTIONS, Geometry
from .position cimport Position, Side, empty_bits, lift_stone, put_stone
from .rules cimport OPENING_STONES, TOURNAMENT

ctypedef uint8_t Rays  # A bit for each ray: the four directions, and then their opposites.

cdef enum:
    PENTE_SIZE = 19
    PENTE_K = 5
    PAIRS_TO_WIN = 5
    RAYS = 8
    MAX_CAPTURED = 2 * RAYS  # Stones, by one move.


cdef inline int ray_step(const Geometry* geometry, int ray) noexcept nogil:
    return geometry.steps[ray] if ray < DIRECTIONS else -geometry.steps[ray - DIRECTIONS]


cdef inline bint in_opening(const Position* pos) noexcept nogil:
    return pos.geometry.cells - pos.empties < OPENING_STONES and not (pos.pairs[0] or pos.pairs[1])


cdef inline bint pente_allows(const Position* pos, Bit bit) noexcept nogil:
    """Whether an empty cell may be played. Only X's first two stones are restricted."""
    if not in_opening(pos):
        return True
    cdef int stones = pos.geometry.cells - pos.empties, stride = PENTE_SIZE + 1
    cdef int from_centre = max(
        abs(bit // stride - PENTE_SIZE // 2), abs(bit % stride - PENTE_SIZE // 2)
    )
    if stones == 0:
        return from_centre == 0
    return not (stones == 2 and pos.rules.options & TOURNAMENT and from_centre <= 2)


cdef inline Rays captured_rays(const Position* pos, Side side, Bit bit) noexcept nogil:
    """The rays along which a stone of `side` on `bit` takes a pair."""
    cdef Word own_ahead = word_from(pos.stones[side].words, MAX_WORDS, bit)
    cdef Word own_behind = word_up_to(pos.stones[side].words, bit)
    cdef Word ahead = word_from(pos.stones[side ^ 1].words, MAX_WORDS, bit)
    cdef Word behind = word_up_to(pos.stones[side ^ 1].words, bit)
    # Constants let the compiler unroll the loop. Three of the longest step just fit in a word.
    cdef int[DIRECTIONS] steps = [1, PENTE_SIZE + 1, PENTE_SIZE + 2, PENTE_SIZE]
    cdef int direction, step
    cdef Word forwards, backwards
    cdef Rays rays = 0
    for direction in range(DIRECTIONS):
        step = steps[direction]
        forwards = (ahead >> step) & (ahead >> 2 * step) & (own_ahead >> 3 * step) & 1
        backwards = ((behind << step) & (behind << 2 * step) & (own_behind << 3 * step)) >> 63
        rays |= (forwards << direction) | (backwards << (DIRECTIONS + direction))
    return rays


cdef inline int list_captured(
    const Geometry* geometry, Bit bit, Rays rays, short* out
) noexcept nogil:
    """Write the bits of the pairs that lie along `rays` from `bit`, and return how many."""
    cdef int step, count = 0
    while rays:
        step = ray_step(geometry, lowest_bit(rays))
        out[count], out[count + 1] = bit + step, bit + 2 * step
        count += 2
        rays &= rays - 1
    return count


cdef inline void take_pairs(Position* pos, Side side, Bit bit, Rays rays) noexcept nogil:
    cdef short captured[MAX_CAPTURED]
    cdef int i
    pos.pairs[side] += count_bits(rays)
    for i in range(list_captured(pos.geometry, bit, rays, captured)):
        lift_stone(pos, side ^ 1, captured[i])


cdef inline void return_pairs(Position* pos, Side side, Bit bit, Rays rays) noexcept nogil:
    cdef short captured[MAX_CAPTURED]
    cdef int i
    pos.pairs[side] -= count_bits(rays)
    for i in range(list_captured(pos.geometry, bit, rays, captured)):
        put_stone(pos, side ^ 1, captured[i])


cdef inline void add_pair_ends(
    Bitboard* found, const Bitboard* victims, const Bitboard* far_ends, int step
) noexcept nogil:
    """`pair_ends` along one direction, both ways, and with no regard to which cells are empty."""
    cdef Bitboard ends, pairs = shifted(victims, step)
    keep_only(&pairs, victims)  # The first stone of each pair.
    ends = shifted(far_ends, 2 * step)
    keep_only(&ends, &pairs)
    ends = shifted(&ends, step)
    add_all(found, &ends)
    ends = shifted(far_ends, -step)
    keep_only(&ends, &pairs)
    ends = shifted(&ends, -2 * step)
    add_all(found, &ends)


cdef inline Bitboard pair_ends(
    const Position* pos, Side victim, const Bitboard* far_ends
) noexcept nogil:
    """The empty cells at one end of a pair of the victim's whose other end is in `far_ends`."""
    cdef Bitboard found, empty = empty_bits(pos)
    cdef int[DIRECTIONS] steps = [1, PENTE_SIZE + 1, PENTE_SIZE + 2, PENTE_SIZE]
    cdef int direction
    clear_bits(&found)
    for direction in range(DIRECTIONS):
        add_pair_ends(&found, &pos.stones[victim], far_ends, steps[direction])
    keep_only(&found, &empty)
    return found


cdef inline Bitboard capturing_bits(const Position* pos, Side side) noexcept nogil:
    """The empty cells on which `side` would capture."""
    return pair_ends(pos, side ^ 1, &pos.stones[side])


cdef inline Bitboard capture_threats(const Position* pos, Side side) noexcept nogil:
    """The empty cells on which `side` would threaten to capture."""
    cdef Bitboard empty = empty_bits(pos)
    return pair_ends(pos, side ^ 1, &empty)


cdef inline void add_capture_wins(Bitboard* bits, const Position* pos, Side side) noexcept nogil:
    """Add the cells on which `side` would capture its fifth pair."""
    cdef Bitboard capturing = capturing_bits(pos, side)
    cdef Bit bit = take_bit(&capturing)
    while bit != NO_BIT:
        if pos.pairs[side] + count_bits(captured_rays(pos, side, bit)) >= PAIRS_TO_WIN:
            add_bit(bits, bit)
        bit = take_bit(&capturing)
