"""The plain alpha-beta whose nodes measure how difficult a position is.

Its counts decide which cases a seed gives and how cases are labelled, so they must never change.
That is why it shares no code with the provers. No answer of `solve` or of a suite comes from it.

A game is *strict* if a run can be too long to win, as under the exact rule and renju. A stone may
then harm its owner, so the search also tries the moves that it would otherwise take for a pass.
"""

from libc.stdint cimport int16_t, int64_t, int8_t, uint64_t
from libc.stdlib cimport calloc, free

from ..base.bitboard cimport Bit, Bitboard, flip_bit
from ..game.geometry cimport Geometry
from ..game.renju cimport RESTRICTED, is_forbidden_among
from ..game.rules cimport GOMOKU_GAME, Rules, Ruleset, require, wins_by_long_runs

ctypedef int Side  # 0 for the side to move at the root, 1 for its opponent.

cdef enum:
    MAX_SIDE = 20
    MAX_CELLS = MAX_SIDE * MAX_SIDE
    DIRECTIONS = 4
    MAX_NODES = 1 << 24
    NO_CELL = -1
    NO_SIDE = -1
    ROOT_KEY = 1

cdef struct Grid:
    const int8_t* cells  # Row by row: 1 for the side to move, -1 for its opponent, 0 if empty.
    int rows, cols
    int16_t index_of[MAX_CELLS]  # For an empty cell, how many come before it.

cdef struct Window:
    # `k` cells in a row that are live at the root: at most one side has stones on them.
    int16_t gaps[MAX_SIDE]  # Its empty cells at the root, as indexes into `Search.taken`.
    int16_t gap_count
    int8_t overhang[2]      # By side, its stones just past either end, if they spoil its run.
    int stones[2]           # By side, now.

cdef struct Entry:
    uint64_t key  # 0 if the entry is free.
    int8_t low, high

cdef struct Search:
    int k
    int bias  # The attacker's windows weigh as if they had this many more stones.
    bint is_sharp
    int cell_count, window_count
    int8_t taken[MAX_CELLS]  # For each cell that is empty at the root, row by row.
    int16_t crossing_count[MAX_CELLS]
    int16_t crossing[MAX_CELLS][DIRECTIONS * MAX_SIDE]  # The windows through each of those cells.
    Window windows[DIRECTIONS * MAX_CELLS]
    Entry* table  # Has room for every node, so that its size has no effect on the count.
    uint64_t table_mask
    int64_t nodes, max_nodes
    # The rest is for strict games.
    bint is_strict
    bint needs_exact_run[2]  # By side.
    Side restricted          # The side with forbidden moves, or NO_SIDE.
    int8_t flanked_count[MAX_CELLS]
    int16_t flanked[MAX_CELLS][2 * DIRECTIONS]  # The windows that end next to each cell.
    const Geometry* geometry
    Bit bits[MAX_CELLS]
    Bitboard stones[2]       # By side.


def measure(
    bytes cells not None,
    int cols,
    int k,
    int max_nodes,
    *,
    int plies=MAX_CELLS,
    bint bold=False,
    bint sharp=False,
    Ruleset rules=None,
    bint o_moves=False,
):
    """The value for the side to move, or `None` past `max_nodes`, and the nodes that it took.

    `cells` is an unfinished game, laid out as in `Grid`. It is freestyle unless `rules` are given,
    and `o_moves` tells them who is to move. The measure of difficulty has none of the other
    options. A game that lasts longer than `plies` counts as a draw. `bold` gives another order of
    moves, which favours the attack. `sharp` adds a bound that good solvers have.
    """
    if not (1 <= cols <= MAX_SIDE and 1 <= k <= MAX_SIDE and len(cells) <= cols * MAX_SIDE):
        raise ValueError("the board is too large or too small")
    if not 1 <= max_nodes <= MAX_NODES:
        raise ValueError(f"max_nodes must be from 1 to {MAX_NODES}")
    cdef Grid grid
    grid.cells, grid.rows, grid.cols = <const int8_t*><char*>cells, len(cells) // cols, cols
    cdef int value = 1
    cdef Search* search = <Search*>calloc(1, sizeof(Search))
    if search == NULL:
        raise MemoryError
    try:
        search.k, search.bias, search.max_nodes = k, 2 * bold, max_nodes
        search.is_sharp, search.restricted = sharp, NO_SIDE
        if rules is not None:
            adopt_rules(search, &grid, &rules.rules, o_moves)
        while search.table_mask < <uint64_t>max_nodes:
            search.table_mask = 2 * search.table_mask + 1
        search.table = <Entry*>calloc(search.table_mask + 1, sizeof(Entry))
        if search.table == NULL:
            raise MemoryError
        plies = min(max(plies, 0), MAX_CELLS)
        with nogil:
            load(search, &grid)
            # Two questions: does the mover win, and if not, does it hold the draw?
            while value > -1 and not reaches(search, 0, ROOT_KEY, plies, value):
                value -= 1
        return (None if search.nodes > max_nodes else value), search.nodes
    finally:
        free(search.table)
        free(search)


