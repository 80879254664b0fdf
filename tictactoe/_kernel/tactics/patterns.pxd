# A position that knows, move by move, what a stone of either side would make on each empty cell.
#
# A new stone changes the shapes only of the cells that share a window with it: at most eight on
# each of its four tracks for five in a row, or ten where a run can be too long. `make` looks those
# up again, and writes every change to a log. `unmake` then only has to read the log backwards.
#
# The searches mostly ask whether a side has any cell with a strong threat. So the cells of each
# such threat are counted, all in one word, which answers "at least this strong?" with one shift:
#
#     tally   | wins: 10 | double four | four-three | four and more | four | two threes: 10 | bit 0
from libc.stdint cimport uint32_t, uint64_t, uint8_t
from libc.stdlib cimport abs
from libc.string cimport memset

from ..base.bitboard cimport MAX_BITS, NO_BIT, Bit, Bitboard, add_all, add_bit, flip_bit
from ..base.hashing cimport Key, extended, toggle_key, toggled
from ..base.platform cimport invariant, lowest_bit
from ..base.table cimport PATTERN_KEYS
from ..game.geometry cimport DIRECTIONS, MAX_CELLS, MAX_SIDE, MAX_TRACKS, Crossing, Geometry
from ..game.moves cimport place_stone, unplace_stone
from ..game.pente cimport MAX_CAPTURED, Rays, list_captured
from ..game.position cimport NOBODY, Position, Side, owner
from ..game.renju cimport RESTRICTED
from ..game.rules cimport Rules, wins_by_long_runs
from ..game.snapshot cimport Snapshot
from .shapes cimport (
    FIVE,
    FOUR,
    MAKES_TWO_THREES,
    REACH,
    SHAPE_BITS,
    THREATS,
    WALL,
    Profile,
    Quad,
    profile_table,
    restricted_profile_table,
    shape_in,
    shape_table,
    shapes_at,
    table_index,
    threat_of,
    wide_shape_table,
    wide_table_index,
)

cdef enum:
    MAX_PLY = 128      # No search goes further from its root,
    LONGEST_PATH = MAX_PLY + MAX_CELLS  # but a chain of fours may then fill the board.
    RECENT_MOVES = 2   # How many moves from before the root are known.
    # A stone changes its own cell, and at most all the others on each of its tracks.
    MAX_CHANGES = (MAX_CELLS + 1) * (1 + DIRECTIONS * (MAX_SIDE - 1))
    LAST_PLACE = 23    # The last for which a track has REACH cells to spare on each side.
    QUAD_BITS = 16
    TALLY_BITS = 10
    MIN_TALLIED = MAKES_TWO_THREES

cdef struct Change:
    Bit bit
    uint32_t old_quads
    Profile old[2]  # By side.
    Profile new[2]

cdef struct PathMove:
    Bit move        # NO_BIT for a pass, or for a move that is not known.
    Rays captured
    int log_start   # The length of the log before this move.

cdef struct Patterns:
    Position pos                     # Its winner is not kept: searches see a win a move ahead.
    Key key                          # Of the rules, the stones, the turn and the captures.
    const uint8_t* shape_table       # NULL for k > 5, and where a run can be too long.
    const uint8_t* wide_shape_table  # For the latter, or NULL.
    const Profile* profile_tables[2]  # By side.
    int reach                        # A stone changes no shape further away than this.
    uint64_t tracks[MAX_TRACKS]
    uint32_t quads[MAX_BITS]         # | O's quad | X's quad |, or 0 for a cell with a stone.
    Profile profiles[MAX_BITS][2]    # By cell, then side.
    Bitboard by_threat[2][THREATS]   # By side. Under NO_THREAT are the cells with any threat.
    uint64_t tallies[2]
    uint64_t tally_units[THREATS]    # What one cell with a threat adds to a tally.
    int ply                          # How many moves have been made since the root.
    int log_length
    PathMove path[RECENT_MOVES + LONGEST_PATH]
    Change log[MAX_CHANGES]          # Last, and not cleared, so that its pages stay untouched.


