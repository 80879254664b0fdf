"""The board of the m,n,k game."""

from cpython.long cimport PyLong_AsLongAndOverflow

from ._game cimport cell_list, ready, side_of
from ._kernel.base.bitboard cimport Bit, Bitboard, same_bits
from ._kernel.game.geometry cimport DIRECTIONS, Geometry, off_centre
from ._kernel.game.position cimport (
    NOBODY,
    Side,
    empty_bits,
    gaps_in_line,
    is_finished,
    owner,
    play,
    symmetries_of,
    turns_left,
    undo,
    winning_bits,
)

from ._run import checks
from ._text import notation
from .errors import IllegalMoveError, InvalidBoardError
from .player import X


cdef Board from_grid(grid, k, turn):
    cdef Board board = Board.__new__(Board)
    board.take_grid(grid, checks.shape(grid.rows, grid.cols, k)[2], turn)
    return board


cdef Board from_text(text, k, turn):
    grid, options = notation.read_position(text, ("k", "turn", "moves"))
    if "k" in options:
        written = notation.read_number(options["k"], "k")
        if k is not None and checks.integer(k, "k") != written:
            raise InvalidBoardError(
                f"the argument k={checks.show(k)} contradicts the text's k={written}"
            )
        k = written
    turn = notation.read_turn(grid.stones, options.get("turn"), turn)
    board = from_grid(grid, k, turn)
    try:
        cells = [board.cell(name) for name in notation.split_moves(options.get("moves", ""))]
        for cell in reversed(cells):
            turn = turn.opponent
            if grid.stones[cell] != turn:
                raise IllegalMoveError(f"expected a stone of {turn} on {board.name(cell)}")
            grid.stones[cell] = 0
        if cells:
            board = from_grid(grid, k, turn)
        for cell in cells:
            board.push_cell(cell)
    except (IllegalMoveError, InvalidBoardError) as error:
        raise InvalidBoardError(f"moves= does not lead to this grid: {error}") from None
    return board


cdef as_class(cls, Board board):
    if cls is Board:
        return board
    cdef Board made = cls(board.rows, board.cols, board.k, turn=board.turn)
    made.copy_from(board)
    return made


