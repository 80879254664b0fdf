# A position that keeps, move by move, the profile of every empty cell for both sides.
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from ..base.bitboard cimport (
    MAX_BITS,
    Bit,
    Bitboard,
    add_all,
    add_bit,
    clear_bits,
    flip_bit,
    keep_only,
    shifted,
    take_bit,
)
from ..game.geometry cimport DIRECTIONS, MAX_CELLS, MAX_TRACKS, Crossing, Geometry
from ..base.hashing cimport Key, extended, toggle_key
from ..base.platform cimport lowest_bit
from ..game.position cimport NOBODY, Position, Side, empty_bits, lift_stone, owner, put_stone
from .shapes cimport (
    FIVE,
    FOUR,
    MAKES_FOUR,
    MAKES_TWO_FOURS,
    MAKES_TWO_THREES,
    REACH,
    THREATS,
    WALL,
    Profile,
    Quad,
    profile_table,
    shape_table,
    shapes_at,
    table_index,
)

cdef enum:
    # A stone changes its own cell and at most 19 on each track.
    MAX_CHANGES = (MAX_CELLS + 1) * (1 + 4 * 19)
    TALLY_BITS = 10

cdef struct Change:
    int bit
    uint32_t old_quads
    Profile old[2]
    Profile new[2]

cdef struct Patterns:
    Position pos                     # Its winner is not kept: searches see a win a move ahead.
    Key key                          # Of the shape, the stones and the turn.
    const uint8_t* shape_table       # NULL for k > 5.
    const Profile* profile_table
    uint64_t tracks[MAX_TRACKS]
    uint32_t quads[MAX_BITS]         # X's quad | O's << 16; 0 for a taken cell.
    Profile profiles[MAX_BITS][2]
    Bitboard by_threat[2][THREATS]   # Not meaningful for NO_THREAT.
    uint64_t tallies[2]              # How many cells have each threat from MAKES_TWO_THREES up.
    uint64_t tally_units[THREATS]
    int changed                      # The length of the log.
    Change log[MAX_CHANGES]


cdef inline uint64_t set_profile(
    Patterns* board, Side side, Bit bit, Profile old, Profile new
) noexcept nogil:
    """Returns what to add to the side's tally."""
    board.profiles[bit][side] = new
    flip_bit(&board.by_threat[side][old & 15], bit)
    flip_bit(&board.by_threat[side][new & 15], bit)
    return board.tally_units[new & 15] - board.tally_units[old & 15]


cdef inline Change* log_quads(
    Patterns* board, Change* change, Bit bit, uint32_t quads
) noexcept nogil:
    """Set a cell's quads. The log grows only if they changed, and without a branch."""
    cdef uint32_t old = board.quads[bit]
    change.bit = bit
    change.old_quads = old
    board.quads[bit] = quads
    return change + (old != quads)


cdef inline void apply_log(Patterns* board, Change* end) noexcept nogil:
    cdef Change* change = &board.log[board.changed]
    cdef uint64_t[2] tallies = [board.tallies[0], board.tallies[1]]
    cdef Profile old, new
    cdef Side side
    board.changed = end - board.log
    while change != end:
        for side in range(2):
            old = change.old[side] = board.profiles[change.bit][side]
            new = board.profile_table[<Quad>(board.quads[change.bit] >> 16 * side)]
            change.new[side] = new
            tallies[side] += set_profile(board, side, change.bit, old, new)
        change += 1
    board.tallies[0], board.tallies[1] = tallies[0], tallies[1]


cdef inline int shapes_on(const Patterns* board, uint64_t track, int place) noexcept nogil:
    if board.shape_table != NULL:
        return board.shape_table[table_index(track, place)]
    return shapes_at(track, place, board.pos.rules.k)


cdef inline Change* log_shapes(
    Patterns* board, Change* change, Bit bit, int direction, uint64_t track, int place
) noexcept nogil:
    cdef uint32_t shapes = shapes_on(board, track, place), nibbles = 0xF000FU << 4 * direction
    shapes = (shapes | shapes << 12) << 4 * direction
    return log_quads(board, change, bit, board.quads[bit] & ~nibbles | shapes & nibbles)