cdef inline void load_patterns(Patterns* board, Snapshot game) noexcept:
    """Work out everything from a position, which becomes the root. The rules must be tactical."""
    cdef const Geometry* geometry = game.pos.geometry
    cdef Crossing crossing
    cdef Change* change = board.log
    cdef int cell, direction, threat
    cdef Side side
    cdef Bit bit
    memset(board, 0, <char*>board.log - <char*>board)
    memset(board.tracks, 0xFF, sizeof(board.tracks))  # All walls, until the cells are opened.
    board.pos = game.pos
    board.path[0].move, board.path[1].move = game.recent[1], game.recent[0]
    board.key = extended(board.pos.rules.key, PATTERN_KEYS)
    if board.pos.side:
        toggle_turn(board)
    for side in range(2):
        toggle_pairs(board, side, board.pos.pairs[side])
    choose_tables(board, board.pos.rules)
    for threat in range(MIN_TALLIED, THREATS):
        board.tally_units[threat] = <uint64_t>1 << TALLY_BITS * (threat - MIN_TALLIED)
    for cell in range(geometry.cells):
        bit = geometry.bit_of[cell]
        toggle_on_tracks(board, bit, WALL)
        if owner(&board.pos, bit) != NOBODY:
            toggle_stone(board, owner(&board.pos, bit), bit)
    for cell in range(geometry.cells):
        bit = geometry.bit_of[cell]
        crossing = geometry.crossings[bit]
        for direction in range(DIRECTIONS if owner(&board.pos, bit) == NOBODY else 0):
            change = log_shapes(
                board, change, bit, direction,
                board.tracks[crossing.track[direction]], crossing.place[direction],
            )
    apply_log(board, change)
    board.log_length = 0


cdef inline void choose_tables(Patterns* board, const Rules* rules) noexcept:
    board.shape_table, board.wide_shape_table = shape_table(rules), wide_shape_table(rules)
    board.profile_tables[0] = board.profile_tables[1] = profile_table()
    if rules.has_forbidden:
        board.profile_tables[<int>RESTRICTED] = restricted_profile_table()
    board.reach = rules.k - (wins_by_long_runs(rules, 0) and wins_by_long_runs(rules, 1))


cdef inline void make(Patterns* board, Bit bit) noexcept nogil:
    """Play the mover's stone on an empty cell."""
    cdef Side side = board.pos.side
    cdef PathMove* made = extend_path(board, bit)
    made.captured = place_stone(&board.pos, bit)
    toggle_stone(board, side, bit)
    toggle_turn(board)
    refresh_around(board, log_quads(board, &board.log[board.log_length], bit, 0), bit)
    if made.captured:
        toggle_captured(board, made, side ^ 1, True)


cdef inline void unmake(Patterns* board) noexcept nogil:
    """Take back the latest `make`."""
    cdef PathMove made = move_to(board, board.ply)[0]
    cdef Change* change = &board.log[board.log_length]
    cdef Change* first = &board.log[made.log_start]
    cdef uint64_t[2] tallies = [board.tallies[0], board.tallies[1]]
    cdef Side side, mover = board.pos.side ^ 1
    cdef Change undone
    if made.captured:
        toggle_captured(board, &made, mover ^ 1, False)
    toggle_stone(board, mover, made.move)
    toggle_turn(board)
    unplace_stone(&board.pos, made.move, made.captured)
    board.ply -= 1
    board.log_length = made.log_start
    while change != first:
        change -= 1
        undone = change[0]  # A copy, which the stores below cannot be taken to overwrite.
        board.quads[undone.bit] = undone.old_quads
        for side in range(2):
            tallies[side] += set_profile(
                board, side, undone.bit, undone.new[side], undone.old[side]
            )
    board.tallies[0], board.tallies[1] = tallies[0], tallies[1]


cdef inline void make_pass(Patterns* board) noexcept nogil:
    """Give the turn away. No game allows that, but it shows what the opponent threatens."""
    extend_path(board, NO_BIT)
    board.pos.side ^= 1
    toggle_turn(board)


cdef inline void unmake_pass(Patterns* board) noexcept nogil:
    board.ply -= 1
    board.pos.side ^= 1
    toggle_turn(board)


# Questions.


cdef inline PathMove* move_to(const Patterns* board, int ply) noexcept nogil:
    """The move that led to a ply. Those to plies 0 and -1 were made before the search."""
    return <PathMove*>&board.path[RECENT_MOVES - 1 + ply]


cdef inline Bit recent_move(const Patterns* board, int age) noexcept nogil:
    """The last move for age 0, and the one before it for 1."""
    return move_to(board, board.ply - age).move


cdef inline Key key_after(const Patterns* board, Bit bit) noexcept nogil:
    """The key that a move would give, if it captured nothing."""
    cdef Key key = board.key
    toggle_key(&key, &board.pos.geometry.stone_keys[board.pos.side][bit])
    toggle_key(&key, turn_key(board))
    return key