cdef int adopt_rules(Search* search, const Grid* grid, const Rules* rules, bint o_moves) except -1:
    cdef const Geometry* geometry = rules.geometry
    cdef int cell, empties = 0
    cdef Side side
    require(rules, GOMOKU_GAME, "a difficulty")
    if (geometry.rows, geometry.cols, rules.k) != (grid.rows, grid.cols, search.k):
        raise ValueError("the rules are those of another board")
    for side in range(2):
        search.needs_exact_run[side] = not wins_by_long_runs(rules, side ^ o_moves)
    search.is_strict = search.needs_exact_run[0] or search.needs_exact_run[1] or rules.has_forbidden
    if rules.has_forbidden:
        search.restricted = RESTRICTED ^ o_moves
    search.geometry = geometry
    for cell in range(geometry.cells):
        if grid.cells[cell]:
            flip_bit(&search.stones[grid.cells[cell] < 0], geometry.bit_of[cell])
        else:
            search.bits[empties] = geometry.bit_of[cell]
            empties += 1
    return 0


cdef void load(Search* search, Grid* grid) noexcept nogil:
    cdef int cell
    for cell in range(grid.rows * grid.cols):
        grid.index_of[cell] = search.cell_count
        search.cell_count += grid.cells[cell] == 0
    for cell in range(grid.rows * grid.cols):
        add_window(search, grid, cell, 0, 1)
        add_window(search, grid, cell, 1, 0)
        add_window(search, grid, cell, 1, 1)
        add_window(search, grid, cell, 1, -1)


cdef inline void add_window(
    Search* search, const Grid* grid, int cell, int down, int right
) noexcept nogil:
    """Add the window that starts on `cell`, if it fits the board and is live."""
    cdef Window window
    cdef int place
    cdef int row = cell // grid.cols, col = cell % grid.cols
    cdef int last_row = row + down * (search.k - 1), last_col = col + right * (search.k - 1)
    if last_row >= grid.rows or not 0 <= last_col < grid.cols:
        return
    window.gap_count = window.stones[0] = window.stones[1] = 0
    window.overhang[0] = window.overhang[1] = 0
    for _ in range(search.k):
        if grid.cells[cell] == 0:
            window.gaps[window.gap_count] = grid.index_of[cell]
            window.gap_count += 1
        else:
            window.stones[grid.cells[cell] < 0] += 1
        cell += down * grid.cols + right
    if window.stones[0] and window.stones[1]:
        return
    for place in range(window.gap_count):
        cell = window.gaps[place]
        search.crossing[cell][search.crossing_count[cell]] = search.window_count
        search.crossing_count[cell] += 1
    if search.is_strict:
        add_flank(search, grid, &window, row - down, col - right)
        add_flank(search, grid, &window, last_row + down, last_col + right)
    search.windows[search.window_count] = window
    search.window_count += 1


cdef inline void add_flank(
    Search* search, const Grid* grid, Window* window, int row, int col
) noexcept nogil:
    """Note what lies just past one end of the window that is being added."""
    if not (0 <= row < grid.rows and 0 <= col < grid.cols):
        return
    cdef int stone = grid.cells[row * grid.cols + col], cell = grid.index_of[row * grid.cols + col]
    if stone:
        window.overhang[stone < 0] += search.needs_exact_run[stone < 0]
    else:
        search.flanked[cell][search.flanked_count[cell]] = search.window_count
        search.flanked_count[cell] += 1