cdef class Board(Game):
    """A board of `rows` × `cols`, square if `cols` is left out, on which `k` in a row win.

    `k` defaults to min(rows, cols, 5). A move is a cell number, a (row, col) pair or a name.

    >>> board = Board()
    >>> board.push("b2")
    >>> board.push((0, 1))
    >>> print(board)
      a b c
    1 . O .
    2 . X .
    3 . . .
    """

    _kind = "plain"

    def __init__(self, rows=3, cols=None, k=None, *, turn=X):
        rows, cols, k = checks.shape(rows, cols, k)
        self.start(rows, cols, k, side_of(turn))

    @classmethod
    def from_string(cls, text, k=None, turn=None):
        """Read a grid as people type it, or as `to_string` or `str` wrote it.

        >>> Board.from_string("x o . / . x . / . . .").turn
        Player.O
        """
        return as_class(cls, from_text(text, k, turn))

    @classmethod
    def from_array(cls, array, k=None, turn=None):
        """Read an array or nested lists of 1, -1 and 0, or of "X", "O" and blanks."""
        grid = notation.read_array(array)
        return as_class(cls, from_grid(grid, k, notation.read_turn(grid.stones, None, turn)))

    @classmethod
    def from_moves(cls, moves, rows=3, cols=None, k=None, *, turn=X):
        """Play an iterable of moves, or a text such as "h8 h7 i7", on an empty board."""
        return notation.push_all(cls(rows, cols, k, turn=turn), moves)

    cdef int push_cell(self, Cell cell) except -1:
        cdef Bit bit = self.pos.geometry.bit_of[cell]
        if is_finished(&self.pos) or owner(&self.pos, bit) != NOBODY:
            self.refuse_taken(cell)
        if self.plies == self.room:
            self.make_room(self.pos.geometry.cells)
        play(&self.pos, bit)
        self.history[self.plies] = cell
        self.plies += 1
        return 0

    def push(self, move):
        """Play a move. Raises `IllegalMoveError`, and changes nothing, if it cannot be played."""
        cdef int overflow = 0
        cdef long cell = PyLong_AsLongAndOverflow(move, &overflow) if type(move) is int else -1
        if not 0 <= cell < ready(self).cells:
            cell = self.read_cell(move)
        self.push_cell(cell)

    def pop(self):
        """Take back the last move and return its cell. Raises `IndexError` if there is none."""
        cdef Cell cell = self.drop_last_move()
        undo(&self.pos, self.pos.geometry.bit_of[cell])
        return cell

    def legal_moves(self):
        """Return the empty cells in ascending order, or [] once the game is over."""
        cdef const Geometry* geometry = ready(self)
        cdef Bitboard empty = empty_bits(&self.pos)
        return [] if self.pos.winner != NOBODY else cell_list(geometry, &empty)

    def is_legal(self, move):
        """Return False wherever `push` would raise `IllegalMoveError`."""
        cdef Cell cell
        try:
            cell = self.read_cell(move)
        except IllegalMoveError:
            return False
        return (
            not is_finished(&self.pos)
            and owner(&self.pos, self.pos.geometry.bit_of[cell]) == NOBODY
        )

    def winning_moves(self, player=None):
        """Return the cells on which `player`, by default the side to move, would win at once.

        >>> Board.from_string("XX./OO./...").winning_moves(O)
        [5]
        """
        cdef Side side = self.pos.side if player is None else side_of(player)
        cdef const Geometry* geometry = ready(self)
        cdef Bitboard winning = winning_bits(&self.pos, side)
        return [] if self.pos.winner != NOBODY else cell_list(geometry, &winning)

    def can_win(self, player):
        """Return whether `player` has won, or has a line with room and the turns to fill it."""
        cdef Side side = side_of(player)
        cdef const Geometry* geometry = ready(self)
        cdef int direction
        cdef Cell cell
        if self.pos.winner != NOBODY:
            return self.pos.winner == side
        for cell in range(geometry.cells):
            for direction in range(DIRECTIONS):
                if turns_left(&self.pos, side) >= gaps_in_line(
                    &self.pos, side, geometry.bit_of[cell], geometry.steps[direction]
                ):
                    return True
        return False

    def key(self, symmetric=False):
        """Return an integer that is equal exactly for equal boards, or for symmetric ones.

        It may change between versions: store `to_string()`.
        """
        return Game._stones_key(self, symmetric)

    def __eq__(self, other):
        if not isinstance(other, Board):
            return NotImplemented
        cdef Board board = other
        return (
            ready(self) == ready(board)
            and self.pos.side == board.pos.side
            and same_bits(&self.pos.stones[0], &board.pos.stones[0])
            and same_bits(&self.pos.stones[1], &board.pos.stones[1])
        )

    def _empties(self):
        ready(self)
        return self.pos.empties

    def _central_move(self):
        """The empty cell nearest to the centre; the board must have one."""
        cdef const Geometry* geometry = ready(self)
        cdef Cell cell, best = -1
        for cell in range(geometry.cells):
            if owner(&self.pos, geometry.bit_of[cell]) == NOBODY and (
                best < 0 or off_centre(geometry, cell) < off_centre(geometry, best)
            ):
                best = cell
        return best

    def _own_symmetry_maps(self):
        """Those of `symmetry_maps` that leave the position as it is."""
        ready(self)
        found = symmetries_of(&self.pos) | 1
        return [cells for i, cells in enumerate(Game.symmetry_maps(self)) if found >> i & 1]

    def _options(self):
        rows, cols, stones = self._grid()
        options = {}
        if self.k != checks.default_k(rows, cols):
            options["k"] = str(self.k)
        if self.turn is not notation.usual_turn(stones):
            options["turn"] = str(self.turn)
        return options

    def _load(self, text):
        self.copy_from(from_text(text, None, None))

    @staticmethod
    def _blank(cls):
        return Board.__new__(cls)
