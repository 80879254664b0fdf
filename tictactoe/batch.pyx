"""Many boards, stepped together."""

cimport cython
from cpython.buffer cimport PyBUF_SIMPLE, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport int64_t, int8_t, uint8_t

from ._kernel.base.hashing cimport mix
from ._kernel.enumerate.batch cimport (
    BatchState,
    Status,
    allocate_games,
    first_illegal,
    free_games,
    is_going,
    load_game,
    reset_games,
    sample_moves,
    step_games,
    unload_game,
    write_masks,
    write_planes,
)
from ._kernel.game.geometry cimport Geometry
from ._kernel.game.moves cimport settle_winner
from ._kernel.game.position cimport Position, put_stone, start_position
from ._kernel.game.rules cimport GOMOKU_GAME, Rules, Ruleset, board_rules, require
from .board cimport Board

from . import _checks as checks
from ._game import base_copy
from .errors import IllegalMoveError, InvalidBoardError

__all__ = ["Batch"]

PICKLE_VERSION = 1
MAX_COUNT = 100_000_000
MAX_TOTAL_CELLS = 2_000_000_000

cdef enum Operation:
    # What `perform` can do without the GIL. Each operation reads or writes one array.
    CHECK_AND_STEP
    RESET
    SAMPLE
    MASKS
    PLANES
    TURNS
    WINNERS
    ENDINGS
    LOAD


cdef int64_t perform(BatchState* games, Operation operation, void* data) noexcept nogil:
    """Returns the first game for which the operation was refused, or -1."""
    cdef int8_t* numbers = <int8_t*>data
    cdef const Status* status = games.status
    cdef int64_t game, count = games.count
    if operation == CHECK_AND_STEP:
        game = first_illegal(games, <int64_t*>data)
        if game < 0:
            step_games(games, <int64_t*>data)
        return game
    if operation == LOAD:
        return load_grids(games, numbers)
    if operation == RESET:
        reset_games(games, <uint8_t*>data)
    elif operation == SAMPLE:
        sample_moves(games, <int64_t*>data)
    elif operation == MASKS:
        write_masks(games, <uint8_t*>data)
    elif operation == PLANES:
        write_planes(games, <uint8_t*>data)
    elif operation == TURNS:
        for game in range(count):
            numbers[game] = 1 - 2 * status[game].side
    elif operation == WINNERS:
        for game in range(count):
            numbers[game] = (status[game].winner == 0) - (status[game].winner == 1)
    else:
        for game in range(count):
            numbers[game] = not is_going(status[game])
    return -1


cdef int64_t load_grids(BatchState* games, const int8_t* rows) noexcept nogil:
    """Each row has the turn and then the cells, as 1, -1 or 0."""
    cdef Position pos
    cdef int64_t game
    cdef int cell
    for game in range(games.count):
        if rows[0] != 1 and rows[0] != -1:
            return game
        start_position(&pos, games.rules, rows[0] < 0)
        for cell in range(games.geometry.cells):
            if not -1 <= rows[1 + cell] <= 1:
                return game
            if rows[1 + cell]:
                put_stone(&pos, rows[1 + cell] < 0, games.geometry.bit_of[cell])
        if not settle_winner(&pos):
            return game
        load_game(games, game, &pos)
        rows += 1 + games.geometry.cells
    return -1


cdef str rule_note(rule):
    return "" if rule == "freestyle" else f", rule={rule}"


def restore(cls, version, shape, random, grids, rule="freestyle"):
    """Rebuild a pickled batch. Stored pickles name this function, and old ones have no rule."""
    if version != PICKLE_VERSION:
        raise InvalidBoardError(
            f"the pickle has format {checks.show(version)}; this release reads {PICKLE_VERSION}"
        )
    damaged = InvalidBoardError("the pickle is damaged: it holds no batch")
    if not (isinstance(cls, type) and issubclass(cls, Batch) and type(grids) is bytes):
        raise damaged
    if type(shape) is not tuple or [type(number) for number in (*shape, random)] != [int] * 5:
        raise damaged
    if len(grids) != shape[0] * (1 + shape[1] * shape[2]) or not 0 <= random < 2**64:
        raise damaged
    cdef Batch batch = Batch.__new__(cls)
    Batch.__init__(batch, *shape, rule=rule)
    batch.games.random = random
    if batch.run(LOAD, bytearray(grids)) >= 0:
        raise damaged
    return batch


