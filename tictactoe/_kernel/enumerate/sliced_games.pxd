# Random games side by side, bit-sliced: a vector for each cell has one bit of every game.
#
# In a turn each game draws a cell, and draws again a few times while that is taken or off the
# board. One that has no luck waits for the next turn. So each empty cell is as likely as another.
# A game that ends makes room for the next, which is set up in the following turn.
#
# The 64 games in a word are a stream. Each has its own random numbers and number of games to play,
# so the results do not depend on how many words a vector has.
#
# Indices are Py_ssize_t, since the compiler must let an int wrap round, which slows these loops.
from libc.stdint cimport int64_t, uint64_t

from ..base.bitboard cimport MAX_BITS, Bit, Word, list_bits
from ..base.hashing cimport mix
from ..base.lanes cimport LANE_WORDS, MOST_LANE_WORDS, Lanes, in_each, load_lanes, union_of_words
from ..base.platform cimport count_bits
from ..game.geometry cimport DIRECTIONS, MAX_CELLS, MAX_SIDE, Geometry
from ..game.position cimport Position, is_blank
from ..game.rules cimport FILLING_GAME, gives, wins_by_long_runs

cdef enum:
    STREAMS = MOST_LANE_WORDS
    SHORTEST_K = 3
    LONGEST_K = 6
    INDEX_BITS = 5  # Enough for a row or a column.
    DRAWS = 3       # Of a cell, in one turn; and of a row or a column, for one cell.
    MARGIN = MAX_SIDE + 3  # A run's flanks may lie this many bits before the board, or twice after.

cdef struct Totals:
    uint64_t endings[3]  # By winner + 1: draws, X's wins, O's wins.
    uint64_t plies

cdef struct SlicedJob:
    const Position* start
    int64_t games
    uint64_t seed
    Totals* totals

cdef struct Choice:
    # By row and by column: the games that have drawn it.
    Lanes rows[1 << INDEX_BITS]
    Lanes cols[1 << INDEX_BITS]

cdef struct Slices:
    Lanes empty[MAX_BITS]              # By bit.
    Lanes last[MAX_BITS + 3 * MARGIN]  # After the margin: the stones of the side that has moved.
    Lanes random[2]                    # The state of xoroshiro128++.
    Choice moves


cdef inline bint can_slice(const Position* pos) noexcept nogil:
    """On a crowded board too many draws would miss."""
    return (
        gives(pos.rules, FILLING_GAME)
        and SHORTEST_K <= pos.rules.k <= LONGEST_K
        and pos.rules.longest_runs[0] == pos.rules.longest_runs[1]
        and 2 * pos.empties >= pos.geometry.cells
    )


cdef inline int bits_for(int count) noexcept nogil:
    cdef int bits = 0
    while 1 << bits < count:
        bits += 1
    return bits


cdef inline void draw_bits(Lanes* state, Lanes* drawn) noexcept nogil:
    cdef Lanes both = state[0] + state[1], mixed = state[0] ^ state[1]
    drawn[0] = ((both << 17) | (both >> 47)) + state[0]
    state[0] = ((state[0] << 49) | (state[0] >> 15)) ^ mixed ^ (mixed << 21)
    state[1] = (mixed << 28) | (mixed >> 36)


cdef inline void draw_index(
    Lanes* state, const Lanes* games, int count, Lanes* by_index
) noexcept nogil:
    """Deal the games out among `count` indices, but for a few that keep drawing a larger one."""
    cdef Lanes[INDEX_BITS] digits
    cdef Lanes drawn, is_below = in_each(0), was_below
    cdef Py_ssize_t i, digit, _, bits = bits_for(count)
    for digit in range(bits):
        digits[digit] = in_each(0)
    for _ in range(1 if 4 * count >= 3 << bits else DRAWS):
        was_below, is_below = is_below, in_each(0)
        for digit in range(bits):
            draw_bits(state, &drawn)
            digits[digit] = digits[digit] & was_below | drawn & ~was_below
            if (count >> digit) & 1:  # A comparison with `count`, from the lowest digit up.
                is_below |= ~digits[digit]
            else:
                is_below &= ~digits[digit]
    by_index[0] = games[0]
    for digit in range(bits):
        for i in range(1 << digit):
            by_index[i + (1 << digit)] = by_index[i] & digits[digit]
            by_index[i] &= ~digits[digit]


cdef inline void draw_moves(
    Slices* slices, const Geometry* geometry, const Lanes* games, Lanes* lucky
) noexcept nogil:
    """Set `slices.moves` for the games that draw an empty cell."""
    cdef Choice drawn
    cdef Lanes hit, in_row, waiting = games[0]
    cdef Py_ssize_t _, row, col, rows = geometry.rows, cols = geometry.cols
    for row in range(max(rows, cols)):
        slices.moves.rows[row] = slices.moves.cols[row] = in_each(0)
    for _ in range(DRAWS):
        draw_index(slices.random, &waiting, rows, drawn.rows)
        draw_index(slices.random, &waiting, cols, drawn.cols)
        hit = in_each(0)
        for row in range(rows):
            in_row = in_each(0)
            for col in range(cols):
                in_row |= slices.empty[row * (cols + 1) + col] & drawn.cols[col]
            slices.moves.rows[row] |= in_row & drawn.rows[row]
            hit |= in_row & drawn.rows[row]
        for col in range(cols):
            slices.moves.cols[col] |= hit & drawn.cols[col]
        waiting &= ~hit
    lucky[0] = games[0] & ~waiting


