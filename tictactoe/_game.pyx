"""What Board and the variants have in common: stones on a grid, and the moves that led there."""

import copy
import copyreg

from cpython.list cimport PyList_New
from cpython.long cimport PyLong_AsLongAndOverflow
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.object cimport Py_TYPE, PyObject, PyTypeObject
from cpython.sequence cimport PySequence_Fast_ITEMS
from libc.string cimport memcpy

from ._kernel.base.bitboard cimport Bit, Word, size_of
from ._kernel.game.geometry cimport MAX_CELLS, geometry_for, source_cell
from ._kernel.base.platform cimport lowest_bit
from ._kernel.game.position cimport (
    NOBODY,
    bits_in_runs,
    is_finished,
    owner,
    put_stone,
    settle_winner,
    start_position,
)
from ._kernel.game.snapshot cimport Snapshot

from ._run import checks
from ._text import notation
from .errors import IllegalMoveError, InvalidBoardError
from .player import O, X

cdef extern from "Python.h":
    PyObject* Py_NewRef(PyObject* item)

PICKLE_VERSION = 1

cdef tuple PLAYERS = (None, X, O)  # By side + 1.
cdef tuple CELLS = tuple(range(MAX_CELLS))  # Ready-made, so that a list of moves makes no int.


cdef int refuse_unready(game) except -1:
    if game is None:
        raise TypeError("expected a board, not None")
    raise InvalidBoardError(
        f"this {type(game).__name__} has no position: its __init__ must call super().__init__()"
    )


cdef Side side_of(player) except -1:
    if player is X:
        return 0
    return checks.player(player, "the player", InvalidBoardError) is O


cdef list cell_list(const Geometry* geometry, const Bitboard* bits):
    """A run of bits is a run of cells, since a spare bit ends each row."""
    cdef list cells = PyList_New(size_of(bits))
    cdef PyObject** out = PySequence_Fast_ITEMS(cells)
    cdef PyObject** numbers
    cdef int i, j, start, length
    cdef Word word, carried
    for i in range(geometry.words):
        word = bits.words[i]
        while word:
            start = lowest_bit(word)
            carried = word + (<Word>1 << start)
            length = (lowest_bit(carried) if carried else 64) - start
            numbers = PySequence_Fast_ITEMS(CELLS) + geometry.cell_of[64 * i + start]
            for j in range(length):
                out[j] = Py_NewRef(numbers[j])
            out += length
            word &= carried
    return cells


cdef own_state(Game game):
    """A subclass's attributes, in the form that pickle uses."""
    names = copyreg._slotnames(type(game))
    slots = {name: getattr(game, name) for name in names if hasattr(game, name)}
    attributes = getattr(game, "__dict__", None) or None
    return (attributes, slots) if slots else attributes


cdef set_own_state(Game game, state):
    attributes, slots = state if isinstance(state, tuple) else (state, {})
    if attributes:
        game.__dict__.update(attributes)
    for name, value in slots.items():
        setattr(game, name, value)


cdef Game bare_copy(Game game):
    cdef Game twin = game._blank(type(game))
    twin.copy_from(game)
    return twin


def restore(cls, version, text):
    """Rebuild a pickled board. Stored pickles name this function, so it stays here."""
    if not (isinstance(cls, type) and issubclass(cls, Game) and isinstance(text, str)):
        raise InvalidBoardError("the pickle is damaged: it holds no board")
    if version != PICKLE_VERSION:
        raise InvalidBoardError(
            f"the pickle has format {checks.show(version)}; this release reads {PICKLE_VERSION}"
        )
    game = cls._blank(cls)
    game._load(text)
    return game


