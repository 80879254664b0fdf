# The rules of the m,n,k game.
from libc.stdint cimport int8_t, int16_t, uint32_t

from ..base.bitboard cimport (
    MAX_BITS,
    Bit,
    Bitboard,
    Word,
    add_bit,
    any_bit,
    clear_bits,
    drop_all,
    flip_bit,
    has_bit,
    list_bits,
    word_from,
    word_up_to,
)
from .geometry cimport DIRECTIONS, MAX_CELLS, Cell, Crossing, Geometry, on_board, source_cell
from ..base.platform cimport lowest_bit

ctypedef int Side  # 0 for X, 1 for O.

cdef enum:
    NOBODY = -1

cdef struct Position:
    const Geometry* geometry  # Shared by all boards of one shape; not owned.
    Bitboard stones[2]        # X's stones, then O's.
    int16_t empties
    int8_t side               # To move.
    int8_t winner             # A side, or NOBODY.


cdef inline void start_position(Position* pos, const Geometry* geometry, Side side) noexcept nogil:
    pos.geometry = geometry
    clear_bits(&pos.stones[0])
    clear_bits(&pos.stones[1])
    pos.empties = geometry.cells
    pos.side = side
    pos.winner = NOBODY


cdef inline bint is_finished(const Position* pos) noexcept nogil:
    return pos.winner != NOBODY or pos.empties == 0


cdef inline Side owner(const Position* pos, Bit bit) noexcept nogil:
    return has_bit(&pos.stones[0], bit) + 2 * has_bit(&pos.stones[1], bit) - 1


cdef inline Bitboard empty_bits(const Position* pos) noexcept nogil:
    cdef Bitboard empty = pos.geometry.board
    drop_all(&empty, &pos.stones[0])
    drop_all(&empty, &pos.stones[1])
    return empty


cdef inline int run_beyond(const Word* stones, int words, Bit bit, int step) noexcept nogil:
    """How many stones follow `bit` without a gap, `step` bits apart."""
    cdef int length = 0
    bit += step
    while 0 <= bit < 64 * words and stones[bit >> 6] >> (bit & 63) & 1:
        length += 1
        bit += step
    return length


cdef inline bint is_in_run(
    const Geometry* geometry, const Word* stones, Bit bit, int step
) noexcept nogil:
    return geometry.k <= (
        run_beyond(stones, geometry.words, bit, step)
        + 1
        + run_beyond(stones, geometry.words, bit, -step)
    )


cdef inline bint word_has_line(const Geometry* geometry, Word stones) noexcept nogil:
    cdef Word across = stones, down = stones, falling = stones, rising = stones
    cdef int _, stride = geometry.stride
    for _ in range(geometry.k - 1):
        across &= across >> 1
        down &= down >> stride
        falling &= falling >> (stride + 1)
        rising &= rising >> (stride - 1)
    return (across | down | falling | rising) != 0


cdef inline Word hopeful_directions(
    const Geometry* geometry, const Word* stones, Bit bit
) noexcept nogil:
    """A bit for each direction that may have a line through `bit`. It has no branch to miss.

    A line of five has two stones on each side of any of its cells, or three on one side. A line
    of four has two on one side.
    """
    cdef Word above = ~word_from(stones, geometry.words, bit), below = ~word_up_to(stones, bit)
    cdef Word ahead, behind, hopeless = 0, long_line = geometry.k > 4
    cdef int direction, step
    # These words mark the gaps, so what is shifted in from beyond them counts as a stone.
    for direction in range(DIRECTIONS):
        step = geometry.steps[direction]
        ahead = (above | above >> step) >> step
        behind = ((below | below << step) << step) >> 63
        hopeless |= (
            (ahead | behind & above >> step >> 2 * step & long_line)
            & (behind | (below << step << 2 * step) >> 63 & long_line)
        ) << direction
    return 15 ^ hopeless * (geometry.k >= 4)


cdef inline bint wins_on(
    const Geometry* geometry, const Word* stones, Bit bit
) noexcept nogil:
    """Whether `stones`, which held no line without `bit`, hold one with it."""
    if geometry.words == 1:
        return word_has_line(geometry, stones[0] | <Word>1 << bit)
    cdef Word directions = hopeful_directions(geometry, stones, bit)
    while directions:
        if is_in_run(geometry, stones, bit, geometry.steps[lowest_bit(directions)]):
            return True
        directions &= directions - 1
    return False