cdef inline void make_moves(
    Slices* slices, const Geometry* geometry, const Lanes* movers, const Lanes* restarted,
    Lanes* not_full,
) noexcept nogil:
    """Play the moves that were drawn, and clear the board in the games that begin again."""
    cdef Lanes empty, last, in_row, any_empty = in_each(0), moved = movers[0], fresh = restarted[0]
    cdef Py_ssize_t bit, row, col, cols = geometry.cols
    for row in range(geometry.rows):
        in_row = slices.moves.rows[row]
        for col in range(cols):
            bit = row * (cols + 1) + col
            empty = slices.empty[bit] & ~(in_row & slices.moves.cols[col])
            last = slices.last[MARGIN + bit] ^ moved & ~empty  # The other stones, and the new one.
            slices.empty[bit], slices.last[MARGIN + bit] = empty | fresh, last & ~fresh
            any_empty |= empty
    not_full[0] = any_empty


cdef inline void set_up(Slices* slices, const Position* start, const Lanes* games) noexcept nogil:
    cdef short[MAX_CELLS] bits
    cdef int i, side
    for side in range(2):
        for i in range(list_bits(&start.stones[side], bits)):
            slices.empty[bits[i]] &= ~games[0]
            if side != start.side:
                slices.last[MARGIN + bits[i]] |= games[0]


cdef inline void find_runs(
    const Slices* slices, const Geometry* geometry, int k, bint is_exact, Lanes* won
) noexcept nogil:
    """Test the windows two at a time, since neighbours on a track share all but one cell.

    So every second window is skipped, and one of a pair may start or end just off the board.
    """
    cdef int[DIRECTIONS] first_cols = [0, 0, -1, k - 1]
    cdef int[DIRECTIONS] widths = [1 - k, 0, 2 - k, 2 - k]  # Beside the board's.
    cdef const Lanes* run
    cdef Lanes ends, found = in_each(0)
    cdef Py_ssize_t direction, step, row, col, n, is_across, first
    for direction in range(DIRECTIONS):
        step, is_across, row = geometry.steps[direction], direction == 0, 0
        while row <= geometry.rows - (1 if is_across else k):
            col, first = 0, MARGIN + row * geometry.stride + first_cols[direction]
            while col < geometry.cols + widths[direction]:
                run = &slices.last[first + col]
                if is_exact:
                    ends = (run[0] & ~run[-step] | run[k * step] & ~run[(k + 1) * step]) & (
                        run[0] ^ run[k * step]
                    )
                else:
                    ends = run[0] | run[k * step]
                for n in range(1, k):
                    ends &= run[n * step]
                found |= ends
                col += 1 + is_across
            row += 2 - is_across
    won[0] = found


cdef inline void find_wins(const Slices* slices, const Position* start, Lanes* won) noexcept nogil:
    """With constants for the rule, the compiler unrolls `find_runs`."""
    if wins_by_long_runs(start.rules, 0):
        find_runs_of_k(slices, start.geometry, start.rules.k, False, won)
    else:
        find_runs_of_k(slices, start.geometry, start.rules.k, True, won)


cdef inline void find_runs_of_k(
    const Slices* slices, const Geometry* geometry, int k, bint is_exact, Lanes* won
) noexcept nogil:
    if k == 3:
        find_runs(slices, geometry, 3, is_exact, won)
    elif k == 4:
        find_runs(slices, geometry, 4, is_exact, won)
    elif k == 5:
        find_runs(slices, geometry, 5, is_exact, won)
    else:
        find_runs(slices, geometry, LONGEST_K, is_exact, won)


cdef inline Word first_games(Word games, int64_t* left) noexcept nogil:
    """As many of these as a stream has left to start."""
    while count_bits(games) > left[0]:
        games &= games - 1
    left[0] -= count_bits(games)
    return games


cdef inline void play_streams(const SlicedJob* job, int first) noexcept nogil:
    """Play a vector's streams, from the `first`, to their end."""
    cdef const Position* start = job.start
    cdef const Geometry* geometry = start.geometry
    cdef Slices slices
    cdef Word[MOST_LANE_WORDS] words
    cdef int64_t[MOST_LANE_WORDS] left
    cdef Lanes moved, won, not_full, fresh
    cdef Lanes going = in_each(0), ended = ~in_each(0), starter_moved = in_each(0)
    cdef int i, half, end = geometry.rows * geometry.stride
    cdef Bit bit
    for bit in range(end + 3 * MARGIN):
        slices.last[bit] = in_each(0)
    for bit in range(end):
        slices.empty[bit] = in_each(0)
    for half in range(2):
        for i in range(LANE_WORDS):
            words[i] = mix(job.seed + 2 * (first + i) + half)
            left[i] = (job.games + first + i) // STREAMS
        slices.random[half] = load_lanes(words)
    while True:
        for i in range(LANE_WORDS):
            words[i] = first_games((<Word*>&ended)[i], &left[i])
        fresh, going = load_lanes(words), going & ~ended
        draw_moves(&slices, geometry, &going, &moved)
        make_moves(&slices, geometry, &moved, &fresh, &not_full)
        if not is_blank(start) and union_of_words(&fresh):
            set_up(&slices, start, &fresh)
        find_wins(&slices, start, &won)
        going, starter_moved = going | fresh, (starter_moved ^ moved) & ~fresh
        ended = moved & (won | ~not_full)
        if not union_of_words(&going):
            return
        for i in range(LANE_WORDS):
            add_turn(
                job.totals, start.side, (<Word*>&moved)[i], (<Word*>&ended)[i], (<Word*>&won)[i],
                (<Word*>&starter_moved)[i],
            )


cdef inline void add_turn(
    Totals* totals, int starter, Word moved, Word ended, Word won, Word starter_moved
) noexcept nogil:
    totals.plies += count_bits(moved)
    totals.endings[0] += count_bits(ended & ~won)
    totals.endings[1 + starter] += count_bits(ended & won & starter_moved)
    totals.endings[2 - starter] += count_bits(ended & won & ~starter_moved)