cdef class Game:
    """The base of `Board` and of the variants."""

    def __dealloc__(self):
        PyMem_Free(self.history)

    cdef int start(self, int rows, int cols, int k, Side side) except -1:
        start_position(&self.pos, geometry_for(rows, cols, k), side)
        self.plies = 0
        return 0

    cdef int make_room(self, int plies) except -1:
        cdef void* larger
        if plies > self.room:
            larger = PyMem_Realloc(self.history, plies * sizeof(uint16_t))
            if larger == NULL:
                raise MemoryError
            self.history = <uint16_t*>larger
            self.room = plies
        return 0

    cdef int copy_from(self, Game other) except -1:
        ready(other)
        self.make_room(other.plies)
        self.pos = other.pos
        self.plies = other.plies
        if other.plies:
            memcpy(self.history, other.history, other.plies * sizeof(uint16_t))
        return 0

    cdef int take_grid(self, grid, int k, turn) except -1:
        """Start from the stones of a checked grid."""
        cdef Position pos
        cdef Cell cell
        rows, cols, _ = checks.shape(grid.rows, grid.cols, k)
        start_position(&pos, geometry_for(rows, cols, k), side_of(turn))
        for cell in range(pos.geometry.cells):
            if grid.stones[cell]:
                put_stone(&pos, grid.stones[cell] < 0, pos.geometry.bit_of[cell])
        if not settle_winner(&pos):
            raise InvalidBoardError(f"{turn} is to move but already has {k} in a row")
        self.pos = pos
        self.plies = 0
        return 0

    cdef Cell read_cell(self, move) except -1:
        # Converting a move can run the caller's code, so the geometry is read afterwards.
        cdef const Geometry* geometry
        cdef int overflow = 0
        cdef long cell
        if isinstance(move, str):
            row, col = notation.read_name(move)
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
            f"{notation.cell_name(geometry.rows - 1, geometry.cols - 1)}"
        )

    cdef int refuse_taken(self, Cell cell) except -1:
        """Raise if the game is over or the cell has a stone."""
        name, stone = Game.name(self, cell), Game.__getitem__(self, cell)
        if is_finished(&self.pos):
            raise IllegalMoveError(f"{name} cannot be played: the game is over")
        if stone is not None:
            raise IllegalMoveError(f"{name} is taken by {stone}: expected an empty cell")
        return 0

    cdef int drop_last_move(self) except -1:
        ready(self)
        if self.plies == 0:
            raise IndexError("there is no move to take back")
        self.plies -= 1
        return self.history[self.plies]

    @property
    def is_over(self):
        ready(self)
        return is_finished(&self.pos)

    @property
    def rows(self):
        return ready(self).rows

    @property
    def cols(self):
        return ready(self).cols

    @property
    def k(self):
        """How many in a row win."""
        return ready(self).k

    @property
    def turn(self):
        """The side to move. It passes after the last move too."""
        ready(self)
        return PLAYERS[self.pos.side + 1]

    @property
    def moves(self):
        """The moves pushed so far. Stones set up from a grid are not among them."""
        ready(self)
        return tuple([self.history[i] for i in range(self.plies)])

    @property
    def winner(self):
        """X, O, or None."""
        ready(self)
        return PLAYERS[self.pos.winner + 1]

    @property
    def winning_line(self):
        """Every cell of every winning run, ascending, or ()."""
        cdef const Geometry* geometry = ready(self)
        cdef Bitboard line
        if self.pos.winner == NOBODY:
            return ()
        line = bits_in_runs(&self.pos, self.pos.winner, &self.pos.stones[self.pos.winner])
        return tuple(cell_list(geometry, &line))

    def __getitem__(self, move):
        cdef Cell cell = self.read_cell(move)
        return PLAYERS[owner(&self.pos, self.pos.geometry.bit_of[cell]) + 1]

    def __iter__(self):
        raise TypeError(f"a {type(self).__name__} is not iterable: use legal_moves() or to_numpy()")

    def cell(self, move):
        """Return the cell number of a move in any spelling."""
        return self.read_cell(move)

    def coords(self, move):
        """Return (row, col), both from 0."""
        cdef Cell cell = self.read_cell(move)
        return cell // self.pos.geometry.cols, cell % self.pos.geometry.cols

    def name(self, move):
        """Return a name such as "b2"."""
        return notation.cell_name(*Game.coords(self, move))

    def symmetries(self):
        """Return the board's images, with their moves, in the order of `symmetry_maps`.

        Identity, half turn, left-right, up-down; if square, also the quarter turns anticlockwise
        and clockwise, transpose and anti-transpose.
        """
        return [image_of(self, symmetry) for symmetry in range(ready(self).symmetries)]

    def symmetry_maps(self):
        """Return tuples `p` with `symmetries()[i][c] == board[p[c]]`."""
        cdef const Geometry* geometry = ready(self)
        return [
            tuple([source_cell(geometry, symmetry, cell) for cell in range(geometry.cells)])
            for symmetry in range(geometry.symmetries)
        ]

    def to_numpy(self):
        """Return an int8 array of rows × cols, with X = 1 and O = -1."""
        import numpy
        rows, cols, stones = self._grid()
        return numpy.array(stones, dtype=numpy.int8).reshape(rows, cols)

    def observe(self):
        """Return an int8 array (2, rows, cols): the stones of the side to move, then the others."""
        import numpy
        grid = Game.to_numpy(self)
        mover = -1 if self.pos.side else 1
        return numpy.array([grid == mover, grid == -mover], dtype=numpy.int8)

    def to_svg(self, *, numbers=False, values=None, size=None):
        """Return a picture, `size` pixels wide.

        With `numbers`, stones show their move numbers. `values` is what `solve_moves` returns.
        """
        from ._text.svg import draw
        return draw(self, numbers=numbers, values=values, size=size)

    def _repr_svg_(self):
        return self.to_svg()

    def to_string(self, *, moves=False):
        """Return the position as one line that `from_string` reads, with `moves` its history too.

        >>> Board.from_moves("b2 c1").to_string(moves=True)
        '..O/.X./... moves=b2,c1'
        """
        options = self._options()
        if moves and self.plies:
            options.update(self._history_options())
        return notation.write_position(self._grid(), options)

    def __str__(self):
        return notation.write_diagram(self._grid(), self._options())

    def __repr__(self):
        if self.pos.geometry == NULL:
            return f"<{type(self).__name__} without a position>"
        return f"{type(self).__name__}.from_string({Game.to_string(self)!r})"

    def copy(self):
        """Return an independent board with the same position and moves."""
        twin = bare_copy(self)
        set_own_state(twin, own_state(self))
        return twin

    def __copy__(self):
        return self.copy()

    def __deepcopy__(self, memo):
        twin = memo[id(self)] = bare_copy(self)
        set_own_state(twin, copy.deepcopy(own_state(self), memo))
        return twin

    def __reduce__(self):
        text = Game.to_string(self, moves=True)
        return restore, (type(self), PICKLE_VERSION, text), own_state(self)

    def __eq__(self, other):
        if not isinstance(other, Game) or kind_of(other) is not kind_of(self):
            return NotImplemented
        ready(self)
        return kind_of(self).key(self) == kind_of(self).key(other)

    def __sizeof__(self):
        return type(self).__basicsize__ + self.room * sizeof(uint16_t)

    def _grid(self):
        cdef const Geometry* geometry = ready(self)
        cdef Position pos = self.pos
        cdef int[3] marks = [0, 1, -1]
        stones = [marks[owner(&pos, geometry.bit_of[cell]) + 1] for cell in range(geometry.cells)]
        return notation.Grid(geometry.rows, geometry.cols, stones)

    def _snapshot(self):
        cdef Snapshot shot = Snapshot.__new__(Snapshot)
        cdef const Geometry* geometry = ready(self)
        cdef int age
        shot.pos = self.pos
        for age in range(min(self.plies, 2)):
            if self.history[self.plies - 1 - age] < geometry.cells:
                shot.recent[age] = geometry.bit_of[self.history[self.plies - 1 - age]]
        return shot

    def _history_options(self):
        return {"moves": ",".join([Game.name(self, move) for move in self.moves])}

    def _move_image(self, move, destination):
        return destination[move]

    def _stones_key(self, bint symmetric):
        """The shape, the turn and the stones, as one exact integer."""
        cdef const Geometry* geometry = ready(self)
        cdef unsigned char[MAX_CELLS] digits
        cdef int symmetry, size = 2 + (geometry.cells + 3) // 4
        cdef int shape = geometry.rows << 11 | geometry.cols << 6 | geometry.k << 1 | self.pos.side
        cdef Cell cell
        cdef Bit bit
        cdef bytes image, least = None
        digits[0], digits[1] = shape & 255, shape >> 8
        for symmetry in range(geometry.symmetries if symmetric else 1):
            for cell in range(geometry.cells):
                bit = geometry.bit_of[source_cell(geometry, symmetry, cell) if symmetry else cell]
                if cell % 4 == 0:
                    digits[2 + cell // 4] = 0
                digits[2 + cell // 4] |= (owner(&self.pos, bit) + 1) << 2 * (cell % 4)
            image = digits[:size]
            if least is None or image < least:
                least = image
        return int.from_bytes(least, "little")


cdef Game image_of(Game game, int symmetry):
    """The image of the starting position, with the images of the moves played on it."""
    cdef Game image = Game.copy(game)
    cdef const Geometry* geometry = ready(image)
    cdef Position start
    cdef Cell cell, source
    cdef Side side
    kind = kind_of(game)
    moves = [kind.pop(image) for _ in range(image.plies)]
    start = image.pos
    start_position(&image.pos, geometry, start.side)
    image.pos.winner = start.winner
    destination = [0] * geometry.cells
    for cell in range(geometry.cells):
        source = source_cell(geometry, symmetry, cell)
        destination[source] = cell
        side = owner(&start, geometry.bit_of[source])
        if side != NOBODY:
            put_stone(&image.pos, side, geometry.bit_of[cell])
    for move in reversed(moves):
        kind.push(image, kind._move_image(image, move, destination))
    return image


cdef kind_of(Game game):
    """The package's own class that a game is, or derives from."""
    cdef PyTypeObject* kind = Py_TYPE(game)
    while kind != <PyTypeObject*>Game and kind.tp_base != <PyTypeObject*>Game:
        kind = kind.tp_base
    return <object>kind


def base_copy(game, what, kinds=None):
    """A plain copy for a search, on which no subclass's code runs. `kinds` lists `_kind`s."""
    if not isinstance(game, Game):
        raise TypeError(f"{what} takes a board, not {checks.show(game)}")
    kind = kind_of(game)
    if kind is Game or (kinds is not None and kind._kind not in kinds):
        raise TypeError(f"{what} does not apply to {kind.__name__}")
    cdef Game plain = kind._blank(kind)
    plain.copy_from(game)
    return plain