cdef inline bint mark_tracks(uint32_t* tracks, Crossing crossing, int k) noexcept nogil:
    """`wins_on` without a branch, for callers with room for one word for each track."""
    cdef uint32_t runs[DIRECTIONS]
    cdef int _, direction
    for direction in range(DIRECTIONS):
        tracks[crossing.track[direction]] |= <uint32_t>1 << crossing.place[direction]
        runs[direction] = tracks[crossing.track[direction]]
    for _ in range(k - 1):
        for direction in range(DIRECTIONS):
            runs[direction] &= runs[direction] >> 1
    return (runs[0] | runs[1] | runs[2] | runs[3]) != 0


cdef inline void put_stone(Position* pos, Side side, Bit bit) noexcept nogil:
    flip_bit(&pos.stones[side], bit)
    pos.empties -= 1


cdef inline void lift_stone(Position* pos, Side side, Bit bit) noexcept nogil:
    flip_bit(&pos.stones[side], bit)
    pos.empties += 1


cdef inline void play(Position* pos, Bit bit) noexcept nogil:
    """Place the mover's stone and pass the turn. The game must be on, and the cell empty."""
    if wins_on(pos.geometry, pos.stones[pos.side].words, bit):
        pos.winner = pos.side
    put_stone(pos, pos.side, bit)
    pos.side ^= 1


cdef inline void undo(Position* pos, Bit bit) noexcept nogil:
    """Take back the latest `play`, which must have been on `bit`."""
    pos.side ^= 1
    lift_stone(pos, pos.side, bit)
    pos.winner = NOBODY


cdef inline Bitboard bits_in_runs(
    const Position* pos, Side side, const Bitboard* among
) noexcept nogil:
    """The bits of `among` that are, or with a stone on them would be, in a line of `side`."""
    cdef short bits[MAX_CELLS]
    cdef Bitboard found
    cdef int i, direction
    clear_bits(&found)
    for i in range(list_bits(among, bits)):
        for direction in range(DIRECTIONS):
            if is_in_run(
                pos.geometry, pos.stones[side].words, bits[i], pos.geometry.steps[direction]
            ):
                add_bit(&found, bits[i])
    return found


cdef inline bint settle_winner(Position* pos) noexcept nogil:
    """Set the winner after stones were put down. False if the side to move has a line."""
    cdef Bitboard line = bits_in_runs(pos, pos.side ^ 1, &pos.stones[pos.side ^ 1])
    pos.winner = pos.side ^ 1 if any_bit(&line) else NOBODY
    line = bits_in_runs(pos, pos.side, &pos.stones[pos.side])
    return not any_bit(&line)


cdef inline Bitboard winning_bits(const Position* pos, Side side) noexcept nogil:
    cdef Bitboard empty = empty_bits(pos)
    return bits_in_runs(pos, side, &empty)


cdef inline int gaps_in_line(const Position* pos, Side side, Bit start, int step) noexcept nogil:
    """Empty cells among the k from `start` on; MAX_BITS if an enemy or the edge is in the way."""
    cdef int _, gaps = 0
    cdef Bit bit = start
    for _ in range(pos.geometry.k):
        if not on_board(pos.geometry, bit) or has_bit(&pos.stones[side ^ 1], bit):
            return MAX_BITS
        gaps += not has_bit(&pos.stones[side], bit)
        bit += step
    return gaps


cdef inline int turns_left(const Position* pos, Side side) noexcept nogil:
    return (pos.empties + (side == pos.side)) // 2


cdef inline int symmetries_of(const Position* pos) noexcept nogil:
    """Bit i is set if symmetry i > 0 maps the stones onto themselves."""
    cdef const Geometry* geometry = pos.geometry
    cdef int symmetry, found = 0
    cdef Cell cell
    cdef Side side
    for symmetry in range(1, geometry.symmetries):
        for cell in range(geometry.cells):
            side = owner(pos, geometry.bit_of[cell])
            if side != NOBODY and side != owner(
                pos, geometry.bit_of[source_cell(geometry, symmetry, cell)]
            ):
                break
        else:
            found |= 1 << symmetry
    return found
