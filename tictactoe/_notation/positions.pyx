"""Position strings and diagrams: a grid, and then `name=value` options.

A position string is what `to_string` writes, and what pickles and suites store:

    X.O/.X./... k=3 turn=X moves=a1,c1

Its rows have X, O and dots, and a single row ends in a slash. One space comes before each option.
Any other text goes to the forgiving reader in `grids`, which is loaded on first use.
"""

from .. import _checks as checks
from .._checks import show
from ..errors import IllegalMoveError, InvalidBoardError
from ..player import O, Player, X
from .names import COLUMNS, FORBIDDEN, MAX_TEXT, Grid, push_all

cdef int MAX_SIDE = checks.MAX_SIDE
cdef dict MARKS = {1: "X", -1: "O", 0: "."}
cdef tuple BOARD_OPTIONS = ("k", "rule", "turn", "moves")


# Writing.


def turn_by_counts(list stones not None):
    """Return who is to move if X began and the players alternated, or None if they did not."""
    cdef int stone, lead = 0
    for stone in stones:
        lead += stone
    return X if lead == 0 else O if lead == 1 else None


def write_position(grid, options):
    rows = ["".join(marks) for marks in marks_by_row(grid, ())]
    return " ".join([f"{rows[0]}/" if grid.rows == 1 else "/".join(rows), *write_options(options)])


def write_diagram(grid, options, forbidden=()):
    width = len(str(grid.rows))
    lines = [" " * (width + 1) + " ".join(COLUMNS[: grid.cols])]
    for number, marks in enumerate(marks_by_row(grid, forbidden), 1):
        lines.append(f"{number:>{width}} {' '.join(marks)}")
    if options:
        lines.append(" ".join(write_options(options)))
    return "\n".join(lines)


def write_options(options):
    return [f"{name}={value}" for name, value in options.items()]


def marks_by_cell(grid, forbidden):
    marks = [MARKS[stone] for stone in grid.stones]
    for cell in forbidden:
        marks[cell] = FORBIDDEN
    return marks


cdef list marks_by_row(grid, forbidden):
    marks = marks_by_cell(grid, forbidden)
    return [marks[start : start + grid.cols] for start in range(0, len(marks), grid.cols)]


# Reading. With `strict`, a text that is no position string is refused.


cdef strict_grid(str word):
    """Return the grid that the first word of a position string gives, or None if it is none."""
    cdef Py_ssize_t index, cols = word.find("/")
    cdef Py_UCS4 sign
    if not 1 <= cols <= MAX_SIDE:
        return None
    cdef Py_ssize_t rows = (len(word) + 1) // (cols + 1)
    if rows > MAX_SIDE or len(word) != max(rows * (cols + 1) - 1, cols + 1):
        return None
    cdef list stones = []
    for index, sign in enumerate(word):
        if index % (cols + 1) == cols:
            if sign != "/":
                return None
        elif sign in ".XO":
            stones.append(<int>(sign == "X") - <int>(sign == "O"))
        else:
            return None
    return Grid(rows, cols, stones)


cdef tuple strict_position(str text, tuple known):
    """Return the grid and the options of a position string, or None for any other text."""
    cdef list words = text.split(" ")
    cdef dict options = {}
    cdef str word
    grid = strict_grid(words[0])
    if grid is None or not (text.isascii() and text.isprintable()):
        return None
    for word in words[1:]:
        name, _, value = word.partition("=")
        if name not in known or name in options or not value or "=" in value:
            return None
        options[name] = value
    return grid, options


cdef tuple try_strictly(text, tuple known, bint strict):
    if not isinstance(text, str):
        raise TypeError(f"a position must be a string, not {show(text)}")
    if len(text) > MAX_TEXT:
        raise InvalidBoardError(
            f"a position has at most {MAX_TEXT:,} characters, not {len(text):,}"
        )
    found = strict_position(str.__str__(text), known)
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


def read_board(text, rule, bint strict):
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


def read_turn(list stones not None, written, given):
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
