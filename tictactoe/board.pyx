"""The board of the m,n,k game."""

cimport cython
from ._game cimport cell_list, filled_from, move_name, ready, side_of
from ._kernel.base.bitboard cimport Bit, Bitboard, clear_bits
from ._kernel.game.geometry cimport MAX_CELLS, MAX_SIDE, Cell, Geometry, off_centre
from ._kernel.game.moves cimport Move, is_legal, is_restricted, legal_bits, settle_winner
from ._kernel.game.position cimport NOBODY, lift_stone, owner
from ._kernel.game.renju cimport (
    OVERLINE,
    RENJU_K,
    TWO_FOURS,
    Violation,
    forbidden_bits,
    violation_among,
)
from ._kernel.game.rules cimport Rules, Ruleset, board_rules, freestyle_rules
from ._kernel.game.symmetry cimport symmetries_of
from ._notation.positions cimport grid_of_array, read_board, read_turn, with_turn, write_diagram

from . import _checks as checks
from ._game import restore
from ._notation import names, positions
from .errors import IllegalMoveError, InvalidBoardError
from .player import X

__all__ = ["Board"]

restore.__module__ = __name__  # So that the pickle of any board names a public module.

cdef int LONGEST_DEFAULT_K = checks.LONGEST_DEFAULT_K
cdef str FREESTYLE = "freestyle", EXACT = "exact", RENJU = "renju"