cdef inline uint64_t empties_near(uint64_t track, int place, int k) noexcept nogil:
    """Bit 2p for each empty place p of a track that shares a window with `place`."""
    cdef int first = max(place - k + 1, 0), last = min(place + k - 1, 23)
    cdef uint64_t empty = ~(track | track >> 1) >> 2 * REACH & 0x5555555555555555ULL
    return empty & ((<uint64_t>2 << 2 * last) - (<uint64_t>1 << 2 * first))


cdef inline void toggle_stone(Patterns* board, Side side, Bit bit) noexcept nogil:
    cdef Crossing crossing = board.pos.geometry.crossings[bit]
    cdef int direction
    toggle_key(&board.key, &board.pos.geometry.stone_keys[side][bit])
    for direction in range(DIRECTIONS):
        board.tracks[crossing.track[direction]] ^= (
            <uint64_t>(side + 1) << 2 * (crossing.place[direction] + REACH)
        )


cdef inline void refresh_around(Patterns* board, Change* change, Bit bit) noexcept nogil:
    cdef const Geometry* geometry = board.pos.geometry
    cdef Crossing crossing = geometry.crossings[bit]
    cdef uint64_t track, empty
    cdef int direction, place, step
    cdef Bit origin
    for direction in range(DIRECTIONS):
        track = board.tracks[crossing.track[direction]]
        step = geometry.steps[direction]
        origin = bit - step * crossing.place[direction]
        empty = empties_near(track, crossing.place[direction], board.pos.rules.k)
        while empty:
            place = lowest_bit(empty) >> 1
            empty &= empty - 1
            change = log_shapes(board, change, origin + step * place, direction, track, place)
    apply_log(board, change)


cdef inline void add_stone(Patterns* board, Side side, Bit bit) noexcept nogil:
    cdef Change* change = &board.log[board.changed]
    put_stone(&board.pos, side, bit)
    toggle_stone(board, side, bit)
    refresh_around(board, log_quads(board, change, bit, 0), bit)


cdef inline void remove_stone(Patterns* board, Side side, Bit bit) noexcept nogil:
    """A capture. To take a move back, use `retract`."""
    lift_stone(&board.pos, side, bit)
    toggle_stone(board, side, bit)
    refresh_around(board, &board.log[board.changed], bit)


cdef inline Key turn_key(const Patterns* board) noexcept nogil:
    return board.pos.geometry.stone_keys[0][MAX_BITS - 1]  # Never a cell.


cdef inline void pass_turn(Patterns* board) noexcept nogil:
    cdef Key turn = turn_key(board)
    board.pos.side ^= 1
    toggle_key(&board.key, &turn)


cdef inline int advance(Patterns* board, Bit bit) noexcept nogil:
    """Play a move, and return the mark that `retract` needs."""
    cdef int mark = board.changed
    add_stone(board, board.pos.side, bit)
    pass_turn(board)
    return mark


cdef inline void retract(Patterns* board, Bit bit, int mark) noexcept nogil:
    cdef Change* change = &board.log[board.changed]
    cdef uint64_t[2] tallies = [board.tallies[0], board.tallies[1]]
    cdef Side side
    pass_turn(board)
    lift_stone(&board.pos, board.pos.side, bit)
    toggle_stone(board, board.pos.side, bit)
    board.changed = mark
    while change != &board.log[mark]:
        change -= 1
        board.quads[change.bit] = change.old_quads
        for side in range(2):
            tallies[side] += set_profile(
                board, side, change.bit, change.new[side], change.old[side]
            )
    board.tallies[0], board.tallies[1] = tallies[0], tallies[1]


cdef inline void load_patterns(Patterns* board, const Position* pos) noexcept:
    cdef const Geometry* geometry = pos.geometry
    cdef Crossing crossing
    cdef Change* change = board.log
    cdef int cell, direction, threat
    cdef Bit bit
    memset(board, 0, <char*>board.log - <char*>board)
    memset(board.tracks, 0xFF, sizeof(board.tracks))
    board.pos = pos[0]
    board.key = extended(pos.rules.key, 0)
    board.shape_table = shape_table(board.pos.rules.k)
    board.profile_table = profile_table()
    for threat in range(MAKES_TWO_THREES, THREATS):
        board.tally_units[threat] = <uint64_t>1 << TALLY_BITS * (threat - MAKES_TWO_THREES)
    board.pos.side = 0
    if pos.side:
        pass_turn(board)
    for cell in range(geometry.cells):
        bit = geometry.bit_of[cell]
        crossing = geometry.crossings[bit]
        for direction in range(DIRECTIONS):
            board.tracks[crossing.track[direction]] ^= (
                <uint64_t>WALL << 2 * (crossing.place[direction] + REACH)
            )
        if owner(pos, bit) != NOBODY:
            toggle_stone(board, owner(pos, bit), bit)
    for cell in range(geometry.cells):
        bit = geometry.bit_of[cell]
        crossing = geometry.crossings[bit]
        for direction in range(DIRECTIONS if owner(pos, bit) == NOBODY else 0):
            change = log_shapes(
                board, change, bit, direction,
                board.tracks[crossing.track[direction]], crossing.place[direction],
            )
    apply_log(board, change)
    board.changed = 0


