"""The games, and the guarantees that each gives. rules.pxd says what those are for."""

cimport cython

from ..base.hashing cimport extended
from .geometry cimport MAX_SIDE, geometry_for

# Each completes "a game in which ...". A refusal quotes the first that is missing.
GUARANTEES = {
    <int>MOVES_ADD_STONES: "each move puts a new stone on an empty cell",
    <int>STONES_STAY: "no stone is ever captured or moved",
    <int>LONG_RUNS_WIN: "every run of k or more wins, for either side",
    <int>ONLY_RUNS_WIN: "nothing but a run wins",
    <int>FREE_OPENING: "the first three stones may go on any empty cell",
    <int>FREE_AFTER_OPENING: "the later stones may go on any empty cell",
    <int>EXTRA_STONES_HARMLESS: "an extra stone never harms its owner",
    <int>PENTE_CAPTURES_AT_MOST: "only Pente's captures can lift a stone, or win without a run",
    <int>THREE_STONES_SLIDE: "three stones a side slide on 3x3, and a third repetition draws",
}

# By game: its name in the package, its name in a message, and its guarantees.
cdef dict GAMES = {
    <int>FREESTYLE: ("freestyle", "Board", POSITIONAL_GAME | TACTICAL_GAME),
    <int>PENTE: ("pente", "Pente", <int>TACTICAL_GAME),
    <int>TERNI_LAPILLI: (
        "terni", "TerniLapilli", LONG_RUNS_WIN | ONLY_RUNS_WIN | THREE_STONES_SLIDE
    ),
    <int>TRIAL: ("trial", "a game on trial", 0),
}

cdef dict rulesets = {}  # Keeps each one alive, and makes equal rules the same object.
cdef const Rules* freestyle_cache[MAX_SIDE][MAX_SIDE][MAX_SIDE]  # `Board()` needs no dictionary.


@cython.final
cdef class Ruleset:
    """A game's rules, as Python sees them. Two boards play the same game if they have the same."""

    def __cinit__(self):
        self.rules = Rules(geometry_for(1, 1), 1, TRIAL, 0, 0, False, Key(0, 0), <PyObject*>self)

    @property
    def game(self):
        """The name by which file formats and protocols say which games they can hold."""
        return GAMES[self.rules.game][0]

    @property
    def title(self):
        """The game's name in a message."""
        return GAMES[self.rules.game][1]

    @property
    def slides(self):
        """Whether stones move from point to point."""
        return gives(&self.rules, THREE_STONES_SLIDE)

    def gives(self, int needs):
        """Whether the game gives all the guarantees in `needs`."""
        return gives(&self.rules, needs)

    def require(self, int needs, str what not None):
        """Raise `TypeError`, which names a missing guarantee, unless the game gives them all."""
        require(&self.rules, needs, what)

    def on_trial(self, int guarantees):
        """For tests: freestyle of this size and k, but passed off as a new game."""
        cdef const Geometry* geometry = self.rules.geometry
        guarantees &= GAMES[FREESTYLE][2]
        return intern(TRIAL, geometry.rows, geometry.cols, self.rules.k, 0, guarantees)


cdef Ruleset intern(GameName game, int rows, int cols, int k, int options, int guarantees):
    identity = (<int>game, rows, cols, k, options, guarantees)
    if identity in rulesets:
        return rulesets[identity]
    cdef Ruleset made = Ruleset.__new__(Ruleset)
    cdef Rules* rules = &made.rules
    rules.geometry = geometry_for(rows, cols)
    rules.k, rules.game, rules.options, rules.guarantees = k, game, options, guarantees
    rules.wins_in_one_word = rules.geometry.words == 1 and gives(rules, LONG_RUNS_WIN)
    shape = (rows << 16) | (cols << 8) | k
    rules.key = extended(Key(1, 1), (<int>game << 28) | (options << 24) | shape)
    return rulesets.setdefault(identity, made)  # Another thread may have been quicker.


cdef const Rules* rules_for(GameName game, int rows, int cols, int k, int options) except NULL:
    return &intern(game, rows, cols, k, options, GAMES[game][2]).rules


cdef const Rules* freestyle_rules(int rows, int cols, int k) except NULL:
    if freestyle_cache[rows - 1][cols - 1][k - 1] == NULL:
        freestyle_cache[rows - 1][cols - 1][k - 1] = rules_for(FREESTYLE, rows, cols, k, 0)
    return freestyle_cache[rows - 1][cols - 1][k - 1]


cdef int require(const Rules* rules, int needs, str what) except -1:
    if gives(rules, needs):
        return 0
    missing = [text for flag, text in GUARANTEES.items() if flag & needs & ~rules.guarantees]
    reason = f": it needs a game in which {missing[0]}" if missing else ""
    raise TypeError(f"{what} does not apply to {GAMES[rules.game][1]}{reason}")