cdef class Board(Game):
    """A board of `rows` × `cols`, square if `cols` is left out, on which `k` in a row win.

    `k` defaults to min(rows, cols, 5). A move is a cell number, a (row, col) pair or a name.
    With `rule="exact"` a longer run does not win, and `rule="renju"` forbids some of X's moves.

    >>> board = Board()
    >>> board.push("b2")
    >>> board.push((0, 1))
    >>> print(board)
      a b c
    1 . O .
    2 . X .
    3 . . .
    """

    @cython.critical_section
    def __init__(self, rows=3, cols=None, k=None, *, turn=X, rule="freestyle"):
        cdef const Rules* rules = checked_rules(rows, cols, k, rule)
        self.start(rules, side_of(turn))

    @classmethod
    def from_string(cls, text, k=None, turn=None, *, rule=None):
        """Read a grid as people and programs print it, or as `to_string` or `str` wrote it.

        Raises `InvalidBoardError`, which names the doubt, if the text could mean two boards.
        `rule` is for a text that names none, which is otherwise freestyle.

        >>> Board.from_string("x o . / . x . / . . .").turn
        Player.O
        """
        return as_class(cls, from_text(text, k, turn, rule, False))

    @classmethod
    def from_array(cls, array, k=None, turn=None, *, rule="freestyle"):
        """Read an array or nested lists of 1, -1 (or 2) and 0, or of "X", "O" and blanks.

        A row may also be a string, as in ["X..", ".O.", "..."].

        >>> Board.from_array([[1, 0, 0], [0, -1, 0], [0, 0, 0]])
        Board.from_string('X../.O./...')
        """
        grid = grid_of_array(array)
        turn = read_turn(grid.stones, None, turn)
        return as_class(cls, from_grid(grid, k, turn, rule))

    @classmethod
    def from_moves(cls, moves, rows=3, cols=None, k=None, *, turn=X, rule="freestyle"):
        """Play an iterable of moves, or a text such as "h8 h7 i7", on an empty board.

        >>> Board.from_moves("h8 h7", 15).moves
        (112, 97)
        """
        return names.push_all(cls(rows, cols, k, turn=turn, rule=rule), moves)

    @property
    @cython.critical_section
    def rule(self):
        """One of "freestyle", "exact" and "renju".

        >>> Board(15, rule="renju").rule
        'renju'
        """
        ready(self)
        return (<Ruleset>self.pos.rules.owner).game

    @cython.critical_section
    def forbidden_moves(self):
        """Return the empty cells that the side to move may not take, in ascending order.

        Only X has any, under renju, and none once the game is won.

        >>> board = Board.from_moves("g8 a1 h8 a3 i7 a5 i6 a7", 15, rule="renju")
        >>> [board.name(move) for move in board.forbidden_moves()]
        ['i8']
        """
        cdef Bitboard forbidden = forbidden_now(self)
        return cell_list(self.pos.geometry, &forbidden)

    @cython.critical_section
    def __str__(self):
        cdef Bitboard forbidden = forbidden_now(self)
        return write_diagram(&self.pos, &forbidden, options_of(self))

    # These three are the base class's. CPython calls a method faster on its very own class.

    @cython.critical_section
    def push(self, move):
        """Play a move. Raises `IllegalMoveError`, and changes nothing, if it cannot be played.

        >>> board = Board()
        >>> board.push("b2"); board.push((0, 1)); board.push(8)
        >>> board
        Board.from_string('.O./.X./..X')
        """
        cdef long cell = small_int(move)
        self.push_move(cell if 0 <= cell < ready(self).cells else self.read_cell(move))

    @cython.critical_section
    def pop(self):
        """Take back the last move and return its cell. Raises `IndexError` if there is none.

        >>> Board.from_moves("a1 b2").pop()
        4
        """
        return self.pop_move()

    @cython.critical_section
    def legal_moves(self):
        """Return the cells that may be played in ascending order, or [] once the game is over.

        >>> Board.from_string("XOX/.O./OX.").legal_moves()
        [3, 5, 8]
        """
        cdef const Geometry* geometry = ready(self)
        cdef Bitboard legal = legal_bits(&self.pos)
        return cell_list(geometry, &legal)

    def __reduce__(self):
        if type(self) is not Board:
            return Game.__reduce__(self)
        return restore_board, (Game.to_string(self, moves=True),)

    cdef int load(self, text) except -1:
        return self.copy_from(from_text(text, None, None, None, True))

    cdef str objection(self, Move move):
        cdef const Geometry* geometry = self.pos.geometry
        cdef Violation violation = violation_among(
            geometry, self.pos.stones[0].words, self.pos.stones[1].words, geometry.bit_of[move]
        )
        if violation == OVERLINE:
            return "renju forbids X an overline, which is six or more in a row"
        return f"renju forbids X a double {'four' if violation == TWO_FOURS else 'three'}"

    def _forbidden_cells(self):
        return Board.forbidden_moves(self)

    def _goal(self):
        if self.rule == "renju":
            return "Five in a row wins, but X may not make six, two fours or two threes"
        return f"Exactly {Game._goal(self)}" if self.rule == "exact" else Game._goal(self)

    def _settings(self):
        return {"rows": self.rows, "cols": self.cols, "k": self.k, "rule": self.rule}

    @cython.critical_section
    def _options(self):
        return options_of(self)

    @cython.critical_section
    def _history_options(self):
        # No stone moves or goes, so taking these back from the grid gives the start.
        cdef int ply
        moves = [move_name(self, self.history[ply]) for ply in range(self.plies)]
        return {"moves": ",".join(moves)}

    @cython.critical_section
    def _central_move(self):
        """The legal move nearest to the centre; the board must have one."""
        cdef const Geometry* geometry = ready(self)
        cdef Cell cell, best = -1
        for cell in range(geometry.cells):
            if is_legal(&self.pos, cell) and (
                best < 0 or off_centre(geometry, cell) < off_centre(geometry, best)
            ):
                best = cell
        return best

    @cython.critical_section
    def _own_symmetry_maps(self):
        """Those of `symmetry_maps` that leave the position as it is."""
        ready(self)
        found = symmetries_of(&self.pos) | 1
        return [cells for i, cells in enumerate(Game.symmetry_maps(self)) if (found >> i) & 1]


def restore_board(text):
    """As `restore`, for a plain `Board`. A pickle is a third quicker if it names no class."""
    return restore(Board, 1, text)


