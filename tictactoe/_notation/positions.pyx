"""Position strings and diagrams: a grid, and then `name=value` options.

A position string is what `to_string` writes, and what pickles and suites store:

    X.O/.X./... k=3 turn=X moves=a1,c1

Its rows have X, O and dots, and a single row ends in a slash. One space comes before each option.
Any other text goes to the forgiving reader in `grids`, which is loaded on first use.
"""

from cpython.list cimport PyList_GET_ITEM
from cpython.object cimport PyObject

from .._kernel.base.bitboard cimport Bit, has_bit, size_of
from .._kernel.game.geometry cimport MAX_SIDE, Geometry
from .._kernel.game.position cimport owner

from .. import _checks as checks
from .._checks import show
from ..errors import IllegalMoveError, InvalidBoardError
from ..player import O, Player, X
from .names import COLUMNS, FORBIDDEN, MAX_TEXT, Grid, push_all

cdef enum:
    LONGEST_DIAGRAM = (MAX_SIDE + 1) * (2 * MAX_SIDE + 3)

cdef const char* MARKS = b".XO"  # By side + 1.
cdef char FORBIDDEN_MARK = ord(FORBIDDEN)
cdef bytes LETTERS = COLUMNS.encode()
cdef object ZERO = 0
cdef object new_tuple = tuple.__new__  # It makes a Grid in a third of the time.
cdef tuple BOARD_OPTIONS = ("k", "rule", "turn", "moves")


# Writing.


cdef turn_by_counts(list stones):
    """Return who is to move if X began and the players alternated, or None if they did not."""
    cdef int lead = 0
    cdef Py_ssize_t cell
    for cell in range(len(stones)):
        if PyList_GET_ITEM(stones, cell) != <PyObject*>ZERO:
            lead += <int>stones[cell]
    return turn_by_lead(lead)


cdef turn_by_lead(int lead):
    """`lead` is the number of X's stones less the number of O's."""
    return X if lead == 0 else O if lead == 1 else None


cdef dict with_turn(dict options, const Position* pos):
    """Add the side to move, unless the stones show it. Those that were captured count too."""
    cdef int lead = size_of(&pos.stones[0]) - size_of(&pos.stones[1])
    turn = O if pos.side else X
    if turn is not turn_by_lead(lead + 2 * (pos.pairs[1] - pos.pairs[0])):
        options["turn"] = str(turn)
    return options


cdef str write_position(const Position* pos, dict options):
    cdef const Geometry* geometry = pos.geometry
    cdef char[LONGEST_DIAGRAM] text
    cdef Bit bit, end = geometry.rows * geometry.stride - (geometry.rows > 1)
    for bit in range(end):  # The spare bit after each row becomes its slash.
        text[bit] = MARKS[owner(pos, bit) + 1] if geometry.cell_of[bit] >= 0 else c"/"
    grid = text[:end].decode("ascii")
    return " ".join([grid, *write_options(options)]) if options else grid


cdef str write_diagram(const Position* pos, const Bitboard* forbidden, dict options):
    """`forbidden` may be NULL."""
    cdef const Geometry* geometry = pos.geometry
    cdef char[LONGEST_DIAGRAM] text
    cdef int row, col, end = 0
    cdef Bit bit
    for row in range(geometry.rows + 1):  # Row 0 has the letters.
        if geometry.rows >= 10:
            text[end] = c"0" + row // 10 if row >= 10 else c" "
            end += 1
        text[end] = c"0" + row % 10 if row else c" "
        for col in range(geometry.cols):
            bit, text[end + 1] = (row - 1) * geometry.stride + col, c" "
            end += 2
            if row == 0:
                text[end] = (<const char*>LETTERS)[col]
            elif forbidden != NULL and has_bit(forbidden, bit):
                text[end] = FORBIDDEN_MARK
            else:
                text[end] = MARKS[owner(pos, bit) + 1]
        text[end + 1] = c"\n"
        end += 2
    if options:
        return text[:end].decode("ascii") + " ".join(write_options(options))
    return text[: end - 1].decode("ascii")


cpdef list write_options(dict options):
    return [f"{name}={value}" for name, value in options.items()]


def marks_by_cell(grid, forbidden):
    marks = ["X" if stone > 0 else "O" if stone else "." for stone in grid.stones]
    for cell in forbidden:
        marks[cell] = FORBIDDEN
    return marks


