"""What Board and the variants have in common: stones on a grid, and the moves that led there.

Without the GIL, each method that touches a position is a critical section on its board. That acts
as the GIL does: it may be let go whenever Python code runs, so a method reads the position afresh
after any such call. With the GIL it costs nothing.
"""

cimport cython
from cpython.list cimport PyList_GET_ITEM, PyList_New
from cpython.long cimport PyLong_AsLongAndOverflow
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.object cimport PyObject, PyTypeObject, Py_TYPE
from cpython.sequence cimport PySequence_Fast_ITEMS
from cpython.type cimport PyType_IsSubtype
from libc.string cimport memcpy, memset

from ._arrays cimport grid_array, mask_array, planes_array
from ._kernel.base.bitboard cimport Bit, Word, size_of
from ._kernel.base.platform cimport lowest_bit
from ._kernel.base.sets cimport both, either
from ._kernel.game.geometry cimport DIRECTIONS, MAX_CELLS, MAX_SIDE
from ._kernel.game.moves cimport (
    NO_CELL,
    has_captures,
    has_slides,
    is_legal,
    legal_bits,
    play,
    settle_winner,
    source_of,
    target_of,
    undo,
    winning_bits,
)
from ._kernel.game.pente cimport capture_threats, capturing_bits
from ._kernel.game.position cimport (
    NOBODY,
    is_finished,
    owner,
    put_stone,
    same_position,
    start_position,
)
from ._kernel.game.rules cimport GOMOKU_GAME, require
from ._kernel.game.runs cimport (
    bits_in_runs,
    cells_in_windows,
    in_winning_run,
    run_beyond,
    window_gaps,
)
from ._kernel.game.snapshot cimport Snapshot
from ._kernel.game.symmetry cimport source_cell
from ._notation.positions cimport with_turn, write_diagram, write_position

from . import _subclasses
from . import _checks as checks
from ._notation import names, positions
from .errors import IllegalMoveError, InvalidBoardError
from .player import O, X

cdef extern from "Python.h":
    """
    /* Without the GIL, threads would fight over the count of references to an object that they
       share. So high a count makes the object immortal, and then nobody counts. Only the thread
       that made an object can do that to it. */
    #if defined(Py_GIL_DISABLED)
    static void ttt_share(PyObject* item) {
        if (_Py_IsOwnedByCurrentThread(item)) Py_SET_REFCNT(item, PY_SSIZE_T_MAX);
    }
    #else
    #define ttt_share(item) ((void)(item))
    #endif
    """
    PyObject* Py_NewRef(PyObject* item)
    void share "ttt_share"(object item)

PICKLE_VERSION = 1

cdef tuple PLAYERS = (None, X, O)  # By side + 1.
cdef tuple CELLS = tuple(range(MAX_CELLS))  # Ready-made, so that a list of moves makes no int.
cdef tuple NAMES = names.CELL_NAMES
cdef dict PLACES = {name: place for place, name in enumerate(NAMES)}
for shared in (CELLS, PLAYERS, *CELLS, *PLAYERS):
    share(shared)
del shared


