"""Shows the tests what the searches keep from move to move. Nothing in the package imports it."""

cimport cython
from libc.stdlib cimport free, malloc

from .base.bitboard cimport MAX_BITS, NO_BIT, Bit, Bitboard, has_bit
from .game.geometry cimport MAX_TRACKS, Cell, Geometry
from .game.moves cimport is_legal, legal_bits
from .game.position cimport position_is_ok
from .game.rules cimport TACTICAL_GAME, require
from .game.snapshot cimport Snapshot
from .network.evaluator cimport Evaluator, priors, refresh, update, value
from .network.weights cimport Weights
from .tactics.ladder cimport CAN_WIN, UNFORCED, Rung, forced_moves, rung_of, winning_cells
from .tactics.patterns cimport (
    MAX_PLY,
    Patterns,
    load_patterns,
    make,
    make_pass,
    recent_move,
    unmake,
    unmake_pass,
)
from .tactics.ranking cimport Ranking, bit_of, prior_of
from .tactics.shapes cimport THREATS

RUNGS = (
    "CAN_WIN", "CANNOT_BLOCK", "MUST_BLOCK", "MUST_PARRY", "CAN_DOUBLE_FOUR", "MUST_DEFEND",
    "UNFORCED", "STALEMATED",
)

cdef struct Probed:
    Evaluator evaluator
    Patterns board


@cython.final
cdef class PatternProbe:
    """The patterns and the evaluator of an unfinished game, moved as a search moves them."""

    cdef Probed* state
    cdef Weights weights

    def __cinit__(self, Snapshot game not None, Weights weights not None):
        require(game.pos.rules, TACTICAL_GAME, "a probe")
        if game.pos.winner >= 0:
            raise ValueError("the game is over")
        self.state, self.weights = <Probed*>malloc(sizeof(Probed)), weights
        if self.state == NULL:
            raise MemoryError
        load_patterns(&self.state.board, game)
        refresh(&self.state.evaluator, &weights.network, &self.state.board, NULL)

    def __dealloc__(self):
        free(self.state)

    cpdef push(self, cell):
        """Make a move that does not win, or with None a pass."""
        cdef Patterns* board = &self.state.board
        cdef Cell number = -1 if cell is None else cell
        cdef Bitboard wins = winning_cells(board, board.pos.side)
        if board.ply == MAX_PLY:
            raise ValueError("a search goes no deeper")
        if cell is None:
            make_pass(board)
        elif not 0 <= number < board.pos.geometry.cells or not is_legal(&board.pos, number):
            raise ValueError("that move is not legal")
        elif has_bit(&wins, board.pos.geometry.bit_of[number]):
            raise ValueError("a search never makes a winning move")
        else:
            make(board, board.pos.geometry.bit_of[number])
        update(&self.state.evaluator, board)

    cpdef pop(self):
        cdef Patterns* board = &self.state.board
        if board.ply == 0:
            raise IndexError("there is no move to take back")
        if recent_move(board, 0) == NO_BIT:
            unmake_pass(board)
        else:
            unmake(board)

    def value(self):
        return value(&self.state.evaluator, &self.state.board)

    def values_after(self, list cells not None):
        """The value after each of these moves, without a call from Python for each."""
        values = []
        for cell in cells:
            self.push(cell)
            values.append(value(&self.state.evaluator, &self.state.board))
            self.pop()
        return values

    def priors(self):
        """Of the legal moves, by cell."""
        cdef const Patterns* board = &self.state.board
        cdef Bitboard legal = legal_bits(&board.pos)
        cdef Ranking ranking
        priors(&self.state.evaluator, board, &legal, &ranking)
        return {
            board.pos.geometry.cell_of[bit_of(ranking.moves[i])]: prior_of(ranking.moves[i])
            for i in range(ranking.count)
        }

    def ladder(self):
        """The rung's name, and the forced moves or None."""
        cdef const Patterns* board = &self.state.board
        cdef Rung rung = rung_of(board)
        if rung >= UNFORCED:
            return RUNGS[rung - CAN_WIN], None
        return RUNGS[rung - CAN_WIN], cells_of(board.pos.geometry, forced_moves(board, rung))

    def patterns(self):
        """All that is kept incrementally, by name."""
        cdef const Patterns* board = &self.state.board
        cdef int i, side
        return {
            "is_ok": position_is_ok(&board.pos),
            "key": (board.key.low, board.key.high),
            "tracks": [board.tracks[i] for i in range(MAX_TRACKS)],
            "quads": [board.quads[i] for i in range(MAX_BITS)],
            "profiles": [(board.profiles[i][0], board.profiles[i][1]) for i in range(MAX_BITS)],
            "tallies": (board.tallies[0], board.tallies[1]),
            "by_threat": [
                [cells_of(board.pos.geometry, board.by_threat[side][i]) for i in range(1, THREATS)]
                for side in range(2)
            ],
        }


cdef list cells_of(const Geometry* geometry, Bitboard bits):
    cdef Bit bit
    return [geometry.cell_of[bit] for bit in range(MAX_BITS) if has_bit(&bits, bit)]