cdef Bitboard forbidden_now(Board board) except *:
    cdef Bitboard none
    ready(board)
    if is_restricted(&board.pos) and board.pos.winner == NOBODY:
        return forbidden_bits(&board.pos)
    clear_bits(&none)
    return none


cdef inline long default_k(long rows, long cols) noexcept:
    """As `checks.default_k`, a call of which would triple the time of `to_string` and `Board()`."""
    return min(rows, cols, LONGEST_DEFAULT_K)


cdef dict options_of(Board board):
    cdef const Geometry* geometry = ready(board)
    cdef dict options = {}
    if board.pos.rules.k != default_k(geometry.rows, geometry.cols):
        options["k"] = str(board.pos.rules.k)
    rule = (<Ruleset>board.pos.rules.owner).game
    if rule != FREESTYLE and rule in checks.RULES:
        options["rule"] = rule
    return with_turn(options, &board.pos)


cdef inline long small_int(number) noexcept:
    """A plain int as a C one, or -1 for anything else, which then takes the slow path."""
    try:
        return <long>number if type(number) is int else -1
    except OverflowError:
        return -1


cdef const Rules* checked_rules(rows, cols, k, rule) except NULL:
    """Good, plain arguments are read here, which is several times faster than `checks.game`."""
    cdef long height = small_int(rows), width = height if cols is None else small_int(cols)
    cdef long length = default_k(height, width) if k is None else small_int(k)
    cdef bint fits = min(height, width, length) >= 1 and length <= max(height, width) <= MAX_SIDE
    if fits and rule is FREESTYLE:
        return freestyle_rules(height, width, length)
    if fits and (rule is EXACT or (rule is RENJU and length == RENJU_K)):
        return board_rules(rule, height, width, length)
    height, width, length, rule = checks.game(rows, cols, k, rule)
    return board_rules(rule, height, width, length)


cdef Board from_grid(grid, k, turn, rule):
    cdef Board board = Board.__new__(Board)
    rows, cols, stones = <tuple>grid
    board.set_up(checked_rules(rows, cols, k, rule), stones, turn)
    return board


cdef Board from_text(text, k, turn, rule, bint strict):
    cdef dict options
    grid, options, marked = read_board(text, rule, strict)
    if "k" in options:
        written = positions.read_number(options["k"], "k")
        if k is not None and checks.integer(k, "k") != written:
            raise InvalidBoardError(
                f"the argument k={checks.show(k)} contradicts the text's k={written}"
            )
        k = written
    rule = options["rule"]
    turn = read_turn(grid.stones, options.get("turn"), turn)
    board = from_grid(grid, k, turn, rule)
    if marked:
        positions.check_forbidden_marks(board, marked)
    if "moves" in options:
        try:
            replay(board, names.split_moves(options["moves"]))
        except IllegalMoveError as error:
            raise InvalidBoardError(f"moves= does not lead to this grid: {error}") from None
    return board


cdef int replay(Board board, list moves) except -1:
    """Lift the moves' stones from the board, last first, and then play them again."""
    cdef short[MAX_CELLS] cells
    cdef int ply, plies = len(moves)
    cdef Bit bit
    if plies > board.pos.geometry.cells:
        raise IllegalMoveError("there are more moves than cells")
    for ply in reversed(range(plies)):
        cells[ply] = board.read_cell(moves[ply])
        bit = board.pos.geometry.bit_of[cells[ply]]
        board.pos.side ^= 1
        if owner(&board.pos, bit) != board.pos.side:
            raise IllegalMoveError(f"expected a stone of {board.turn} on {board.name(cells[ply])}")
        lift_stone(&board.pos, board.pos.side, bit)
    if plies and not settle_winner(&board.pos):
        raise IllegalMoveError(f"{board.turn} had already won before them")
    for ply in range(plies):
        board.push_move(cells[ply])
    return 0


cdef as_class(cls, Board board):
    """The board as an instance of a subclass, whose own `__init__` gets to run."""
    if cls is Board:
        return board
    made = cls(board.rows, board.cols, board.k, turn=board.turn, rule=board.rule)
    return filled_from(made, board)