cdef class Game:
    """The base of `Board` and of the variants."""

    def __dealloc__(self):
        PyMem_Free(self.history)

    cdef void start(self, const Rules* rules, Side side) noexcept:
        start_position(&self.pos, rules, side)
        self.plies = 0

    cdef int set_up(self, const Rules* rules, stones, turn, tuple pairs=(0, 0)) except -1:
        """Start from a checked grid of the rules' size, with `pairs` captured by each side."""
        cdef Position pos
        cdef Cell cell
        cdef PyObject* zero = <PyObject*>CELLS[0]  # Most cells hold this very object.
        start_position(&pos, rules, side_of(turn))
        pos.pairs[0], pos.pairs[1] = pairs
        if len(<list?>stones) != pos.geometry.cells:
            raise InvalidBoardError("the grid does not have the board's size")
        for cell in range(pos.geometry.cells):
            if PyList_GET_ITEM(stones, cell) != zero and (stone := (<list>stones)[cell]):
                put_stone(&pos, <long>stone < 0, pos.geometry.bit_of[cell])
        if not settle_winner(&pos):
            raise InvalidBoardError(f"{turn} is to move but already has {rules.k} in a row")
        self.pos, self.plies = pos, 0
        return 0

    cdef int make_room(self, int plies) except -1:
        cdef void* larger
        if plies > self.room:
            larger = PyMem_Realloc(self.history, plies * sizeof(uint16_t))
            if larger == NULL:
                raise MemoryError
            self.history, self.room = <uint16_t*>larger, plies
        return 0

    cdef Move pop_move(self) except -1:
        ready(self)
        if self.plies == 0:
            raise IndexError("there is no move to take back")
        cdef Move move = self.history[self.plies - 1]
        undo(&self.pos, move, self.last_captures())
        self.plies -= 1
        return move

    cdef Cell read_cell(self, move) except -1:
        # Converting a move can run the caller's code, which may even give the board another size.
        # So the geometry is read afterwards.
        cdef const Geometry* geometry
        cdef int overflow = 0
        cdef long cell
        if type(move) is int:
            cell = PyLong_AsLongAndOverflow(move, &overflow)
            if 0 <= cell < ready(self).cells:
                return cell
        elif type(move) is str and (place := PLACES.get(move)) is not None:
            cell, geometry = place, ready(self)
            if cell // <int>MAX_SIDE < geometry.rows and cell % <int>MAX_SIDE < geometry.cols:
                return cell // <int>MAX_SIDE * geometry.cols + cell % <int>MAX_SIDE
        if isinstance(move, str):
            row, col = names.read_name(move)
        elif isinstance(move, (tuple, list)):
            if len(move) != 2:
                raise IllegalMoveError(f"{checks.show(move)} is no move: expected (row, col)")
            row, col = move
            row, col = checks.integer(row, "a row"), checks.integer(col, "a column")
        else:
            try:
                number = checks.integer(move, "a move")
            except TypeError:
                raise TypeError(
                    "a move must be a cell number, a (row, col) pair or a name such as 'b2', "
                    f"not {checks.show(move)}"
                ) from None
            cell = PyLong_AsLongAndOverflow(number, &overflow)
            geometry = ready(self)
            if 0 <= cell < geometry.cells:
                return cell
            move, row, col = number, -1, -1
        geometry = ready(self)
        if 0 <= row < geometry.rows and 0 <= col < geometry.cols:
            return <int>row * geometry.cols + <int>col
        raise IllegalMoveError(
            f"{checks.show(move)} is off the {geometry.rows}x{geometry.cols} board: expected "
            f"0 to {geometry.cells - 1}, or a1 to "
            f"{names.cell_name(geometry.rows - 1, geometry.cols - 1)}",
            reason="off the board",
        )

    cdef int load(self, text) except -1:
        raise InvalidBoardError("the pickle is damaged: it holds no board")

    cdef int copy_from(self, Game other) except -1:
        ready(other)
        self.make_room(other.plies)
        self.pos, self.plies = other.pos, other.plies
        if other.plies:
            memcpy(self.history, other.history, other.plies * sizeof(uint16_t))
        return 0

    cdef Move read_move(self, move) except -1:
        return self.read_cell(move)

    cdef int push_move(self, Move move) except -1:
        if not is_legal(&self.pos, move):
            refuse_move(self, move)
        if self.plies == self.room:
            # The first block holds a game that only fills cells; others may need more.
            self.make_room(
                self.pos.geometry.cells if self.room < self.pos.geometry.cells else 2 * self.room
            )
        self.history[self.plies] = move
        self.plies += 1
        return play(&self.pos, move)

    cdef Rays last_captures(self) noexcept:
        return 0

    cdef str objection(self, Move move):
        return "the rules forbid it"

    @property
    @cython.critical_section
    def rows(self):
        """The number of rows.

        >>> Board(5, 6).rows
        5
        """
        return ready(self).rows

    @property
    @cython.critical_section
    def cols(self):
        """The number of columns.

        >>> Board(5, 6).cols
        6
        """
        return ready(self).cols

    @property
    @cython.critical_section
    def k(self):
        """How many in a row win.

        >>> Board(4).k, Board(20).k
        (4, 5)
        """
        ready(self)
        return self.pos.rules.k

    @property
    @cython.critical_section
    def turn(self):
        """The side to move. It passes after the last move of a game too.

        >>> Board.from_moves("b2").turn
        Player.O
        """
        ready(self)
        return PLAYERS[self.pos.side + 1]

    @property
    @cython.critical_section
    def moves(self):
        """The moves pushed so far. Stones set up from a grid are not among them.

        >>> Board.from_moves("b2 a1").moves
        (4, 0)
        """
        ready(self)
        return tuple([self.history[i] for i in range(self.plies)])

    @property
    @cython.critical_section
    def is_over(self):
        """Whether the game is won or drawn.

        >>> Board.from_string("XXX/OO./...").is_over
        True
        """
        ready(self)
        return is_finished(&self.pos)

    @property
    @cython.critical_section
    def winner(self):
        """X or O once one of them has won, and otherwise None.

        >>> Board.from_string("XXX/OO./...").winner
        Player.X
        """
        ready(self)
        return PLAYERS[self.pos.winner + 1]

    @property
    @cython.critical_section
    def winning_line(self):
        """Every cell of every winning run, in ascending order, or ().

        >>> Board.from_string("X.O/.XO/..X").winning_line
        (0, 4, 8)
        """
        cdef const Geometry* geometry = ready(self)
        cdef Bitboard line
        if self.pos.winner == NOBODY:
            return ()
        line = bits_in_runs(&self.pos, self.pos.winner, self.pos.stones[self.pos.winner])
        return tuple(cell_list(geometry, &line))

    @cython.critical_section
    def __getitem__(self, move):
        cdef Cell cell = self.read_cell(move)
        return PLAYERS[owner(&self.pos, self.pos.geometry.bit_of[cell]) + 1]

    def __iter__(self):
        raise TypeError(f"a {type(self).__name__} is not iterable: use legal_moves() or to_numpy()")

    @cython.critical_section
    def push(self, move):
        """Play a move. Raises `IllegalMoveError`, and changes nothing, if it cannot be played."""
        self.push_move(self.read_move(move))

    @cython.critical_section
    def pop(self):
        """Take back the last move and return it. Raises `IndexError` if there is none."""
        return self.pop_move()

    @cython.critical_section
    def legal_moves(self):
        """Return the cells that may be played in ascending order, or [] once the game is over."""
        cdef const Geometry* geometry = ready(self)
        cdef Bitboard legal = legal_bits(&self.pos)
        return cell_list(geometry, &legal)

    @cython.critical_section
    def is_legal(self, move):
        """Return False wherever `push` would raise `IllegalMoveError`.

        >>> [Board.from_moves("b2").is_legal(move) for move in ("a1", "b2", "z9")]
        [True, False, False]
        """
        cdef Move number
        try:
            number = self.read_move(move)
        except IllegalMoveError:
            return False
        return is_legal(&self.pos, number)

    @cython.critical_section
    def winning_moves(self, player=None):
        """Return the moves with which `player`, by default the side to move, would win at once.

        >>> Board.from_string("XX./OO./...").winning_moves(O)
        [5]
        """
        cdef Side side = self.pos.side if player is None else side_of(player)
        cdef const Geometry* geometry = ready(self)
        cdef Bitboard winning = winning_bits(&self.pos, side)
        return [] if self.pos.winner != NOBODY else cell_list(geometry, &winning)

    @cython.critical_section
    def can_win(self, player):
        """Return whether `player` has won, or has a line with room and the turns to fill it.

        Renju's forbidden moves are not considered, since they come and go.
        Raises `TypeError` in a game where a capture or a slide can open a line again.

        >>> board = Board.from_string("XOX/XO./OX.")
        >>> board.can_win(X), board.can_win(O)
        (False, False)
        """
        ready(self)
        require(self.pos.rules, GOMOKU_GAME, "can_win")
        cdef Side side = side_of(player)
        cdef const Geometry* geometry = self.pos.geometry
        cdef int direction, turns = (self.pos.empties + (side == self.pos.side)) // 2
        cdef Cell cell
        if is_finished(&self.pos):
            return self.pos.winner == side
        for cell in range(geometry.cells):
            for direction in range(DIRECTIONS):
                if turns >= window_gaps(
                    &self.pos, side, geometry.bit_of[cell], geometry.steps[direction]
                ):
                    return True
        return False

    @cython.critical_section
    def cell(self, move):
        """Return the number of a move in any spelling.

        >>> Board().cell("c2"), Board().cell((1, 2))
        (5, 5)
        """
        return self.read_move(move)

    def parse(self, text):
        """Return the legal move that a person means: a name, "row,col" from 1, or on 3×3 a digit.

        Raises `IllegalMoveError` with a sentence for that person, which never repeats the text.

        >>> [Board().parse(text) for text in ("C 2", "2,3", "6")]
        [5, 5, 5]
        """
        from ._notation import typed_moves
        return typed_moves.parse(base_copy(self, "parse"), text)

    @cython.critical_section
    def coords(self, move):
        """Return a cell's (row, col), both from 0.

        >>> Board().coords("c2")
        (1, 2)
        """
        cdef Cell cell = self.read_cell(move)
        return cell // self.pos.geometry.cols, cell % self.pos.geometry.cols

    @cython.critical_section
    def name(self, move):
        """Return a move's name: its column as a letter, and its row from 1 at the top.

        >>> Board().name(5)
        'c2'
        """
        return move_name(self, self.read_move(move))

    @cython.critical_section
    def key(self, symmetric=False):
        """Return an integer that is equal exactly for equal boards, or for symmetric ones.

        It may change between versions: store `to_string()`.

        >>> left, right = Board.from_moves("a1"), Board.from_moves("c1")
        >>> left.key() == right.key(), left.key(symmetric=True) == right.key(symmetric=True)
        (False, True)
        """
        cdef bint among_images = symmetric
        ready(self)
        cdef Position pos = self.pos
        cdef int images = pos.geometry.symmetries if among_images else 1
        return int.from_bytes(min([key_bytes(&pos, image) for image in range(images)]), "little")

    def symmetries(self):
        """Return the board's images, with their moves, in the order of `symmetry_maps`.

        Identity, half turn, left-right, up-down; if square, also the quarter turns anticlockwise
        and clockwise, transpose and anti-transpose.

        >>> [image.to_string() for image in Board.from_moves("a1", 2, 3).symmetries()]
        ['X../...', '.../..X', '..X/...', '.../X..']
        """
        cdef Game plain = base_copy(self, "symmetries")
        images = [image_of(type(self), plain, i) for i in range(plain.pos.geometry.symmetries)]
        for image in images:  # Last, since this can run a subclass's code.
            _subclasses.set_state(image, _subclasses.state_of(self))
        return images

    @cython.critical_section
    def symmetry_maps(self):
        """Return tuples `p` with `symmetries()[i][c] == board[p[c]]`.

        >>> Board(1, 3).symmetry_maps()
        [(0, 1, 2), (2, 1, 0), (2, 1, 0), (0, 1, 2)]
        """
        cdef const Geometry* geometry = ready(self)
        return [
            tuple([source_cell(geometry, symmetry, cell) for cell in range(geometry.cells)])
            for symmetry in range(geometry.symmetries)
        ]

    @cython.critical_section
    def to_numpy(self):
        """Return an int8 array of rows × cols, with X = 1 and O = -1.

        >>> Board.from_moves("a1 c2", 2, 3).to_numpy().tolist()
        [[1, 0, 0], [0, 0, -1]]
        """
        ready(self)
        return grid_array(self.pos)

    @cython.critical_section
    def observe(self, out=None):
        """Return an int8 array (2, rows, cols): the stones of the side to move, then the others.

        With `out`, that array is filled and returned.

        >>> Board.from_moves("a1", 1, 3, 2).observe().tolist()
        [[[0, 0, 0]], [[1, 0, 0]]]
        """
        ready(self)
        return planes_array(self.pos, out)

    @cython.critical_section
    def legal_mask(self, out=None):
        """Return a bool array that is true at each of `legal_moves()`, or fill `out` with it.

        It has an item for each cell; in terni lapilli, for each of the 90 move numbers.

        >>> Board.from_moves("a1", 1, 3, 2).legal_mask().tolist()
        [False, True, True]
        """
        ready(self)
        return mask_array(self.pos, out)

    def to_svg(self, *, numbers=False, values=None, size=None, marks=None):
        """Return a picture, `size` pixels wide.

        With `numbers`, stones show their move numbers. `values` is what `solve_moves` returns.
        `marks` maps moves to labels of up to six characters.

        >>> 'width="120"' in Board.from_moves("b2").to_svg(size=120)
        True
        """
        from ._pictures import scene, svg
        return svg.draw(scene.describe(base_copy(self, "to_svg"), numbers, values, marks), size)

    def to_png(self, *, numbers=False, values=None, size=None, marks=None):
        """Return the picture of `to_svg` as the bytes of a PNG file. It needs the extra `png`.

        >>> Board.from_moves("b2").to_png(size=120)[1:4]
        b'PNG'
        """
        from ._pictures import png, scene
        return png.draw(scene.describe(base_copy(self, "to_png"), numbers, values, marks), size)

    def to_text(self, style="plain"):
        """Return a diagram that `from_string` reads: as `str` has it, or in "emoji" for a chat.

        >>> print(Board.from_moves("b1 a1", 2, 3).to_text("emoji")[6:])
        ⭕❌⬜ 1
        ⬜⬜⬜ 2
        """
        from ._pictures import emoji, scene
        if not isinstance(style, str):
            raise TypeError(f"style must be a string, not {checks.show(style)}")
        if style not in ("plain", "emoji"):
            raise ValueError(f"style must be 'plain' or 'emoji', not {checks.show(style)}")
        board = base_copy(self, "to_text")
        if style == "plain":
            return str(board)
        return emoji.write(scene.describe(board, False, None), board._options())

    def to_dict(self):
        """Return all that a page needs to draw the board, and its moves, in plain JSON types.

        >>> data = Board.from_moves("b1", 2, 3).to_dict()
        >>> data["grid"], data["turn"], data["legal_moves"]
        ([[None, 'X', None], [None, None, None]], 'O', [0, 2, 3, 4, 5])
        """
        from ._notation import dictionaries
        return dictionaries.write(base_copy(self, "to_dict"))

    @classmethod
    def from_dict(cls, data):
        """Read what `to_dict` wrote, or a part of it that has "position", "moves" or "grid".

        Raises `InvalidBoardError` if the keys contradict each other. Unknown keys are ignored.

        >>> Board.from_dict({"rows": 4, "k": 3, "moves": [5]})
        Board.from_string('..../.X../..../.... k=3')
        """
        from ._notation import dictionaries
        board = dictionaries.read(<object>own_class(<PyTypeObject*>cls), data)
        return board if type(board) is cls else cls.from_string(board.to_string(moves=True))

    def _repr_svg_(self):
        return self.to_svg()

    @cython.critical_section
    def to_string(self, *, moves=False):
        """Return the position as one line that `from_string` reads, with `moves` its history too.

        >>> Board.from_moves("b2 c1").to_string(moves=True)
        '..O/.X./... moves=b2,c1'
        """
        options = self._options()
        if moves and self.plies:
            options.update(self._history_options())
        ready(self)
        return write_position(&self.pos, options)

    @cython.critical_section
    def __str__(self):
        options = self._options()
        ready(self)
        return write_diagram(&self.pos, NULL, options)

    @cython.critical_section
    def __repr__(self):
        if self.pos.geometry == NULL:
            return f"<{type(self).__name__} without a position>"
        return f"{type(self).__name__}.from_string({Game.to_string(self)!r})"

    def copy(self):
        """Return an independent board with the same position and moves.

        >>> board = Board.from_moves("b2")
        >>> board.copy().push("a1")
        >>> board.moves
        (4,)
        """
        cdef Game twin = copy_as(type(self), self)
        if Py_TYPE(self) != own_class(Py_TYPE(self)):
            _subclasses.set_state(twin, _subclasses.state_of(self))
        return twin

    def __copy__(self):
        return self.copy()

    def __deepcopy__(self, memo):
        import copy
        twin = memo[id(self)] = copy_as(type(self), self)
        _subclasses.set_state(twin, copy.deepcopy(_subclasses.state_of(self), memo))
        return twin

    def __reduce__(self):
        text = Game.to_string(self, moves=True)
        if Py_TYPE(self) == own_class(Py_TYPE(self)):
            return restore, (type(self), PICKLE_VERSION, text)
        return restore, (type(self), PICKLE_VERSION, text), _subclasses.state_of(self)

    def __eq__(self, other):
        if not isinstance(other, Game):
            return NotImplemented
        with cython.critical_section(self, other):
            ready(self)
            ready(other)
            return same_position(&self.pos, &(<Game>other).pos)

    def __sizeof__(self):
        return type(self).__basicsize__ + self.room * sizeof(uint16_t)

    # What the rest of the package asks of a board, so that it need not ask which game this is.

    @property
    @cython.critical_section
    def _rules(self):
        ready(self)
        return <object>self.pos.rules.owner

    @cython.critical_section
    def _snapshot(self):
        cdef Snapshot shot = Snapshot.__new__(Snapshot)
        cdef const Geometry* geometry = ready(self)
        cdef int age
        shot.pos = self.pos
        for age in range(min(self.plies, 2)):
            shot.recent[age] = geometry.bit_of[
                target_of(&self.pos, self.history[self.plies - 1 - age])
            ]
        return shot

    @cython.critical_section
    def _empty(self):
        """A new game under the same rules."""
        cdef Game empty = blank(<object>own_class(Py_TYPE(self)))
        ready(self)
        empty.start(self.pos.rules, 0)
        return empty

    def _after(self, move):
        """A copy on which the move has been played."""
        board = self.copy()
        board.push(move)
        return board

    def _passed(self):
        """The same stones, with the other side to move and no history."""
        cdef Game board = base_copy(self, "a pass")
        board.pos.side, board.plies = board.pos.side ^ 1, 0
        if board.pos.winner == NOBODY:
            settle_winner(&board.pos)  # Under renju, X may have no legal move.
        return board

    @cython.critical_section
    def _empties(self):
        ready(self)
        return self.pos.empties

    @cython.critical_section
    def _grid(self):
        cdef const Geometry* geometry = ready(self)
        cdef Position pos = self.pos
        cdef int[3] marks = [0, 1, -1]
        stones = [marks[owner(&pos, geometry.bit_of[cell]) + 1] for cell in range(geometry.cells)]
        return names.Grid(geometry.rows, geometry.cols, stones)

    @cython.critical_section
    def _ends(self, move):
        """The cell that a move leaves, or None for a new stone; and the cell that it takes."""
        cdef Move number = self.read_move(move)
        cdef Cell source = source_of(&self.pos, number)
        return None if source == NO_CELL else source, target_of(&self.pos, number)

    @cython.critical_section
    def _captured_pairs(self):
        """By X and by O, or None in a game without captures."""
        ready(self)
        return (self.pos.pairs[0], self.pos.pairs[1]) if has_captures(self.pos.rules) else None

    @cython.critical_section
    def _forcing_candidates(self):
        """The legal moves that might make a three or more, or capture, or threaten to."""
        cdef const Geometry* geometry = ready(self)
        if has_slides(self.pos.rules):
            return self.legal_moves()
        cdef Bitboard found = cells_in_windows(&self.pos, self.pos.side, 3)
        if has_captures(self.pos.rules):
            found = either(found, capturing_bits(&self.pos, self.pos.side))
            found = either(found, capture_threats(&self.pos, self.pos.side))
        found = both(found, legal_bits(&self.pos))
        return cell_list(geometry, &found)

    @cython.critical_section
    def _winning_runs(self):
        """The first and the last cell of each winning run."""
        cdef const Geometry* geometry = ready(self)
        cdef Position pos = self.pos
        if pos.winner == NOBODY:
            return []
        cdef const Word* stones = pos.stones[pos.winner].words
        cdef int direction, step
        cdef Bit bit
        runs = []
        for cell in cell_list(geometry, &pos.stones[pos.winner]):
            for direction in range(DIRECTIONS):
                bit, step = geometry.bit_of[cell], geometry.steps[direction]
                if run_beyond(geometry, stones, bit, -step) == 0:
                    if in_winning_run(pos.rules, pos.winner, stones, bit, direction):
                        bit += step * run_beyond(geometry, stones, bit, step)
                        runs.append((cell, geometry.cell_of[bit]))
        return runs

    def _forbidden_cells(self):
        """Those that a picture marks."""
        return []

    def _goal(self):
        """How the game is won, for a person who is about to play it."""
        return f"{self.k} in a row wins"

    def _settings(self):
        """The constructor's arguments for a new game under the same rules."""
        return {}

    @cython.critical_section
    def _options(self):
        """What a position string must say beyond its grid."""
        ready(self)
        return with_turn({}, &self.pos)

    def _history_options(self):
        """What a position string must say to keep the moves."""
        return positions.history_from_start(base_copy(self, "to_string"))