cdef inline int threat_at(const Patterns* board, Side side, Bit bit) noexcept nogil:
    return threat_of(board.profiles[bit][side])


cdef inline bint has_at_least(const Patterns* board, Side side, int threat) noexcept nogil:
    """Whether the side has a cell with so strong a threat, which is MIN_TALLIED or more."""
    return (board.tallies[side] >> TALLY_BITS * (threat - MIN_TALLIED)) != 0


cdef inline int count_of(const Patterns* board, Side side, int threat) noexcept nogil:
    """How many cells have just that threat, which is MIN_TALLIED or more."""
    return (board.tallies[side] >> TALLY_BITS * (threat - MIN_TALLIED)) & ((1 << TALLY_BITS) - 1)


cdef inline void add_at_least(
    Bitboard* bits, const Patterns* board, Side side, int least
) noexcept nogil:
    """Add the cells on which the side has the threat `least` or a stronger one."""
    cdef int threat
    for threat in range(least, THREATS):
        add_all(bits, &board.by_threat[side][threat])


cdef inline int add_wins_after(
    Bitboard* bits, const Patterns* board, Side side, Bit bit
) noexcept nogil:
    """Add and count the cells on which a side with no win so far would win after playing `bit`."""
    cdef const Geometry* geometry = board.pos.geometry
    cdef Crossing crossing = geometry.crossings[bit]
    cdef uint64_t track, empty
    cdef int direction, centre, place, found = 0
    for direction in range(DIRECTIONS):
        if shape_in(quad_at(board, side, bit), direction) < FOUR:
            continue
        centre = crossing.place[direction]
        track = board.tracks[crossing.track[direction]] | on_track(side + 1, centre)
        empty = empties_near(track, centre, board.reach)
        while empty:
            place = lowest_bit(empty) >> 1
            empty &= empty - 1
            if shape_in(shapes_on(board, track, place), side) == FIVE:
                add_bit(bits, bit + (place - centre) * geometry.steps[direction])
                found += 1
    return found


cdef inline bint share_window(const Patterns* board, Bit one, Bit other) noexcept nogil:
    cdef const Crossing* first = &board.pos.geometry.crossings[one]
    cdef const Crossing* second = &board.pos.geometry.crossings[other]
    cdef int direction
    for direction in range(DIRECTIONS):
        if first.track[direction] == second.track[direction]:
            return abs(first.place[direction] - second.place[direction]) < board.pos.rules.k
    return False


# The rest serves the functions above.


cdef inline PathMove* extend_path(Patterns* board, Bit bit) noexcept nogil:
    invariant(board.ply < LONGEST_PATH, "a search stays within its path")
    board.ply += 1
    cdef PathMove* made = move_to(board, board.ply)
    made.move, made.log_start = bit, board.log_length
    return made


cdef inline const Key* turn_key(const Patterns* board) noexcept nogil:
    return &board.pos.geometry.stone_keys[0][MAX_BITS - 1]  # That bit is never a cell.


cdef inline void toggle_turn(Patterns* board) noexcept nogil:
    toggle_key(&board.key, turn_key(board))


cdef inline void toggle_pairs(Patterns* board, Side side, int pairs) noexcept nogil:
    if pairs:
        board.key = toggled(board.key, extended(Key(2, side), pairs))


cdef inline uint64_t on_track(uint64_t content, int place) noexcept nogil:
    return content << 2 * (place + REACH)


cdef inline void toggle_on_tracks(Patterns* board, Bit bit, int content) noexcept nogil:
    cdef Crossing crossing = board.pos.geometry.crossings[bit]
    cdef int direction
    for direction in range(DIRECTIONS):
        board.tracks[crossing.track[direction]] ^= on_track(content, crossing.place[direction])


cdef inline void toggle_stone(Patterns* board, Side side, Bit bit) noexcept nogil:
    """Add a stone to the key and the tracks, or take it out again."""
    toggle_key(&board.key, &board.pos.geometry.stone_keys[side][bit])
    toggle_on_tracks(board, bit, side + 1)


