"""Builds each game's rules and each size's geometry once. rules.pxd explains the guarantees."""

cimport cython
from libc.stdlib cimport calloc

from ..base.bitboard cimport MAX_BITS, Bit, add_bit
from ..base.hashing cimport Key, extended
from .geometry cimport MAX_SIDE, Crossing, Geometry

GOMOKU_NEEDS = <int>GOMOKU_GAME

# Each completes "a game in which ...". A refusal quotes the first that is missing.
GUARANTEES = {
    <int>MOVES_ADD_STONES: "each move puts a new stone on an empty cell",
    <int>STONES_STAY: "no stone is ever captured or moved",
    <int>RUNS_OF_K_WIN: "a run of exactly k wins, and no shorter one",
    <int>LONG_RUNS_WIN: "every run of k or more wins, for either side",
    <int>ONLY_RUNS_WIN: "nothing but a run wins",
    <int>FREE_OPENING: "the first three stones may go on any empty cell",
    <int>RENJU_BANS_AT_MOST: "only renju's forbidden moves can bar a later stone from a cell",
    <int>FREE_AFTER_OPENING: "the later stones may go on any empty cell",
    <int>EXTRA_STONES_HARMLESS: "an extra stone never harms its owner",
    <int>PENTE_CAPTURES_AT_MOST: "only Pente's captures can lift a stone, or win without a run",
    <int>THREE_STONES_SLIDE: "three stones a side slide on 3x3, and a third repetition draws",
}

# By game: its name in the package, its name in a message, and the guarantees that it gives whatever
# its runs and bans. `implied_guarantees` adds those that follow from these.
cdef dict GAMES = {
    <int>FREESTYLE: ("freestyle", "Board", <int>GOMOKU_GAME),
    <int>EXACT_RUN: ("exact", 'rule="exact"', <int>GOMOKU_GAME),
    <int>RENJU: ("renju", 'rule="renju"', <int>GOMOKU_GAME),
    <int>PENTE: ("pente", "Pente", <int>TACTICAL_GAME),
    <int>TERNI_LAPILLI: (
        "terni", "TerniLapilli", RUNS_OF_K_WIN | ONLY_RUNS_WIN | THREE_STONES_SLIDE
    ),
}

cdef dict rulesets = {}  # Keeps each one alive, and makes equal rules the same object.
cdef const Rules* freestyle_cache[MAX_SIDE][MAX_SIDE][MAX_SIDE]  # `Board()` needs no dictionary.


@cython.final
cdef class Ruleset:
    """A game's rules, as Python sees them. Two boards play the same game if they have the same."""

    @property
    def slides(self):
        """Whether stones move from point to point."""
        return gives(&self.rules, THREE_STONES_SLIDE)

    @property
    def has_forbidden(self):
        """Whether X has renju's forbidden moves."""
        return self.rules.has_forbidden

    def gives(self, int needs):
        """Whether the game gives all the guarantees in `needs`."""
        return gives(&self.rules, needs)

    def require(self, int needs, str what not None):
        """Raise `TypeError`, which names a missing guarantee, unless the game gives them all."""
        if self.rules.owner == NULL:
            raise TypeError("these rules belong to no game")
        require(&self.rules, needs, what)


cdef Ruleset intern(GameName game, int rows, int cols, int k, int options):
    identity = (<int>game, rows, cols, k, options)
    if identity in rulesets:
        return rulesets[identity]
    cdef Ruleset made = Ruleset.__new__(Ruleset)
    cdef Rules* rules = &made.rules
    rules.geometry = geometry_for(rows, cols)
    rules.k, rules.game, rules.options, rules.owner = k, game, options, <PyObject*>made
    made.game, made.title, rules.guarantees = GAMES[game]
    cdef int side
    for side in range(2):
        is_limited = (game == EXACT_RUN or (game == RENJU and side == 0)) and k < max(rows, cols)
        rules.longest_runs[side] = k if is_limited else ANY_LENGTH
    rules.has_forbidden = game == RENJU
    rules.guarantees |= implied_guarantees(rules)
    rules.wins_in_one_word = rules.geometry.words == 1 and gives(rules, LONG_RUNS_WIN)
    shape = (rows << 16) | (cols << 8) | k
    rules.key = extended(Key(1, 1), (<int>game << 28) | (options << 24) | shape)
    return rulesets.setdefault(identity, made)  # Another thread may have been quicker.


