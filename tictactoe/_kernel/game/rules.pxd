# Which game is being played, and what holds in it.
#
# Every shortcut that a search takes rests on some fact about the game. The exact search, say,
# ignores the cells that lie on no line, which is sound only if an extra stone never harms its
# owner. Such facts are the guarantees below. Those of a game are worked out in rules.pyx, and
# each search lists those that it needs, as `NEEDS`, and refuses a game that lacks one. A new game
# starts with none, so it is refused until someone has thought about it.
cimport cython
from cpython.object cimport PyObject

from ..base.hashing cimport Key
from .geometry cimport Geometry

cdef enum GameName:
    FREESTYLE  # The m,n,k game: k or more in a row win.
    PENTE
    TERNI_LAPILLI
    EXACT_RUN  # As freestyle, but only exactly k in a row win.
    RENJU

cdef enum Guarantee:
    # rules.pyx says each of these in a sentence.
    LONG_RUNS_WIN = 1
    ONLY_RUNS_WIN = 2
    MOVES_ADD_STONES = 4
    STONES_STAY = 8
    FREE_OPENING = 16
    FREE_AFTER_OPENING = 32
    EXTRA_STONES_HARMLESS = 64
    PENTE_CAPTURES_AT_MOST = 128
    THREE_STONES_SLIDE = 256
    RUNS_OF_K_WIN = 512
    RENJU_BANS_AT_MOST = 1024

cdef enum:
    OPENING_STONES = 3  # The opening is over once this many stones have been played.
    ANY_LENGTH = 255

    # The players take turns to fill any empty cell for good, until one has a winning run.
    FILLING_GAME = (
        ONLY_RUNS_WIN | MOVES_ADD_STONES | STONES_STAY | FREE_OPENING | FREE_AFTER_OPENING
    )
    # As above, and to win is just to fill some k cells in a row. Theorists call such a game
    # positional, and most of what is known about solving one depends on it.
    POSITIONAL_GAME = FILLING_GAME | LONG_RUNS_WIN | EXTRA_STONES_HARMLESS
    # Threats can be read off the windows, but for Pente's captures and renju's forbidden moves.
    TACTICAL_GAME = RUNS_OF_K_WIN | MOVES_ADD_STONES | RENJU_BANS_AT_MOST | PENTE_CAPTURES_AT_MOST
    # A tactical game with no captures, under any rule of gomoku. A stone may harm its owner.
    GOMOKU_GAME = TACTICAL_GAME | ONLY_RUNS_WIN | STONES_STAY | FREE_OPENING

cdef enum Option:
    TOURNAMENT = 1      # Pente: X's second stone must lie outside the central 5×5.
    CENTRE_BARRED = 2   # Terni lapilli: the first stone may not go in the centre.
    SLIDE_ANYWHERE = 4  # Terni lapilli: a stone may move to any empty point.

cdef struct Rules:
    # There is one of these for each distinct game, so equal rules have the same address.
    const Geometry* geometry
    int k
    GameName game
    int options
    int longest_runs[2]    # By side: the longest run that wins, or ANY_LENGTH.
    bint has_forbidden         # Whether X has renju's forbidden moves.
    int guarantees
    bint wins_in_one_word  # Whether `word_has_long_run` alone can tell a win.
    Key key                # Of the game, its options, size and k, for table entries.
    PyObject* owner        # The Ruleset; borrowed.


@cython.final
cdef class Ruleset:
    cdef Rules rules
    cdef readonly str game   # The name by which file formats and protocols say what they can hold.
    cdef readonly str title  # The game's name in a message.


# These need the GIL, and a checked size and k. The results live as long as the process.
cdef const Rules* rules_for(GameName game, int rows, int cols, int k, int options) except NULL
cdef const Rules* freestyle_rules(int rows, int cols, int k) except NULL
cdef const Rules* board_rules(str rule, int rows, int cols, int k) except NULL

# Raise TypeError unless the game gives all the guarantees in `needs`. `what` is the caller's name.
cdef int require(const Rules* rules, int needs, str what) except -1


cdef inline bint gives(const Rules* rules, int needs) noexcept nogil:
    """Whether the game gives all the guarantees in `needs`."""
    return (rules.guarantees & needs) == needs


cdef inline bint wins_by_long_runs(const Rules* rules, int side) noexcept nogil:
    """Whether no run of the side's can be too long to win."""
    return rules.longest_runs[side] == ANY_LENGTH