cdef inline void toggle_captured(
    Patterns* board, const PathMove* made, Side victim, bint is_new
) noexcept nogil:
    """Toggle a move's captures, which `pos` must show. Only new ones need their shapes again."""
    cdef short captured[MAX_CAPTURED]
    cdef int i, count = list_captured(board.pos.geometry, made.move, made.captured, captured)
    toggle_pairs(board, victim ^ 1, board.pos.pairs[victim ^ 1] - count // 2)
    toggle_pairs(board, victim ^ 1, board.pos.pairs[victim ^ 1])
    for i in range(count):
        toggle_stone(board, victim, captured[i])
        if is_new:
            refresh_around(board, &board.log[board.log_length], captured[i])


cdef inline Quad quad_at(const Patterns* board, Side side, Bit bit) noexcept nogil:
    return <Quad>(board.quads[bit] >> QUAD_BITS * side)


cdef inline int shapes_on(const Patterns* board, uint64_t track, int place) noexcept nogil:
    if board.shape_table != NULL:
        return board.shape_table[table_index(track, place)]
    if board.wide_shape_table != NULL:
        return board.wide_shape_table[wide_table_index(track, place)]
    return shapes_at(track, place, board.pos.rules)


cdef inline uint64_t empties_near(uint64_t track, int place, int reach) noexcept nogil:
    """Bit 2p is set for each empty place p of a track that is within reach of `place`."""
    cdef int first = max(place - reach, 0), last = min(place + reach, LAST_PLACE)
    cdef uint64_t empty = (~(track | (track >> 1)) >> 2 * REACH) & 0x5555555555555555ULL
    return empty & ((<uint64_t>2 << 2 * last) - (<uint64_t>1 << 2 * first))


cdef inline void refresh_around(Patterns* board, Change* change, Bit bit) noexcept nogil:
    """Look up the shapes of the empty cells near a changed one, and log them from `change` on."""
    cdef const Geometry* geometry = board.pos.geometry
    cdef Crossing crossing = geometry.crossings[bit]
    cdef uint64_t track, empty
    cdef int direction, place, step, reach = board.reach
    cdef Bit origin  # Where place 0 of the track would be.
    for direction in range(DIRECTIONS):
        track = board.tracks[crossing.track[direction]]
        step = geometry.steps[direction]
        origin = bit - step * crossing.place[direction]
        empty = empties_near(track, crossing.place[direction], reach)
        while empty:
            place = lowest_bit(empty) >> 1
            empty &= empty - 1
            change = log_shapes(board, change, origin + step * place, direction, track, place)
    apply_log(board, change)


cdef inline Change* log_shapes(
    Patterns* board, Change* change, Bit bit, int direction, uint64_t track, int place
) noexcept nogil:
    """Put both sides' shapes along one direction into a cell's quads."""
    cdef uint32_t shapes = shapes_on(board, track, place)
    cdef uint32_t slots = 0x000F000FU << SHAPE_BITS * direction
    shapes = (shapes | (shapes << (QUAD_BITS - SHAPE_BITS))) << SHAPE_BITS * direction
    return log_quads(board, change, bit, (board.quads[bit] & ~slots) | (shapes & slots))


cdef inline Change* log_quads(
    Patterns* board, Change* change, Bit bit, uint32_t quads
) noexcept nogil:
    """Set a cell's quads, and return the log's new end. It moves only if they have changed."""
    cdef uint32_t old = board.quads[bit]
    invariant(change < board.log + MAX_CHANGES, "the log fits its memory")
    change.bit, change.old_quads = bit, old
    board.quads[bit] = quads
    return change + (old != quads)


cdef inline void apply_log(Patterns* board, Change* end) noexcept nogil:
    """Bring the profiles, the sets and the tallies into line with the newly logged quads."""
    cdef Change* change = &board.log[board.log_length]
    cdef uint64_t[2] tallies = [board.tallies[0], board.tallies[1]]
    cdef Profile old, new
    cdef Side side
    board.log_length = end - board.log
    while change != end:
        for side in range(2):
            old = change.old[side] = board.profiles[change.bit][side]
            new = board.profile_tables[side][quad_at(board, side, change.bit)]
            change.new[side] = new
            tallies[side] += set_profile(board, side, change.bit, old, new)
        change += 1
    board.tallies[0], board.tallies[1] = tallies[0], tallies[1]


cdef inline uint64_t set_profile(
    Patterns* board, Side side, Bit bit, Profile old, Profile new
) noexcept nogil:
    """Returns what to add to the side's tally, which the caller keeps in a register meanwhile."""
    board.profiles[bit][side] = new
    flip_bit(&board.by_threat[side][threat_of(old)], bit)
    flip_bit(&board.by_threat[side][threat_of(new)], bit)
    return board.tally_units[threat_of(new)] - board.tally_units[threat_of(old)]
