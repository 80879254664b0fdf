# The base of every board. The methods under "Hooks" are all that a game's own class need supply,
# beside its constructors; the rules themselves are in the kernel.
from libc.stdint cimport uint16_t

from ._kernel.base.bitboard cimport Bitboard
from ._kernel.game.geometry cimport Cell, Geometry
from ._kernel.game.moves cimport Move
from ._kernel.game.pente cimport Rays
from ._kernel.game.position cimport Position, Side
from ._kernel.game.rules cimport Rules


cdef class Game:
    cdef Position pos        # Its geometry is NULL until `__init__` has run.
    cdef uint16_t* history   # The moves pushed.
    cdef int plies
    cdef int room            # How many moves `history` has room for.

    cdef void start(self, const Rules* rules, Side side) noexcept
    cdef int set_up(self, const Rules* rules, stones, turn, tuple pairs=*) except -1
    cdef int make_room(self, int plies) except -1
    cdef Move pop_move(self) except -1
    cdef Cell read_cell(self, move) except -1

    # Hooks.
    cdef int load(self, text) except -1               # Become the position that a pickle holds.
    cdef int copy_from(self, Game other) except -1    # Become a copy of a board of the same class.
    cdef Move read_move(self, move) except -1         # A move's number, from any spelling.
    cdef int push_move(self, Move move) except -1     # Check it, play it, and return its captures.
    cdef Rays last_captures(self) noexcept            # What `push_move` returned for the last move.
    cdef str objection(self, Move move)               # Why the game bars a move to an empty cell.


cdef int refuse_unready(game) except -1
cdef Game filled_from(made, Game board)
cdef str move_name(Game game, Move move)
cdef Side side_of(player) except -1
cdef list cell_list(const Geometry* geometry, const Bitboard* bits)


cdef inline const Geometry* ready(Game game) except NULL:
    """The game's geometry. Every entry point calls this before it trusts the position."""
    if game is None or game.pos.geometry == NULL:
        refuse_unready(game)
    return game.pos.geometry