# Reading. With `strict`, a text that is no position string is refused.


cdef strict_grid(str word):
    """Return the grid that the first word of a position string gives, or None if it is none."""
    cdef Py_ssize_t cols = word.find("/")
    cdef Py_UCS4 sign
    if not 1 <= cols <= MAX_SIDE:
        return None
    cdef Py_ssize_t rows = (len(word) + 1) // (cols + 1)
    if rows > MAX_SIDE or len(word) != max(rows * (cols + 1) - 1, cols + 1):
        return None
    cdef list stones = [0] * (rows * cols)
    cdef Py_ssize_t row = 0, col = 0
    for sign in word:
        if (col == cols) != (sign == "/") or sign not in ".XO/":
            return None
        if sign in "XO":
            stones[row * cols + col] = 1 if sign == "X" else -1
        col += 1
        if sign == "/":
            row, col = row + 1, 0
    return new_tuple(Grid, (rows, cols, stones))


cdef grid_of_array(array):
    """Rows of plain numbers are read here, and all else by the forgiving reader."""
    shape = getattr(array, "shape", None)
    is_small = type(shape) is tuple and len(shape) == 2 and max(shape[0], shape[1]) <= MAX_SIDE
    if is_small and hasattr(array, "tolist"):
        grid = grid_of_numbers(array.tolist())
    elif type(array) is list and len(array) <= MAX_SIDE and set(map(type, array)) == {list}:
        grid = grid_of_numbers([row[: MAX_SIDE + 1] for row in array])  # No other thread has these.
    else:
        grid = None
    if grid is not None:
        return grid
    from . import grids
    return grids.read_array(array)