cdef inline int threat_at(const Patterns* board, Side side, Bit bit) noexcept nogil:
    return board.profiles[bit][side] & 15


cdef inline uint64_t tally_from(const Patterns* board, Side side, int threat) noexcept nogil:
    return board.tallies[side] >> TALLY_BITS * (threat - MAKES_TWO_THREES)


cdef inline int count_of(const Patterns* board, Side side, int threat) noexcept nogil:
    """How many cells have a threat, which must be MAKES_TWO_THREES or more."""
    return tally_from(board, side, threat) & ((1 << TALLY_BITS) - 1)


cdef inline bint has_at_least(const Patterns* board, Side side, int threat) noexcept nogil:
    return tally_from(board, side, threat) != 0


cdef inline void add_at_least(
    Bitboard* bits, const Patterns* board, Side side, int least
) noexcept nogil:
    cdef int threat
    for threat in range(least, THREATS):
        add_all(bits, &board.by_threat[side][threat])


cdef inline int add_completions(
    Bitboard* bits, const Patterns* board, Side side, Bit bit
) noexcept nogil:
    """Add the cells on which `side`, with no win at once so far, would win after playing `bit`."""
    cdef const Geometry* geometry = board.pos.geometry
    cdef Crossing crossing = geometry.crossings[bit]
    cdef uint64_t track, empty
    cdef int direction, centre, place, found = 0
    for direction in range(DIRECTIONS):
        if board.quads[bit] >> 16 * side + 4 * direction & 15 < FOUR:
            continue
        centre = crossing.place[direction]
        track = board.tracks[crossing.track[direction]]
        track |= <uint64_t>(side + 1) << 2 * (centre + REACH)
        empty = empties_near(track, centre, board.pos.rules.k)
        while empty:
            place = lowest_bit(empty) >> 1
            empty &= empty - 1
            if shapes_on(board, track, place) >> 4 * side & 15 == FIVE:
                add_bit(bits, bit + (place - centre) * geometry.steps[direction])
                found += 1
    return found


cdef inline Bitboard defences(const Patterns* board, Bitboard* involved) noexcept nogil:
    """The mover's only moves against a threat of two fours, when neither side can win at once.

    After any other move the opponent makes two winning cells, and the mover has none. A move
    holds only if it makes a four, or, for every such threat, takes its cell or one of its winning
    cells when there are just two. `involved` gains the cells that the threats need.
    """
    cdef Side attacker = board.pos.side ^ 1
    cdef Bitboard stoppers, moves = board.pos.geometry.board
    cdef Bitboard threats = board.by_threat[attacker][MAKES_TWO_FOURS]
    cdef Bit bit = take_bit(&threats)
    cdef int wins
    while bit >= 0:
        clear_bits(&stoppers)
        wins = add_completions(&stoppers, board, attacker, bit)
        add_all(involved, &stoppers)
        add_bit(involved, bit)
        if wins > 2:
            clear_bits(&stoppers)
        add_bit(&stoppers, bit)
        keep_only(&moves, &stoppers)
        bit = take_bit(&threats)
    add_at_least(&moves, board, attacker ^ 1, MAKES_FOUR)
    return moves


cdef inline Bitboard near_stones(const Position* pos) noexcept nogil:
    """The empty cells within two steps of a stone."""
    cdef Bitboard before, after, near = pos.stones[0], empty = empty_bits(pos)
    cdef int turn, step
    add_all(&near, &pos.stones[1])
    for turn in range(4):
        step = pos.geometry.steps[turn & 1]
        before, after = shifted(&near, step), shifted(&near, -step)
        add_all(&near, &before)
        add_all(&near, &after)
        keep_only(&near, &pos.geometry.board)
    keep_only(&near, &empty)
    return near