cdef int implied_guarantees(const Rules* rules) noexcept:
    cdef int found = 0
    if gives(rules, RUNS_OF_K_WIN) and wins_by_long_runs(rules, 0) and wins_by_long_runs(rules, 1):
        found |= LONG_RUNS_WIN
    if gives(rules, RENJU_BANS_AT_MOST) and not rules.has_forbidden:
        found |= FREE_AFTER_OPENING
    # Where stones stay, one can harm its owner only by spoiling a run or by barring a cell.
    if gives(rules, GOMOKU_GAME) and found == LONG_RUNS_WIN | FREE_AFTER_OPENING:
        found |= EXTRA_STONES_HARMLESS
    return found


cdef const Rules* rules_for(GameName game, int rows, int cols, int k, int options) except NULL:
    return &intern(game, rows, cols, k, options).rules


cdef const Rules* freestyle_rules(int rows, int cols, int k) except NULL:
    if freestyle_cache[rows - 1][cols - 1][k - 1] == NULL:
        freestyle_cache[rows - 1][cols - 1][k - 1] = rules_for(FREESTYLE, rows, cols, k, 0)
    return freestyle_cache[rows - 1][cols - 1][k - 1]


cdef const Rules* board_rules(str rule, int rows, int cols, int k) except NULL:
    if rule == "freestyle":
        return freestyle_rules(rows, cols, k)
    return rules_for({"exact": <int>EXACT_RUN, "renju": <int>RENJU}[rule], rows, cols, k, 0)


cdef int require(const Rules* rules, int needs, str what) except -1:
    if gives(rules, needs):
        return 0
    missing = [text for flag, text in GUARANTEES.items() if flag & needs & ~rules.guarantees]
    reason = f": it needs a game in which {missing[0]}" if missing else ""
    raise TypeError(f"{what} does not apply to {(<Ruleset>rules.owner).title}{reason}")


# Geometries. Each lives as long as the process.

cdef Geometry* built[MAX_SIDE][MAX_SIDE]
cdef object building = object()  # Without the GIL, a critical section on this guards `built`.
cdef Key stone_keys[2][MAX_BITS]


cdef void make_stone_keys() noexcept:
    cdef int side
    cdef Bit bit
    for side in range(2):
        for bit in range(MAX_BITS):
            stone_keys[side][bit] = extended(extended(Key(0, 0), side), bit)


make_stone_keys()


cdef void add_cell(Geometry* geometry, int row, int col) noexcept:
    cdef int rows = geometry.rows, cols = geometry.cols
    cdef Bit bit = row * geometry.stride + col
    cdef Crossing* crossing = &geometry.crossings[bit]
    add_bit(&geometry.board, bit)
    geometry.bit_of[row * cols + col] = bit
    geometry.cell_of[bit] = row * cols + col
    crossing.track[0] = row
    crossing.track[1] = rows + col
    crossing.track[2] = rows + cols + (row - col + cols - 1)
    crossing.track[3] = 2 * (rows + cols) - 1 + (row + col)
    crossing.place[0] = col
    crossing.place[1] = crossing.place[2] = crossing.place[3] = row


cdef const Geometry* geometry_for(int rows, int cols) except NULL:
    with cython.critical_section(building):
        if built[rows - 1][cols - 1] == NULL:
            built[rows - 1][cols - 1] = new_geometry(rows, cols)
        return built[rows - 1][cols - 1]


cdef Geometry* new_geometry(int rows, int cols) except NULL:
    cdef Geometry* geometry = <Geometry*>calloc(1, sizeof(Geometry))
    cdef int i
    if geometry == NULL:
        raise MemoryError
    geometry.rows, geometry.cols, geometry.cells = rows, cols, rows * cols
    geometry.stride = cols + 1
    geometry.words = (rows * geometry.stride + 63) // 64
    geometry.symmetries = 8 if rows == cols else 4
    geometry.steps[:] = [1, cols + 1, cols + 2, cols]
    for i in range(2):
        geometry.stone_keys[i] = stone_keys[i]
    for i in range(MAX_BITS):
        geometry.cell_of[i] = -1
    for i in range(geometry.cells):
        add_cell(geometry, i // cols, i % cols)
    return geometry