cdef grid_of_numbers(rows):
    """None unless these are lists of equal length, with 0, 1, and either -1 or 2."""
    if type(rows) is not list or not 1 <= len(<list>rows) <= MAX_SIDE or type(rows[0]) is not list:
        return None
    cdef Py_ssize_t col, cell = 0, cols = len(rows[0])
    cdef double number, nought = 0
    if not 1 <= cols <= MAX_SIDE:
        return None
    cdef list stones = [0] * (len(<list>rows) * cols)
    for row in <list>rows:
        if type(row) is not list or len(<list>row) != cols:
            return None
        for col in range(cols):
            if PyList_GET_ITEM(row, col) != <PyObject*>ZERO:
                item = (<list>row)[col]
                if type(item) is not float and not (type(item) is int and -1 <= item <= 2):
                    return None
                number = item
                nought = number if nought == 0 and number in (-1, 2) else nought
                if number not in (0, 1, nought):
                    return None
                stones[cell] = 1 if number == 1 else -1 if number else 0
            cell += 1
    return new_tuple(Grid, (len(stones) // cols, cols, stones))


cdef tuple strict_position(str text, tuple known):
    """Return the grid and the options of a position string, or None for any other text."""
    cdef list words = text.split(" ")
    cdef dict options = {}
    cdef str word
    grid = strict_grid(words[0])
    if grid is None or not is_printable_ascii(text, len(words[0])):
        return None
    for word in words[1:]:
        name, _, value = word.partition("=")
        if name not in known or name in options or not value or "=" in value:
            return None
        options[name] = value
    return grid, options


cdef bint is_printable_ascii(str text, Py_ssize_t start):
    cdef Py_ssize_t index
    for index in range(start, len(text)):
        if not " " <= text[index] <= "~":
            return False
    return True


cdef tuple try_strictly(text, tuple known, bint strict):
    if not isinstance(text, str):
        raise TypeError(f"a position must be a string, not {show(text)}")
    if len(text) > MAX_TEXT:
        raise InvalidBoardError(
            f"a position has at most {MAX_TEXT:,} characters, not {len(text):,}"
        )
    found = strict_position(text if type(text) is str else str.__str__(text), known)
    if found is None and strict:
        raise InvalidBoardError(f"{show(text)} is not a position string, or is damaged")
    return found


cdef dict checked_options(pairs, tuple known):
    options = {}
    for name, value in pairs:
        if name.lower() not in known:
            raise InvalidBoardError(f"unknown option {name}=; expected {'=, '.join(known)}=")
        if options.setdefault(name.lower(), value).lower() != value.lower():
            raise InvalidBoardError(f"{name}= is given twice, with different values")
    return options


def read_position(text, tuple known not None, bint strict=False):
    """Return a text's grid and its options, whose names must be among `known`."""
    if found := try_strictly(text, known, strict):
        return found
    from . import grids
    drawing, pairs = grids.split_options(text)
    options = checked_options(pairs, known)
    return grids.read_grid(drawing), options


cdef tuple read_board(text, rule, bint strict):
    """Return a `Board`'s grid, its options with the rule filled in, and its forbidden marks."""
    if found := try_strictly(text, BOARD_OPTIONS, strict):
        grid, options = found
        options["rule"] = read_rule(options.get("rule"), rule)
        return grid, options, []
    from . import grids
    drawing, pairs = grids.split_options(text)
    options = checked_options(pairs, BOARD_OPTIONS)
    options["rule"] = read_rule(options.get("rule"), rule)
    if options["rule"] != "renju":
        return grids.read_grid(drawing), options, []
    grid, marked = grids.read_renju_grid(drawing)
    return grid, options, marked


def check_forbidden_marks(board, marked):
    """Other programs use the same sign for a stone or a move, which must not get lost."""
    forbidden = (board if board.turn is X else board._passed()).forbidden_moves()
    for cell in marked:
        if cell not in forbidden:
            raise InvalidBoardError(
                f"{board.name(cell)} has {show(FORBIDDEN)}, but is not forbidden to X: "
                "write X, O, or '.' for empty"
            )


def read_number(text, name):
    if not (len(text) <= 4 and text.isascii() and text.isdigit()):
        raise InvalidBoardError(f"{name}= must be a small whole number, not {show(text)}")
    return int(text)


cdef read_rule(written, given):
    """A board's rule, from the text's `rule=` or the caller's argument."""
    rule = None if given is None else checks.rule(given)
    if written is None:
        return rule or "freestyle"
    if written.lower() not in checks.RULES:
        raise InvalidBoardError(f"rule= must be freestyle, exact or renju, not {show(written)}")
    if rule is not None and rule != written.lower():
        raise InvalidBoardError(f"the argument rule={rule} contradicts the text's rule={written}")
    return written.lower()


cpdef read_turn(list stones, written, given):
    """The side to move, from the text's `turn=`, the caller's argument, or the counts."""
    turn = None if given is None else checks.player(given, "turn", InvalidBoardError)
    if written is not None:
        if written.upper() not in ("X", "O"):
            raise InvalidBoardError(f"turn= must be X or O, not {show(written)}")
        if turn is not None and turn is not Player[written.upper()]:
            raise InvalidBoardError(
                f"the argument turn={turn} contradicts the text's turn={written}"
            )
        return Player[written.upper()]
    turn = turn or turn_by_counts(stones)
    if turn is None:
        raise InvalidBoardError(
            f"X has {stones.count(1)} stones and O has {stones.count(-1)}: expected equal counts "
            "or one X more; give turn to set such a position up on purpose"
        )
    return turn


# Where stones move or are captured, a grid does not show what came before it. So the variants'
# `moves=` start from the empty board, or from the position in `from=`, which has ";" for " " and
# ":" for "=".


def history_from_start(start):
    """`start` is a copy of the board, which this takes back to its start."""
    names = [start.name(start.pop()) for _ in start.moves]
    moves = {"moves": ",".join(reversed(names))}
    if start == start._empty():
        return moves
    return {"from": start.to_string().replace(" ", ";").replace("=", ":"), **moves}


def read_with_history(text, known, turn, from_grid, bint strict):
    """A variant's board, with its moves. `from_grid` takes a grid, its options and a turn."""
    grid, options = read_position(text, (*known, "from", "moves"), strict)
    board = from_grid(grid, options, turn)
    if "moves" not in options:
        return board
    start = board._empty()
    if "from" in options:
        written = options["from"].replace(";", " ").replace(":", "=")
        start = from_grid(*read_position(written, known, strict), None)
    return replay(start, options["moves"], board)


cdef replay(start, moves, end):
    """Play the moves on `start`, and return it if that makes it the board `end`."""
    try:
        push_all(start, moves)
    except IllegalMoveError as error:
        raise InvalidBoardError(f"moves= does not lead to this grid: {error}") from None
    if start._grid() != end._grid() or start._options() != end._options():
        raise InvalidBoardError("moves= does not lead to this grid")
    return start