cdef class Batch:
    """`count` boards of one shape and `rule`, stepped together without the GIL.

    What is returned is a copy. One batch serves one thread at a time.

    >>> batch = Batch(2)
    >>> batch.step([4, 0])
    >>> batch[1], batch.turn.tolist()
    (Board.from_string('X../.../...'), [-1, -1])
    """

    cdef BatchState games
    cdef bint busy

    @cython.critical_section
    def __init__(self, count, rows=3, cols=None, k=None, *, seed=None, rule="freestyle"):
        rows, cols, k, rule = checks.game(rows, cols, k, rule)
        most = min(MAX_COUNT, MAX_TOTAL_CELLS // (rows * cols))
        cdef int64_t size = checks.bounded(count, "count", 0, most)
        cdef const Rules* rules = board_rules(rule, rows, cols, k)
        require(rules, GOMOKU_GAME, "a Batch")
        random = mix(checks.seed(seed))
        if self.games.geometry != NULL:
            raise RuntimeError("a Batch cannot change its size: make a new one")
        if not allocate_games(&self.games, rules, size):
            raise MemoryError
        self.games.random = random

    def __dealloc__(self):
        free_games(&self.games)

    cdef const Geometry* geometry(self) except NULL:
        """Every entry point calls this before it touches the games."""
        if self.games.geometry == NULL:
            raise InvalidBoardError(
                f"this {type(self).__name__} has no boards: "
                "its __init__ must call super().__init__()"
            )
        if self.busy:
            raise RuntimeError("this Batch is busy: give each thread its own")
        return self.games.geometry

    @cython.critical_section
    cdef int64_t run(self, Operation operation, array) except -2:
        """`array` must be contiguous, and of the operation's type and size."""
        cdef Py_buffer view
        cdef int64_t refused
        PyObject_GetBuffer(array, &view, PyBUF_SIMPLE | PyBUF_WRITABLE)
        try:
            self.geometry()
            self.busy = True
            with nogil:
                refused = perform(&self.games, operation, view.buf)
            self.busy = False
        finally:
            PyBuffer_Release(&view)
        return refused

    cdef fill(self, Operation operation, out, tuple shape, dtype):
        """Write a operation's result, which has `shape` for each game, to `out` or a new array."""
        import numpy
        self.geometry()
        shape = (self.games.count, *shape)
        if out is None:
            out = numpy.empty(shape, dtype)
            self.run(operation, out)
            return out
        plain = checks.out_array(out, shape, dtype)
        if plain.flags.c_contiguous and plain.flags.aligned:
            self.run(operation, plain)
        else:
            plain[...] = self.fill(operation, None, shape[1:], dtype)
        return out

    cdef one_each(self, values, name, kinds, expected):
        """The caller's values as an array with one for each game, of one of NumPy's `kinds`."""
        import numpy
        self.geometry()
        array = numpy.asarray(values)
        if array.dtype.kind not in kinds and array.size:
            raise TypeError(f"{name} must be {expected}, not of dtype {array.dtype}")
        if array.shape != (self.games.count,):
            raise ValueError(f"{name} must have shape ({self.games.count},), not {array.shape}")
        return array

    cdef int64_t index_of(self, index) except -1:
        number = checks.integer(index, "a game's index")
        self.geometry()
        if not -self.games.count <= number < self.games.count:
            raise IndexError(f"game {checks.show(number)} is not in a batch of {self.games.count}")
        return number + self.games.count * (number < 0)

    def __len__(self):
        self.geometry()
        return self.games.count

    @property
    def rows(self):
        """The number of rows on each board."""
        return self.geometry().rows

    @property
    def cols(self):
        """The number of columns on each board."""
        return self.geometry().cols

    @property
    def k(self):
        """How many in a row win."""
        self.geometry()
        return self.games.rules.k

    @property
    def rule(self):
        """As `Board.rule`."""
        self.geometry()
        return (<Ruleset>self.games.rules.owner).game

    def step(self, cells):
        """Play one cell in each game, skipping the finished ones.

        If any cell is illegal, raises `IllegalMoveError` and changes no board.
        """
        given = self.one_each(cells, "cells", "iu", "integers")
        # A private copy, so that no other thread can change a cell after it was checked.
        cdef int64_t game = self.run(CHECK_AND_STEP, given.astype("int64", order="C"))
        if game >= 0:
            try:
                Batch.__getitem__(self, game).push(int(given[game]))
            except IllegalMoveError as error:
                message = f"game {game}, cell {given[game]}: {error}"
                raise IllegalMoveError(message, reason=error.reason) from None
            raise IllegalMoveError(f"game {game}: its cell changed during the step")

    def reset(self, where=None):
        """Empty every board, or those for which the bool mask `where` is true."""
        import numpy
        if where is None:
            where = numpy.ones(Batch.__len__(self), bool)
        self.run(RESET, self.one_each(where, "where", "b", "a bool mask").astype(bool, order="C"))

    def random_moves(self, out=None):
        """Return a uniformly random legal cell for each game as int64; -1 for a finished one."""
        return self.fill(SAMPLE, out, (), "int64")

    def legal_mask(self, out=None):
        """Return a bool array (count, cells). A finished game has no legal cell."""
        return self.fill(MASKS, out, (self.geometry().cells,), "bool")

    def observe(self, out=None):
        """Return an int8 array (count, 2, rows, cols), the plane of the side to move first."""
        cdef const Geometry* geometry = self.geometry()
        return self.fill(PLANES, out, (2, geometry.rows, geometry.cols), "int8")

    @property
    def turn(self):
        """An int8 array: 1 where X is to move, -1 where O is."""
        return self.fill(TURNS, None, (), "int8")

    @property
    def winner(self):
        """An int8 array: 1 for X, -1 for O, 0 for nobody."""
        return self.fill(WINNERS, None, (), "int8")

    @property
    def is_over(self):
        """A bool array: true where the game is won or drawn."""
        return self.fill(ENDINGS, None, (), "bool")

    @cython.critical_section
    def __getitem__(self, index):
        cdef Board board = Board.__new__(Board)
        unload_game(&self.games, self.index_of(index), &board.pos)
        return board

    @cython.critical_section
    def __setitem__(self, index, board):
        cdef Board plain = base_copy(board, "a Batch", checks.RULES)
        cdef int64_t game = self.index_of(index)
        if plain.pos.rules != self.games.rules:
            raise InvalidBoardError(
                f"the batch holds {self.rows}x{self.cols} boards with k={self.k}"
                f"{rule_note(self.rule)}, not {plain.rows}x{plain.cols} with k={plain.k}"
                f"{rule_note(plain.rule)}"
            )
        load_game(&self.games, game, &plain.pos)

    def __delitem__(self, index):
        raise TypeError("a Batch cannot change its size: use reset()")

    def __repr__(self):
        if self.games.geometry == NULL:
            return f"<{type(self).__name__} without boards>"
        game = f"{self.rows}x{self.cols} boards, k={self.k}{rule_note(self.rule)}"
        return f"<{type(self).__name__} of {len(self)} {game}>"

    def __reduce__(self):
        import numpy
        cdef const Geometry* geometry = self.geometry()
        turns = self.fill(TURNS, None, (), "int8")[:, None]
        planes = Batch.observe(self).reshape(self.games.count, 2, geometry.cells)
        grids = numpy.hstack([turns, (planes[:, 0] - planes[:, 1]) * turns]).tobytes()
        shape = (self.games.count, geometry.rows, geometry.cols, self.games.rules.k)
        state = getattr(self, "__dict__", None) or None
        rule = (<Ruleset>self.games.rules.owner).game
        return restore, (type(self), PICKLE_VERSION, shape, self.games.random, grids, rule), state