cdef bint reaches(Search* search, Side side, uint64_t key, int plies, int goal) noexcept nogil:
    """Whether the value for `side` is at least `goal`, 0 or 1. Meaningless past `max_nodes`."""
    cdef int weights[MAX_CELLS]
    cdef int cell
    cdef bint is_refuted
    search.nodes += 1
    if search.nodes > search.max_nodes or plies <= 0:
        return goal == 0
    # A position fixes how many plies are left, so its bounds hold wherever it comes up again.
    cdef Entry* entry = entry_for(search, key)
    if search.is_sharp and entry.low == -1 and entry.high == 1:
        # Each call is compiled by itself, so that freestyle does not pay for the other rules.
        if search.is_strict:
            bound_by_potential(search, side, plies, entry, True)
        else:
            bound_by_potential(search, side, plies, entry, False)
    if entry.low >= goal or entry.high < goal:
        return entry.low >= goal
    cdef Side attacker = side if goal == 1 else side ^ 1
    if (
        weigh_strict_moves(search, side, attacker, weights) if search.is_strict
        else weigh_moves(search, side, attacker, weights)
    ):
        return True
    cell = take_heaviest(search, weights)
    if cell == NO_CELL:  # No window is live, or no move is legal.
        return goal == 0
    while cell != NO_CELL and search.nodes <= search.max_nodes:
        change_cell(search, cell, side, 1)
        is_refuted = reaches(search, side ^ 1, key ^ stone_key(cell, side), plies - 1, 1 - goal)
        change_cell(search, cell, side, -1)
        if not is_refuted:
            entry.low = goal
            return True
        cell = take_heaviest(search, weights)
    entry.high = goal - 1
    return False


cdef inline void bound_by_potential(
    const Search* search, Side side, int plies, Entry* entry, bint is_strict
) noexcept nogil:
    """The Erdős-Selfridge bound, on the windows that can be filled within `plies`.

    A side's potential is the sum of 2 ** -gaps over its live windows. The opponent can keep it from
    growing over any pair of moves that the opponent starts, and a filled window counts 1. So a side
    cannot win from below 1 when it moves second, nor from below 1/2 when it moves first.
    That holds only if the opponent is free to take any cell.
    """
    cdef const Window* window
    cdef int64_t own = 0, other = 0, one = 1 << search.k
    cdef int index, mine, theirs
    cdef int own_least = search.k - (plies + 1) // 2, other_least = search.k - plies // 2
    for index in range(search.window_count):
        window = &search.windows[index]
        mine, theirs = window.stones[side], window.stones[side ^ 1]
        if not (is_strict and window.overhang[side]):
            own += <int64_t>((theirs == 0) & (mine >= own_least)) << mine
        if not (is_strict and window.overhang[side ^ 1]):
            other += <int64_t>((mine == 0) & (theirs >= other_least)) << theirs
    if 2 * own < one and (own == 0 or search.restricted != side ^ 1):
        entry.high = 0
    if other < one and (other == 0 or search.restricted != side):
        entry.low = 0


cdef inline bint weigh_moves(
    const Search* search, Side side, Side attacker, int* weights
) noexcept nogil:
    """Whether `side` wins at once. If not, the moves to try get a weight above 0.

    A live window adds 2 ** stones to each of its gaps. A cell on no live window is not tried: that
    move is a pass, and an extra stone never harms its owner. If the opponent threatens to win, only
    the first such cell is tried, since any move that blocks nothing loses at once.
    """
    cdef const Window* window
    cdef int index, place, cell, stones, block = MAX_CELLS
    for cell in range(search.cell_count):
        weights[cell] = 0
    for index in range(search.window_count):
        window = &search.windows[index]
        if window.stones[0] and window.stones[1]:
            continue
        stones = window.stones[0] + window.stones[1]
        if stones < search.k - 1:
            stones += search.bias * (window.stones[attacker] == stones)
            for place in range(window.gap_count):
                weights[window.gaps[place]] += 1 << stones
        elif window.stones[side] == stones:
            return True
        else:
            for place in range(window.gap_count):
                if not search.taken[window.gaps[place]]:
                    block = min(block, window.gaps[place])
    for cell in range(search.cell_count):
        if block != MAX_CELLS:
            weights[cell] = cell == block
        else:
            weights[cell] *= not search.taken[cell]
    return False