cdef int refuse_unready(game) except -1:
    if game is None:
        raise TypeError("expected a board, not None")
    raise InvalidBoardError(
        f"this {type(game).__name__} has no position: its __init__ must call super().__init__()"
    )


cdef int refuse_move(Game game, Move move) except -1:
    """Raise the error that says why a move is not legal."""
    cdef Cell target = target_of(&game.pos, move)
    cdef Side holder = owner(&game.pos, game.pos.geometry.bit_of[target])
    name = move_name(game, move)
    if is_finished(&game.pos):
        raise IllegalMoveError(f"{name} cannot be played: the game is over", reason="game over")
    if holder == NOBODY:
        cause = game.objection(move)
        raise IllegalMoveError(f"{name} cannot be played: {cause}", reason="forbidden")
    if target == move:
        cause = f"is taken by {PLAYERS[holder + 1]}: expected an empty cell"
    else:
        cause = "cannot be played: expected an empty point"
    raise IllegalMoveError(f"{name} {cause}", reason="taken")


cdef str move_name(Game game, Move move):
    cdef int cols = game.pos.geometry.cols
    cdef Cell source = source_of(&game.pos, move), target = target_of(&game.pos, move)
    name = NAMES[target // cols * MAX_SIDE + target % cols]
    if source == NO_CELL:
        return name
    return f"{NAMES[source // cols * MAX_SIDE + source % cols]}-{name}"


cdef Side side_of(player) except -1:
    if player is PLAYERS[1]:
        return 0
    return checks.player(player, "the player", InvalidBoardError) is O


cdef list cell_list(const Geometry* geometry, const Bitboard* bits):
    """The cells of a set of bits, copied from CELLS a run at a time.

    Neighbouring bits are neighbouring cells, since the spare bit that ends each row is never set.
    """
    cdef list cells = PyList_New(size_of(bits))
    cdef PyObject** out = PySequence_Fast_ITEMS(cells)
    cdef PyObject** numbers
    cdef int i, j, start, length
    cdef Word word, carried
    for i in range(geometry.words):
        word = bits.words[i]
        while word:
            start = lowest_bit(word)
            carried = word + (<Word>1 << start)  # The carry clears the run and sets the next bit.
            length = (lowest_bit(carried) if carried else 64) - start
            numbers = PySequence_Fast_ITEMS(CELLS) + geometry.cell_of[64 * i + start]
            for j in range(length):
                out[j] = Py_NewRef(numbers[j])
            out += length
            word &= carried
    return cells


cdef bytes key_bytes(const Position* pos, int symmetry):
    """An image of the position, lowest byte first. The last three are 0 in freestyle.

        | rows, cols, k, turn: 2 bytes | 2 bits a cell | game, options, is_drawn | pairs: 2 bytes |
    """
    cdef const Geometry* geometry = pos.geometry
    cdef const Rules* rules = pos.rules
    cdef unsigned char[MAX_CELLS] key
    cdef int end = 2 + (geometry.cells + 3) // 4
    cdef int shape = (geometry.rows << 11) | (geometry.cols << 6) | (rules.k << 1) | pos.side
    cdef Cell cell
    cdef Bit bit
    memset(key, 0, sizeof(key))
    key[0], key[1] = shape & 255, shape >> 8
    for cell in range(geometry.cells):
        bit = geometry.bit_of[source_cell(geometry, symmetry, cell) if symmetry else cell]
        key[2 + cell // 4] |= (owner(pos, bit) + 1) << 2 * (cell % 4)
    key[end] = (<int>rules.game << 4) | (rules.options << 1) | pos.is_drawn
    key[end + 1], key[end + 2] = pos.pairs[0], pos.pairs[1]
    return key[:end + 3]


cdef Game image_of(cls, Game game, int symmetry):
    """The image of the starting position, with the images of the moves played on it."""
    cdef Game image = copy_as(<object>Py_TYPE(game), game)
    cdef const Geometry* geometry = ready(image)
    cdef Cell cell, source
    cdef Side side
    cdef Move move
    moves = [image.pop_move() for _ in range(image.plies)]
    cdef Position start = image.pos
    memset(image.pos.stones, 0, sizeof(image.pos.stones))
    image.pos.empties = geometry.cells
    destination = [0] * geometry.cells
    for cell in range(geometry.cells):
        source = source_cell(geometry, symmetry, cell)
        destination[source] = cell
        side = owner(&start, geometry.bit_of[source])
        if side != NOBODY:
            put_stone(&image.pos, side, geometry.bit_of[cell])
    for move in reversed(moves):
        source = source_of(&start, move)
        slide = 0 if source == NO_CELL else geometry.cells * (destination[source] + 1)
        image.push_move(slide + destination[target_of(&start, move)])
    return copy_as(cls, image)


cdef inline PyTypeObject* own_class(PyTypeObject* cls) noexcept:
    """The package's own class that a subclass of Game is, or derives from."""
    while cls != <PyTypeObject*>Game and cls.tp_base != <PyTypeObject*>Game:
        cls = cls.tp_base
    return cls


cdef inline Game blank(cls):
    """An instance without a position. None of a subclass's code runs, not even its `__new__`."""
    cdef tuple no_arguments = ()
    return <Game?>own_class(<PyTypeObject*>cls).tp_new(<type>cls, <PyObject*>no_arguments, NULL)


cdef inline Game copy_as(cls, Game game):
    cdef Game twin = blank(cls)
    with cython.critical_section(game):
        twin.copy_from(game)
    return twin


cdef Game filled_from(made, Game board):
    """Put a board into what a subclass's constructor has made, which could be anything."""
    if not isinstance(made, Game) or own_class(Py_TYPE(made)) != Py_TYPE(board):
        raise TypeError(f"expected a {type(board).__name__}, not {checks.show(made)}")
    with cython.critical_section(made):
        (<Game>made).copy_from(board)
    return made


def base_copy(game, what, only=None):
    """A copy in the package's own class, so that no subclass's code can mislead a search.

    `what` names the caller in an error. `only` has the names of the games that it takes, if so.
    """
    if not isinstance(game, Game):
        raise TypeError(f"{what} takes a board, not {checks.show(game)}")
    ready(game)
    cdef Game copied = copy_as(<object>own_class(Py_TYPE(game)), game)
    if only is not None and copied._rules.game not in only:
        raise TypeError(f"{what} does not apply to {copied._rules.title}")
    return copied


def unfinished_copy(game, what, only=None):
    """A `base_copy` of a game in which there is a move to choose."""
    copied = base_copy(game, what, only)
    if copied.is_over:
        raise IllegalMoveError("there is no move to choose: the game is over", reason="game over")
    return copied


def restore(cls, version, text):
    """Rebuild a pickled board. Pickles name this function as `board.restore`, or by this path."""
    if not (isinstance(cls, type) and PyType_IsSubtype(cls, Game) and isinstance(text, str)):
        raise InvalidBoardError("the pickle is damaged: it holds no board")
    if version != PICKLE_VERSION:
        raise InvalidBoardError(
            f"the pickle has format {checks.show(version)}; this release reads {PICKLE_VERSION}"
        )
    cdef Game game = blank(cls)
    game.load(text)
    return game