cdef bint weigh_strict_moves(
    const Search* search, Side side, Side attacker, int* weights
) noexcept nogil:
    """As `weigh_moves`, for a strict game, in which a window with an overhang is not live.

    The cells on no live window come last. Those among them whose windows all have stones of both
    sides can never have a part in a run or a ban, so the first stands for them all.
    """
    cdef const Window* window
    cdef int index, place, cell, stones, weight, block = MAX_CELLS
    cdef bint is_mine, is_theirs, has_live_window = False, has_pass = False
    for cell in range(search.cell_count):
        weights[cell] = 0
    for index in range(search.window_count):
        window = &search.windows[index]
        if window.stones[0] and window.stones[1]:
            continue
        is_mine, is_theirs = is_live_for(window, side), is_live_for(window, side ^ 1)
        stones, weight = window.stones[0] + window.stones[1], 0
        if is_mine and stones == search.k - 1:
            return True
        if is_mine or is_theirs:
            has_live_window = True
            weight = 2 << (stones + search.bias * is_live_for(window, attacker))
        for place in range(window.gap_count):
            cell = window.gaps[place]
            weights[cell] = (weights[cell] + weight) | 1
            if is_theirs and stones == search.k - 1 and not search.taken[cell]:
                block = min(block, cell)
    if block != MAX_CELLS and is_forbidden(search, side, block):
        # The block is forbidden, so every legal move loses: try just one. With none, it is a draw.
        block = first_legal_cell(search, side)
    for cell in range(search.cell_count):
        if block != MAX_CELLS:
            weights[cell] = cell == block
        elif search.taken[cell] or not has_live_window or is_forbidden(search, side, cell):
            weights[cell] = 0
        elif weights[cell] == 0 and not has_pass:
            weights[cell] = has_pass = True
    return False


cdef inline bint is_live_for(const Window* window, Side side) noexcept nogil:
    return window.stones[side ^ 1] == 0 and window.overhang[side] == 0


cdef inline bint is_forbidden(const Search* search, Side side, int cell) noexcept nogil:
    return side == search.restricted and is_forbidden_among(
        search.geometry, search.stones[side].words, search.stones[side ^ 1].words, search.bits[cell]
    )


cdef inline int first_legal_cell(const Search* search, Side side) noexcept nogil:
    cdef int cell
    for cell in range(search.cell_count):
        if not search.taken[cell] and not is_forbidden(search, side, cell):
            return cell
    return NO_CELL


cdef inline int take_heaviest(const Search* search, int* weights) noexcept nogil:
    """The first of the heaviest cells, whose weight becomes 0; `NO_CELL` if none is left."""
    cdef int cell, heaviest = NO_CELL, most = 0
    for cell in range(search.cell_count):
        if weights[cell] > most:
            heaviest, most = cell, weights[cell]
    if heaviest != NO_CELL:
        weights[heaviest] = 0
    return heaviest


cdef inline void change_cell(Search* search, int cell, Side side, int stones) noexcept nogil:
    """Place a stone with `stones` = 1, and take it back with -1."""
    cdef int index
    search.taken[cell] += stones
    for index in range(search.crossing_count[cell]):
        search.windows[search.crossing[cell][index]].stones[side] += stones
    if search.is_strict:
        flip_bit(&search.stones[side], search.bits[cell])
        for index in range(search.flanked_count[cell] * search.needs_exact_run[side]):
            search.windows[search.flanked[cell][index]].overhang[side] += stones


cdef inline Entry* entry_for(Search* search, uint64_t key) noexcept nogil:
    """The position's entry. A new one has the widest bounds."""
    cdef uint64_t slot = key >> 8
    while search.table[slot & search.table_mask].key not in (0, key):
        slot += 1
    cdef Entry* entry = &search.table[slot & search.table_mask]
    if entry.key == 0:
        entry.key, entry.low, entry.high = key, -1, 1
    return entry


cdef inline uint64_t stone_key(int cell, Side side) noexcept nogil:
    """An even Zobrist key. The root's key is odd, so no position's key is 0."""
    cdef uint64_t bits = <uint64_t>(2 * cell + side + 1) * 0x9E3779B97F4A7C15ULL
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL
    return (bits ^ bits >> 31) << 1
