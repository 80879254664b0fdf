"""Reads a grid as people paste it, or an array, and refuses one that could mean two boards.

It forgives:

- what terminals, editors and chats add: colours, any line ending, code fences, bold, emoji names;
- lines of prose above and below the grid, and a status line such as "X to move";
- a spreadsheet's title, `sep=` line and empty last column;
- rows that end in a new line or in `/`, and a square board in one line;
- X and O in either case, crosses and circles, discs, and B and W;
- for an empty cell, a dot, a dash, a square, the cell's own number, a blank, or b beside x and o;
- grids of 1, -1 or 2, and 0;
- spaces, commas, semicolons, tabs or bars between cells, and brackets or quotes round them;
- frames, rulers between rows, box drawing, tall cells, and Markdown tables;
- letters or numbers that label the rows and columns, on any side;
- lists and arrays as Python, NumPy, PyTorch and JSON print them.

The sections below follow the order of the work: plain characters, prose, lists, layout, labels,
rulers, the cells of each row, and at last what each cell's mark means.
"""

from __future__ import annotations

import itertools
import math
import re
import string
import unicodedata
from collections.abc import Iterable, Iterator, Sequence, Sized
from typing import Any, NamedTuple

from .. import _checks as checks
from .._checks import MAX_SIDE, show
from ..errors import InvalidBoardError
from .names import (
    EMOJI_FORBIDDEN,
    FENCE_LINE,
    FORBIDDEN,
    FORBIDDEN_LEGEND,
    KEYBOARD_SIGNS,
    SEPARATOR_LINE,
    SMALLEST_USUAL_SIDE,
    Grid,
)

# Enough for tall cells with a ruler and a blank line between all rows, and for their labels.
MAX_LINES = 10 * MAX_SIDE
# An option takes the space before it along, since that could be read as a blank cell.
_OPTION = re.compile(r" ?(?<![A-Za-z])([A-Za-z]{1,12})=(?!=)(\S*)")


def split_options(text: str) -> tuple[str, list[tuple[str, str]]]:
    """Return a text's grid, for `read_grid`, and the name and value of each of its options."""
    text, implied = _without_prose(_without_wrapper(_plain_text(text)))
    return _OPTION.sub("", text), _OPTION.findall(text) + implied


def read_renju_grid(text: str) -> tuple[Grid, list[int]]:
    """As `read_grid`, but also return the cells that are marked as forbidden."""
    text = _without_bold(text)
    if FORBIDDEN not in text:
        return read_grid(text), []
    # Labels and rulers hide which cell a character is in. A stone in its place shows that,
    # and it must be of the grid's own pair of marks.
    marks = ".X" if set(text).isdisjoint("".join(DISCS)) else ".●"
    grid, filled = (read_grid(text.replace(FORBIDDEN, mark)) for mark in marks)
    if (grid.rows, grid.cols) != (filled.rows, filled.cols):
        raise InvalidBoardError(f"{show(FORBIDDEN)} may stand only on a forbidden cell")
    return grid, [cell for cell, stone in enumerate(grid.stones) if stone != filled.stones[cell]]


def read_grid(text: str) -> Grid:
    """Read the grid that `split_options` has returned."""
    lists = _split_lists(text)
    if lists is not None:
        return _read_lists(lists, is_nested=text.count("[") > 1)
    text = _plain_drawing(text)
    lines = _split_lines(text)
    if sum(bool(line.strip()) for line in lines) > MAX_LINES:
        raise _too_large()
    _refuse_several_grids(text)
    return _only_reading(lines, in_one_line="/" in text)


def _only_reading(lines: list[str], in_one_line: bool) -> Grid:
    grids: list[Grid] = []
    errors: list[InvalidBoardError] = []
    for reading in _readings(lines):
        try:
            grid = _grid_of(_marks_of(reading, in_one_line))
        except InvalidBoardError as error:
            errors.append(error)
            continue
        # The top row of a numbered board, "1 2 3", is no header of the two rows below it.
        if not reading.has_labels and grid.rows == grid.cols >= SMALLEST_USUAL_SIDE:
            return grid
        grids.append(grid)
    if not grids:
        raise errors[0]
    for other in grids:
        if other != grids[0]:
            raise InvalidBoardError(
                f"the numbers could be labels or cells, for a board of {grids[0].rows}x"
                f"{grids[0].cols} or of {other.rows}x{other.cols}: write only X, O and '.'"
            )
    return grids[0]


def _grid_of(marks: Marks) -> Grid:
    stones = _read_marks(marks)
    return Grid(len(marks), len(marks[0]), stones)


def _refuse_several_grids(text: str) -> None:
    """Boards one below the other would otherwise make one tall board."""
    blocks = text.split("\n") if "/" in text else text.split("\n\n")
    blocks = [block for block in blocks if block.strip()]
    if len(blocks) < 2:
        return
    for block in blocks:
        try:
            grid = _only_reading(_split_lines(block), in_one_line="/" in block)
        except InvalidBoardError:
            return
        has_rows = "/" in block or "\n" in block.strip()
        if not has_rows or min(grid.rows, grid.cols) < SMALLEST_USUAL_SIDE:
            return
    raise InvalidBoardError(f"this could be {len(blocks)} boards, or one tall one: give one board")


def _read_lists(lists: list[str], is_nested: bool) -> Grid:
    if len(lists) > MAX_SIDE:
        raise _too_large()
    rows = [_read_items(row) for row in lists]
    if None in rows:
        return read_grid(f"{lists[0]}/" if is_nested and len(lists) == 1 else "\n".join(lists))
    if is_nested:
        return read_array(rows)
    items = rows[0] or []
    if _are_rows_of_text(items):
        return read_array(items)
    side = len(_as_square([BLANK] * len(items)))
    return read_array([items[start : start + side] for start in range(0, len(items), side)])


# Arrays.


def read_array(array: Any) -> Grid:
    """A NumPy array or nested lists of cells, or a list with a string for each row."""
    if not hasattr(array, "ndim") and not isinstance(array, (list, tuple)):
        raise TypeError(f"expected a NumPy array or nested lists, not {show(array)}")
    dimensions = getattr(array, "ndim", None)
    if dimensions in (None, 1) and len(array) <= MAX_LINES and _are_rows_of_text(array):
        return _read_rows_of_text(list(array))
    if dimensions not in (None, 2):
        raise InvalidBoardError(f"the array must have 2 dimensions, not {dimensions}")
    rows = [[_read_item(item) for item in _short(row)] for row in _short(array)]
    _check_rectangle(rows)
    cells = [cell for row in rows for cell in row]
    if not any(isinstance(cell, int) and cell for cell in cells):
        return _grid_of([[str(cell or BLANK) for cell in row] for row in rows])
    for cell in cells:
        if isinstance(cell, str) and cell != BLANK and cell not in EMPTY_MARKS:
            raise _marks_among_numbers(cell)
    numbers = [cell if isinstance(cell, int) else 0 for cell in cells]
    for number in numbers:
        if number not in STONE_NUMBERS:
            raise _no_cell(number)
    return Grid(len(rows), len(rows[0]), _read_numbers(numbers))


def _are_rows_of_text(items: Sequence[Any]) -> bool:
    """Strings of one character are more likely the cells of a flat board than its rows."""
    return all(isinstance(item, str) for item in items) and any(len(item) > 1 for item in items)


def _read_rows_of_text(rows: list[str]) -> Grid:
    if any(len(row) > MAX_LINES for row in rows):
        raise _too_large()
    rows = [_plain_text(row).rstrip("\n") for row in rows]
    if all(len(row.strip()) <= 1 for row in rows) and len(rows) != len(rows[0]):
        raise InvalidBoardError("the strings could be rows or cells: give a list of rows")
    if len({len(row) for row in rows}) == 1 and _has_a_cell_for_each_character(rows):
        return _grid_of([list(row) for row in rows])
    return read_grid(f"{rows[0]}/" if len(rows) == 1 else "\n".join(rows))


def _has_a_cell_for_each_character(rows: list[str]) -> bool:
    """In a list, rows of equal length hold no rulers, unless they have bars or gaps."""
    text = "".join(rows)
    return all(mark in STONES or mark in "._" for mark in text)


def _too_large() -> InvalidBoardError:
    return InvalidBoardError(f"a board has at most {MAX_SIDE} rows and columns")


def _marks_among_numbers(mark: str) -> InvalidBoardError:
    return InvalidBoardError(
        f"marks such as {show(mark)} are mixed with numbers, which could mean stones or empty "
        "cells: use only marks, or only 1 (X), -1 (O) and 0"
    )


def _no_cell(item: object) -> InvalidBoardError:
    return InvalidBoardError(f"{show(item)} is not a cell: expected 1 (X), -1 or 2 (O), or 0")


def _short(items: Any) -> Sequence[Any]:
    if not isinstance(items, (list, tuple)) and not getattr(items, "ndim", 0):
        raise InvalidBoardError(f"each row must be a list of cells, not {show(items)}")
    if any(side > MAX_SIDE for side in getattr(items, "shape", [len(items)])):
        raise _too_large()
    return items.tolist() if hasattr(items, "tolist") else items  # type: ignore[no-any-return]


def _read_item(item: Any) -> str | int:
    """A mark or a whole number."""
    if getattr(item, "ndim", None) == 0:
        item = item.item()
    if item is None:
        return BLANK
    if isinstance(item, str):
        return _plain_text(item.strip()[:MAX_LINES]) or BLANK
    if isinstance(item, float) and item.is_integer():
        return int(item)
    if isinstance(item, int) and not isinstance(item, bool):
        return int(item)
    raise _no_cell(item)


# Plain characters. The many ways to draw a grid are reduced to marks, `|`, `+` and `=`.

_JUNCTIONS = "".join(map(chr, [*range(0x250C, 0x254C), *range(0x2552, 0x2571)]))
_HORIZONTALS, _VERTICALS = "─━═┄┅┈┉╌╍‾¯", "│┃║┆┇┊┋╎╏¦"
_AS_RULERS = str.maketrans(
    dict.fromkeys(_JUNCTIONS, "+")
    | dict.fromkeys(_HORIZONTALS, "=")
    | dict.fromkeys(_VERTICALS, "|")
)
_AS_POINTS = str.maketrans(
    dict.fromkeys(_JUNCTIONS, ".") | dict.fromkeys(_HORIZONTALS + _VERTICALS, " ")
)
_INVISIBLE = "\ufeff\u200b\x1a"  # The byte order mark, a space of no width, and DOS's end of file.
_PLAIN_SIGNS = str.maketrans(
    KEYBOARD_SIGNS
    | dict.fromkeys(_INVISIBLE, "")
    | dict.fromkeys("‾¯", "─")
    | dict.fromkeys("“”", '"')
    | dict.fromkeys("‘’", "'")
    | {EMOJI_FORBIDDEN: FORBIDDEN}
)
_CHAT_NAMES = {
    ":x:": "X",
    ":o:": "O",
    ":o2:": "O",
    ":white_large_square:": "⬜",
    ":black_large_square:": "⬛",
    ":white_circle:": "⚪",
    ":black_circle:": "⚫",
}
_CHAT_NAME = re.compile("|".join(_CHAT_NAMES))
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,40}m")
_LINE_END = re.compile(r"\r\r?\n|\r")
_CODE_FENCE = re.compile(rf"^[ \t]*{FENCE_LINE}[ \t]*$|`", re.MULTILINE)
_SEPARATOR_LINE = re.compile(rf"\A\n*{SEPARATOR_LINE}\n", re.IGNORECASE)
_LABEL_WORD = re.compile(r"\b(?:row|column|col) ?(?=[0-9]|[a-t]\b)", re.IGNORECASE)
_BOLD = re.compile(r"\*\*(\w{1,3})\*\*")
_BRACKETED = re.compile(r"\[ ?([0-9]{1,3}|[^\[\]\s]?) {0,2}\]|\((\w)\)")
_QUOTED = re.compile(r"""(["'])([^"'\n]*)\1""")


def _plain_text(text: str) -> str:
    """The text without what terminals, editors and chat programs add to it."""
    text = _COLOUR.sub("", _LINE_END.sub("\n", text))
    text = unicodedata.normalize("NFKC", text.translate(_PLAIN_SIGNS))
    text = _CHAT_NAME.sub(lambda name: _CHAT_NAMES[name[0]], text)
    return _SEPARATOR_LINE.sub("", _CODE_FENCE.sub("", text))


def _split_lines(text: str) -> list[str]:
    """A slash ends a row as a new line does. Between bars, the spaces around it are no cells."""
    is_padded = "|" in text and text.count("/") == text.count(" / ")
    return re.split(r" / |\n" if is_padded else r"[/\n]", text)


def _without_bold(text: str) -> str:
    return _BOLD.sub(r"\1", text)


def _plain_drawing(text: str) -> str:
    """The grid without box drawing, and without the brackets or quotes around its marks."""
    text = _LABEL_WORD.sub("", _without_bold(text))
    text = _BRACKETED.sub(lambda found: f" {found[1] or found[2] or '.'} ", text)
    text = _QUOTED.sub(lambda found: "." if found[2] in ("", " ") else found[2], text)
    with_stones = [line for line in _split_lines(text) if not STONES.keys().isdisjoint(line)]
    if any(_has_points(line) for line in with_stones):
        return text.translate(_AS_POINTS)
    if any("+-" in line or "-+" in line for line in with_stones):
        raise InvalidBoardError(
            "beside a stone, '-' and '+' could mean lines or empty cells: write '.' for empty"
        )
    return text.translate(_AS_RULERS)


def _has_points(line: str) -> bool:
    """Gomoku programs put stones on the crossings, so that a crossing is an empty cell."""
    return any(junction in line for junction in _JUNCTIONS)


# Prose.

_STATUS = re.compile(
    r"(?:(?:It's |It is )?(?:Player )?(?P<turn>[XO])(?: to move| to play|'s turn|'s move)"
    r"|(?:Turn|Your turn|Next|Next player|Current player|To move|To play|Side to move)[:,]? +"
    r"(?:Player )?(?P<named>[XO])|[XO] has won|The game is drawn)"
    r"(?:; pairs captured: X (?P<by_x>[0-9]+), O (?P<by_o>[0-9]+))?"
    r"(?:[.:!]?|\. (?:Not solved|A draw|[XO] wins)\b.*)",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W\d_]{2,}")
_SENTENCE = re.compile(r"[#*\s]*[A-Za-z][A-Za-z']*(?::|[,;]? +[A-Za-z']+\b)")
_TITLE = re.compile(r"\b(?:board|position|state|grid|tic.?tac.?toe|gomoku)\b", re.IGNORECASE)
_FEWEST_LETTERS = 4  # Different ones, in a title. A row of unknown marks has at most three.
_CELL = r"(?<![^\s,;:])(?:[xo._-]|[0-9])(?![^\s,;])"
# These could be cells, or could say what the marks mean, what wins or what the game is.
_ABOUT_THE_POSITION = re.compile(
    rf"[=/|\[]|{_CELL}[\s,;]+{_CELL}|(?<![\w.-])(?=[._-]{{0,20}}[xo])[xo._-]{{3,}}(?!\w)"
    r"|[0-9] to win|\bconnect ?[0-9]|(?<!\S)[._](?!\S)"
    r"|\b(?:black|white|cross|nought|none|null|empty|blank|row|exact(?:ly)?|pente|renju)\b",
    re.IGNORECASE,
)
_DASH_IN_PROSE = re.compile(r" - (?=[^\W\dxoXO]\w)")
_SIDE = re.compile(r"\b[xo]\b", re.IGNORECASE)
_ABOUT_THE_TURN = re.compile(
    r"\b(?:turn|mov|play(?!er)|next|last|first|second|start|beg|open|go|went|now|up|current|put)",
    re.IGNORECASE,
)
_ABOUT_THE_RULES = re.compile(r"[0-9] in a row|\b(?:pente|renju)\b", re.IGNORECASE)
_REMARK = re.compile(r"\w+:|.*[^\W\dXOBWxobw]{2}")


def _without_prose(text: str) -> tuple[str, list[tuple[str, str]]]:
    """Return the text without the prose round its grid, and the options that a status implies.

    Prose that may say something about the position stays, and so is refused as a row. But once a
    status line below the grid has said whose turn it is, what follows is only a commentary.
    """
    lines: list[str] = []
    status, is_commentary = None, False
    states_rules = "k=" in text or "rule=" in text or "pairs captured" in text
    for line in text.split("\n"):
        words = line.strip()
        if found := _STATUS.fullmatch(words):
            if status is not None:
                raise InvalidBoardError("the text holds more than one position: give one")
            status = found
            is_commentary = any(kept.strip() and not _is_harmless(kept) for kept in lines)
        elif is_commentary and _REMARK.match(_OPTION.sub("", words)):
            if _ABOUT_THE_RULES.search(words) and not states_rules:
                lines.append(line)
        elif words != FORBIDDEN_LEGEND:
            lines.append(line)
    grid = "".join(_OPTION.sub("", line) for line in lines if not _is_harmless(line))
    # Beside discs or numbers, a line such as "Player 1 is O" may say what they mean.
    has_other_marks = set(grid).isdisjoint("xXoO") and not set(grid).isdisjoint([*STONES, "1"])
    is_prose = [
        _is_harmless(line) and not (has_other_marks and _SIDE.search(line)) for line in lines
    ]
    return "\n".join(_without_margins(lines, is_prose)), _options_in(status) if status else []


def _without_margins(lines: list[str], is_prose: list[bool]) -> list[str]:
    """Drop the prose above the first row and below the last."""
    rows = [i for i, line in enumerate(lines) if not is_prose[i] and _OPTION.sub("", line).strip()]
    if rows and any(is_prose[: rows[0]]) and _is_spacer(lines[rows[0]], len(rows) - 1):
        is_prose[rows.pop(0)] = True
    inside = range(rows[0], rows[-1] + 1) if rows else ()
    return [line for index, line in enumerate(lines) if index in inside or not is_prose[index]]


def _is_spacer(line: str, height: int) -> bool:
    """Whether this is a spreadsheet's empty row between the title and a square grid."""
    return height >= SMALLEST_USUAL_SIDE and line in (sign * (height - 1) for sign in ",;")


def _is_harmless(line: str) -> bool:
    """Whether a line is prose that says nothing about the position."""
    if _ABOUT_THE_POSITION.search(_DASH_IN_PROSE.sub(" ", line)) or _header_width(line):
        return False
    if _SIDE.search(line) and _ABOUT_THE_TURN.search(line):
        return False
    # A row of unknown marks, such as "RYR" or "red red", must be refused and not passed over.
    words = [word for word in _WORD.findall(line.lower()) if len(set(word) - set("xobw")) > 1]
    if len(set("".join(words)) - set("xo")) >= _FEWEST_LETTERS and len(set(words)) == len(words):
        return True
    has_words = any(re.search("[aeiou]", word) for word in words)
    is_sentence = _SENTENCE.match(line) and (len(set(words)) > 1 or line.rstrip().endswith(":"))
    return has_words and bool(is_sentence or _TITLE.search(line))


def _options_in(status: re.Match[str]) -> list[tuple[str, str]]:
    options = []
    if turn := status["turn"] or status["named"]:
        options.append(("turn", turn.upper()))
    if status["by_x"]:
        options.append(("pairs", f"{status['by_x']},{status['by_o']}"))
    return options


# Lists, as Python, NumPy and JSON print them.

Item = str | float | None

_WRAPPER = re.compile(
    r"\A\s*(?:(?:np|numpy|torch)\.)?(?:array|tensor|Array)\((\[[^()]*\])([^()\[\]]*)\)"
)
_START = re.compile(r"\s*\[\s*(?:\[|[\"']|[^\[\]\s,]+[\s,]+[^\[\]\s]|[^\[\]\s0-9]{2})")
_INNERMOST = re.compile(r"\[([^\[\]]*)\]")
_ITEM = re.compile(r"""'([^']*)'|"([^"]*)"|([^\s,]+)""")
_NUMBER = re.compile(r"[-+]?[0-9]{1,3}(?:\.0*)?")
_NOTHING = ("None", "null")


def _without_wrapper(text: str) -> str:
    """Drop the `array(` and `dtype=int8)` that NumPy prints around the lists."""
    return _WRAPPER.sub(r"\1", text)


def _split_lists(text: str) -> list[str] | None:
    """What stands between each row's brackets, or `None` if the text is no list."""
    if not _START.match(text):
        return None
    around = re.sub(r"[\s,]", "", _INNERMOST.sub("", text))
    if around not in ("", "[]"):
        raise InvalidBoardError("expected a list of rows, each a list of cells, and nothing else")
    return _INNERMOST.findall(text)


def _read_items(row: str) -> list[Item] | None:
    """The strings and numbers in a row, or `None` if it has bare marks, as in "[X . O]"."""
    items: list[Item] = []
    for single, double, bare in _ITEM.findall(row):
        if not bare:
            items.append(single or double)
        elif bare in _NOTHING:
            items.append(None)
        elif _NUMBER.fullmatch(bare):
            items.append(float(bare))
        else:
            return None
    return items or None


# Layout. A line such as "1 2 3" may be a header or a row of numbered cells. So `_readings` gives
# every way to take the labels, and the caller keeps the one whose cells make sense.


class Reading(NamedTuple):
    lines: list[str]  # The rows and rulers, without their labels.
    header: str | None = None
    has_row_labels: bool = False

    @property
    def has_labels(self) -> bool:
        return self.header is not None or self.has_row_labels


def _readings(lines: list[str]) -> Iterator[Reading]:
    """Each way to take the lines' labels, starting with the way that takes the most."""
    for body, header in _without_headers(lines):
        rows = [line for line in body if _is_filled(line)]
        if len(rows) > 1 or (rows and header is not None):
            after_left = _without_left_labels(rows)
            after_both = after_left and _without_right_labels(after_left)
            for unlabelled in (after_both, after_left, _without_right_labels(rows)):
                if unlabelled:
                    yield Reading(unlabelled, header, has_row_labels=True)
        yield Reading(body, header)


def _is_filled(line: str) -> bool:
    return bool(line.replace("|", "").strip()) and not _is_drawn(line)


def _without_headers(lines: list[str]) -> Iterator[tuple[list[str], str | None]]:
    filled = [index for index, line in enumerate(lines) if _is_filled(line)]
    if filled and sum(bool(line.strip()) for line in lines) > 1:
        first, last = filled[0], filled[-1]
        # A row of dashes beyond a line makes that line a row; a frame there does not.
        above = None if _has_row(lines[:first]) else _header_width(lines[first])
        below = None if _has_row(lines[last + 1 :]) else _header_width(lines[last])
        if above and above == below and first < last:
            yield lines[first + 1 : last], lines[first]
        if above:
            yield lines[first + 1 :], lines[first]
        if below:
            yield lines[:last], lines[last]
    yield lines, None


def _has_row(lines: list[str]) -> bool:
    return any("|" in line and not _is_drawn(line) for line in lines)


def _marks_of(reading: Reading, in_one_line: bool) -> Marks:
    """The cells of a reading. `in_one_line` says that its rows ended in `/`."""
    lines, header = reading.lines, reading.header
    width = _header_width(header) if header else None
    # A stray word is a plainer cause than any doubt about the rulers around it.
    _check_marks(sign for line in lines for sign in line if sign.isalpha())
    rulers: set[int] = set()
    if not reading.has_row_labels:
        rulers = _find_rulers(lines, in_one_line, header is not None)
    body = [line for index, line in enumerate(lines) if index not in rulers]
    rows = [line for line in body if line.strip()]
    if not rows and not reading.has_row_labels and not _is_blank_square(body):
        raise _no_grid()
    has_blank_fields = any("\t" in line and not line.strip() for line in body)
    is_flat = len(rows) == 1 and not (reading.has_labels or rulers or in_one_line)
    if is_flat and (_names_its_empty_cells(rows) or not has_blank_fields):
        if "|" in rows[0]:
            return _split_flat_with_bars(rows[0])
        if _names_its_empty_cells(rows) or _is_alone(rows[0], body):
            return _split_flat(rows[0])
    if any("|" in row for row in rows):
        marks = _split_table(reading, rulers, width)
    else:
        marks = _split_rows(body, header, in_one_line)
    if not marks:
        raise _no_grid()
    if width is not None and all(len(row) == len(marks[0]) != width for row in marks):
        raise InvalidBoardError(
            f"{width} columns are labelled, but a row has {len(marks[0])} cells"
        )
    return marks


def _no_grid() -> InvalidBoardError:
    return InvalidBoardError("the position is empty: expected a grid such as 'X.O/.X./..O'")


def _is_blank_square(lines: list[str]) -> bool:
    rows = [line for line in lines if line]
    empty_rows = (BLANK * len(rows), "\t" * (len(rows) - 1))
    return len(rows) >= SMALLEST_USUAL_SIDE and all(row in empty_rows for row in rows)


def _is_alone(row: str, lines: list[str]) -> bool:
    """Whether no blank line around this one could be a row of the same board."""
    if len(_split_marks(row)) >= SMALLEST_USUAL_SIDE**2:
        return True
    if any(line != row and len(line) == len(row) for line in lines):
        return False
    if len(lines) > 2 and len(row) < SMALLEST_USUAL_SIDE**2:
        raise InvalidBoardError("the blank lines could be rows of empty cells: write '.' for empty")
    return True


def _split_flat_with_bars(line: str) -> Marks:
    """In a single line, the bars part either the cells or the rows."""
    fields = line.strip("|").split("|") if line[0] == line[-1] == "|" else line.split("|")
    is_padded = all(_PADDED_CELL.fullmatch(field) for field in fields[1:-1])
    is_small = len(fields) < SMALLEST_USUAL_SIDE**2
    if all(len(field.strip()) <= 1 for field in fields) and len(fields) > 1:
        is_centred = is_padded and all(field[:1] == BLANK for field in fields[1:])
        if is_centred or (is_small and _is_square(len(fields))):
            raise InvalidBoardError(
                "this could be a board, or one row of one: end each row with '/' or a new line, "
                "and a single row with '/'"
            )
    if all(len(field) == len(fields) for field in fields) and not _names_its_empty_cells(fields):
        return _split_rows(fields, None, in_one_line=True)
    if len(fields) > 1 and all(len(field) == len(fields) for field in fields):
        is_spaced_out = all(field != field.strip() for field in fields)
        if not is_spaced_out:
            return [list(field) for field in fields]
    return _as_square(_split_at_bars([line], [], None)[0])


def _split_table(reading: Reading, rulers: set[int], width: int | None) -> Marks:
    lines = reading.lines
    numbered = [(index, line) for index, line in enumerate(lines) if line.strip()]
    groups = itertools.groupby(numbered, key=lambda item: item[0] in rulers)
    band_heights = [len(list(band)) for is_ruler, band in groups if not is_ruler]
    rows = [line for index, line in numbered if index not in rulers]
    if width is None and reading.has_row_labels:
        width = _width_beside_labels(rows)
    marks = _split_at_bars(rows, [lines[index] for index in sorted(rulers)], width)
    if len(band_heights) > 1 and min(band_heights) > 1:
        return _without_spacers(marks, band_heights)
    has_heading = len(band_heights) == 2 and band_heights[0] == 1 and not reading.has_labels
    if has_heading and _is_blank(marks[0]) and _is_markdown(lines, rulers):
        return _without_blank_heading(marks)
    return marks


def _width_beside_labels(rows: list[str]) -> int | None:
    """With no header, only a square shows whether a bar beside the labels has a cell before it."""
    if _names_its_empty_cells(rows):
        return None
    bars = rows[0].count("|")
    has_outer_bar = all(row.lstrip()[0] == "|" for row in rows)
    if has_outer_bar and abs(bars - len(rows)) > 1:
        raise InvalidBoardError(
            "the bar beside the labels could have blank cells before it: write '.' for empty"
        )
    return len(rows) if has_outer_bar else bars + 1


def _is_blank(row: list[str]) -> bool:
    return all(mark == BLANK for mark in row)


def _without_spacers(marks: Marks, band_heights: list[int]) -> Marks:
    """Tall cells have a line of bare bars above or below their marks."""
    rows = iter(marks)
    bands = [list(itertools.islice(rows, height)) for height in band_heights]
    filled = [[row for row in band if not _is_blank(row)] for band in bands]
    if any(len(band) > 1 for band in filled):
        return marks
    if len(marks) == len(marks[0]):
        raise InvalidBoardError(
            "the lines of bare bars could be spacing or rows: write '.' for empty"
        )
    return [band[0] if band else [BLANK] * len(marks[0]) for band in filled]


def _is_markdown(lines: list[str], rulers: set[int]) -> bool:
    return len(rulers) == 1 and "+" not in lines[min(rulers)] and "|" in lines[min(rulers)]


def _without_blank_heading(marks: Marks) -> Marks:
    """A Markdown table must have a heading, which is the first row or is left blank."""
    width = len(marks[0])
    has_blank_cells = any(BLANK in row for row in marks[1:])
    if _names_its_empty_cells(mark for row in marks for mark in row) and not has_blank_cells:
        return marks[1:]
    if len(marks) == width:
        return marks
    if len(marks) - 1 == width >= SMALLEST_USUAL_SIDE:
        return marks[1:]
    raise InvalidBoardError(
        "the table's blank first line could be a heading or a row: write '.' for empty"
    )


# Labels of columns and rows.

# Go and renju boards skip the letter i. Some programs keep every label to one character.
_SEQUENCES = [
    list(string.ascii_lowercase),
    list(string.ascii_lowercase.replace("i", "")),
    *([str(first + step) for step in range(MAX_SIDE)] for first in (0, 1)),
    *([f"{first + step:02}" for step in range(MAX_SIDE)] for first in (0, 1)),
    *(list((string.digits * 3)[first:]) for first in (0, 1)),
    *(list((string.digits + string.ascii_lowercase)[first:]) for first in (0, 1)),
]
_HEADER_WIDTHS = {
    "".join(sequence[:width]): width for sequence in _SEQUENCES for width in range(1, MAX_SIDE + 1)
}
_GAPS = re.compile(r"[\s|,;]")
_LEFT_LABEL = re.compile(r" *(?:\| *)?([0-9]+|[A-Za-z])(?:[:),;\t])?")
# This one is matched against the line read backwards, which keeps the search linear.
_RIGHT_LABEL = re.compile(r" *(?:\| *)?([0-9]+|[A-Za-z])[,;\t]?")


def _header_width(line: str) -> int | None:
    """How many columns the line labels, if it could be a header."""
    return _HEADER_WIDTHS.get(_GAPS.sub("", line).lower())


def _without_left_labels(lines: list[str]) -> list[str] | None:
    """The lines with blanks for their labels, or `None` if they do not all start with one."""
    found = [_LEFT_LABEL.match(line.replace("\t", " ", _tabs_before(line))) for line in lines]
    labels = [match for match in found if match]
    if len(labels) < len(lines) or not _count_rows([label[1] for label in labels]):
        return None
    rests = [line[label.end() :] for line, label in zip(lines, labels, strict=True)]
    if all(rest.startswith(". ") for rest in rests) and _are_list_numbers(rests):
        rests = [" " + rest[1:] for rest in rests]
    return [rest.rjust(len(line)) for line, rest in zip(lines, rests, strict=True)]


def _without_right_labels(lines: list[str]) -> list[str] | None:
    found = [_RIGHT_LABEL.match(line[::-1]) for line in lines]
    labels = [match for match in found if match]
    if len(labels) < len(lines) or not _count_rows([label[1][::-1] for label in labels]):
        return None
    return [line[: -label.end()] for line, label in zip(lines, labels, strict=True)]


def _tabs_before(line: str) -> int:
    return line[: len(line) - len(line.lstrip())].count("\t")


def _are_list_numbers(rests: list[str]) -> bool:
    """In "1. X . O" the first dot is the label's, if the grid is square without it."""
    return all(len(_GAPS.sub("", rest)) == len(rests) + 1 or "|" in rest for rest in rests)


def _count_rows(labels: list[str]) -> bool:
    """Whether the labels count the rows, from the top or from the bottom."""
    labels = [label.lower() for label in labels]
    return any(sequence[: len(labels)] in (labels, labels[::-1]) for sequence in _SEQUENCES)


# Rulers: the lines that are drawn between rows.

_STROKES = frozenset("-_+=")
_DRAWN = re.compile(r"[-_+=|:\s]*")
_SPACED_OUT = re.compile(r"[\s|]*[-_+](?:[\s|]+[-_+])*[\s|]*")


def _is_drawn(line: str) -> bool:
    """Whether the line has strokes and nothing else. It may yet be a row of empty cells."""
    return bool(_DRAWN.fullmatch(line)) and not _STROKES.isdisjoint(line)


def _find_rulers(lines: list[str], in_one_line: bool, under_header: bool) -> set[int]:
    """The indices of the rulers. Nobody rules with dashes between rows that end in `/`."""
    drawn = [index for index, line in enumerate(lines) if _is_drawn(line)]
    if in_one_line:
        return {index for index in drawn if _has_crossings(lines[index]) or "=" in lines[index]}
    rows = [line for line in lines if line.strip() and not _is_drawn(line)]
    models = rows or [line for line in lines if _SPACED_OUT.fullmatch(line)]
    rulers = {index for index in drawn if _cannot_be_a_row(lines[index], models)}
    others = [index for index, line in enumerate(lines) if line.strip() and index not in rulers]
    doubtful = [index for index in drawn if index not in rulers]
    if not doubtful or not rows or any(others[0] < index < others[-1] for index in rulers):
        return rulers
    if _are_rulers([lines[index] for index in others], rows, under_header):
        return rulers.union(doubtful)
    return rulers


def _has_crossings(line: str) -> bool:
    return "+" in line and ("-" in line or "_" in line)


def _cell_count(line: str) -> int:
    fields = line.strip().strip("|").split("|") if line.count("|") == 2 else line.split("|")
    return sum(len(_split_marks(field)) or 1 for field in fields)


def _cannot_be_a_row(line: str, rows: list[str]) -> bool:
    """Whether a line of strokes differs in its build from the lines that are surely rows."""
    is_spaced_out = bool(_SPACED_OUT.fullmatch(line))
    if "=" in line or ":" in line or (_has_crossings(line) and not is_spaced_out):
        return True
    if not rows:
        return False
    if all("|" in row for row in rows):
        if "|" not in line:
            return True
        if is_spaced_out:
            rows_are_padded = all("| " in row.strip() for row in rows) and len(rows[0]) > len(line)
            return rows_are_padded and " " not in line
        return all(_cell_count(line) > _cell_count(row) for row in rows)
    if is_spaced_out:
        return "+" in line and _cell_count(line) != _cell_count(rows[0])
    # Among rows such as "X--", four dashes are a slip of the finger.
    looks_like_a_row = any(line.strip()[0] in row and " " not in row.strip() for row in rows)
    return not looks_like_a_row and all(_cell_count(line) > _cell_count(row) for row in rows)


def _are_rulers(lines: list[str], rows: list[str], under_header: bool) -> bool:
    """Decide on lines such as `---` or `-|-|-`, which could as well be rows of empty cells."""
    places = [index for index, line in enumerate(lines) if _is_drawn(line)]
    example = lines[places[0]].strip()
    strokes = [sign for sign in example if sign in _STROKES]
    width, has_bars = len(strokes), "|" in example
    text = "".join(rows)
    is_square_if_ruled = len(rows) == width > 1
    if strokes[0] in text:
        could_be_markdown = under_header and example[0] == "|" and places[0] == 0
        if could_be_markdown and len(lines) == width + 1:
            raise _doubt(example)
        return False
    has_blanks = has_bars and any(_has_blank_cell(row) for row in rows)
    if places not in _places_of_rulers(len(lines), example[0] == "|", under_header):
        if has_blanks and strokes[0] == "-":
            raise _doubt(example)
        return False
    has_other_empties = any(sign in EMPTY_MARKS or sign.isdigit() for sign in text)
    if has_blanks or (has_other_empties and strokes[0] == "+"):
        return True
    if is_square_if_ruled and (has_bars or has_other_empties):
        return True
    # One or two full rows may well stand beside empty ones, but three that alternate hardly do.
    is_square_as_cells = len(lines) == width and len(rows) <= 2
    if not has_other_empties and (is_square_as_cells or width == 1):
        return False
    raise _doubt(example)


def _has_blank_cell(row: str) -> bool:
    fields = row.split("|")
    is_framed = not fields[0].strip() and not fields[-1].strip()
    return any(not field.strip() for field in (fields[1:-1] if is_framed else fields))


def _places_of_rulers(count: int, is_table: bool, under_header: bool) -> list[list[int]]:
    """Return the possible layouts of rulers among `count` lines, each as a list of indexes.

    Rulers may follow each row, precede each row, frame the grid, or underline a table's header.
    """
    places = [list(range(1, count, 2)), list(range(0, count, 2)), [0, count - 1]]
    if under_header:
        places.append([0])
    elif is_table:
        places.append([1])
    return places


def _doubt(line: str) -> InvalidBoardError:
    return InvalidBoardError(
        f"{show(line)} could mean a ruler or a row of empty cells: "
        "leave the rulers out, and write '.' for empty"
    )


# Rows with bars. The hard part is to tell a frame from a column of blank cells.

Fields = list[list[str]]  # The text between the bars, by row.

_PADDED_CELL = re.compile(r" +\S? +")
_ONE_CELL = re.compile(r".?| . ")
_UNDERLINED = re.compile(r"_([^_]?)_|___")


def _split_at_bars(lines: list[str], rulers: list[str], width: int | None) -> Marks:
    """The cells of each line. `width` is the number of columns, where labels have given it."""
    fields = [line.split("|") for line in lines]
    left, right = _outer_bars(fields, rulers, width)
    fields = [row[left : len(row) - right] if len(row) > 1 else row for row in fields]
    if all(len(row) == 1 for row in fields):
        return _split_inside_frame([row[0] for row in fields], rulers, width)
    fields = _without_underlining(fields)
    cells = [[_split_marks(field) or [BLANK] for field in row] for row in fields]
    is_grouped = any(len(marks) > 1 for row in cells for marks in row)
    _check_marks(mark for row in cells for marks in row for mark in marks)
    if is_grouped and [BLANK] in (marks for row in cells for marks in row):
        raise _blanks_in_doubt()
    return [[mark for marks in row for mark in marks] for row in cells]


def _outer_bars(fields: Fields, rulers: list[str], width: int | None) -> tuple[bool, bool]:
    """Whether the first bar, and the last, is a frame with no cell beyond it."""
    left = all(not row[0].strip() for row in fields)
    right = all(not row[-1].strip() for row in fields)
    count = len(fields[0])
    if not (left or right):
        return False, False
    if _names_its_empty_cells(field for row in fields for field in row):
        is_mixed = count == (width or len(fields)) and not (left and right)
        return (False, False) if is_mixed and _are_single(fields) else (left, right)
    if width is not None:
        return _fit_to_width(fields, width, left, right)
    if left and right:
        is_framed = _is_framed(fields, rulers)
        return is_framed, is_framed
    # A loop that prints a bar with every cell leaves one bar over.
    edge = [row[0 if left else -1] for row in fields]
    is_narrow = max(map(len, edge)) < _narrowest_outer_cell(fields)
    may_be_spare = count == len(fields) + 1 or any(edge)
    if is_narrow and may_be_spare and _crossings(rulers) != count - 1:
        raise _frame_in_doubt()
    return False, False


def _are_single(fields: Fields) -> bool:
    """Whether each field is one cell, and the blank ones have room for a mark."""
    return all(field and len(_split_marks(field)) <= 1 for row in fields for field in row)


def _fit_to_width(fields: Fields, width: int, left: bool, right: bool) -> tuple[bool, bool]:
    spare = len(fields[0]) - width
    if spare == 0 and _could_be_one_field(fields) and left and right:
        raise _frame_in_doubt()
    if spare == 0:
        return False, False
    if spare == 1 and left and right and not _could_be_one_field(fields):
        return True, False  # The bar that parts the rows' labels from the cells.
    return left, right


def _could_be_one_field(fields: Fields) -> bool:
    """Whether each row is a frame around several cells, as in "| X O X |"."""
    return all(len(row) == 3 and len(row[1]) > SMALLEST_USUAL_SIDE + 2 for row in fields)


def _crossings(rulers: list[str]) -> int | None:
    """How many bars part the cells, if a ruler shows it."""
    for ruler in rulers:
        if "+" in ruler or "|" in ruler:
            inside = ruler.strip().strip("+|")
            return inside.count("+") + inside.count("|")
    return None


def _narrowest_outer_cell(fields: Fields) -> int:
    """An outer cell may lack the padding on its outer side."""
    inner = [len(field) for row in fields for field in row[1:-1]]
    return max(1, (min(inner, default=1) + 1) // 2)


def _is_framed(fields: Fields, rulers: list[str]) -> bool:
    """Decide on rows that all begin and end with a bar, and whose empty cells are blank."""
    bars, height = len(fields[0]) - 1, len(fields)
    if (crossings := _crossings(rulers)) is not None:
        return crossings != bars
    if bars == 1:
        return False
    if any(len(_split_marks(field)) > 1 for row in fields for field in row):
        return True
    # Stripping a text takes the blanks from the start of its first line and the end of its last.
    indent = min(len(row[0]) for row in fields[1:] or fields)
    tail = min(len(row[-1]) for row in fields[:-1] or fields)
    if rulers:
        return len(rulers[-1]) - len(rulers[-1].lstrip()) >= indent
    room = _narrowest_outer_cell(fields)
    is_indented = indent > max(len(field) for row in fields for field in row[1:-1])
    if indent >= room and tail >= room:
        if bars - 1 == height or (is_indented and bars + 1 != height):
            raise _frame_in_doubt()
        return False
    if indent >= room and bars + 1 == height:
        return False
    if 0 < tail < room <= indent and not is_indented:
        raise _frame_in_doubt()
    # One column in a frame looks just like a stripped 3×3 board with only its middle column used.
    is_bare = (indent < room or is_indented) and tail < room and (bars, height) != (2, 3)
    if bars - 1 == height or is_bare:
        return True
    raise _frame_in_doubt()


def _frame_in_doubt() -> InvalidBoardError:
    return InvalidBoardError(
        "the outer bars could be a frame, or have blank cells beyond them: write '.' for empty"
    )


def _split_inside_frame(lines: list[str], rulers: list[str], width: int | None) -> Marks:
    if _names_its_empty_cells(lines):
        return _split_rows([line if line.strip() else "." for line in lines], None, False)
    height = len(lines)
    is_one_column = all(_ONE_CELL.fullmatch(line) for line in lines)
    if is_one_column:
        is_ruled_throughout = len(rulers) > 2
        if height == len(lines[0]) > 1 and not is_ruled_throughout and width != 1:
            raise _blanks_in_doubt()
        return [_split_marks(line) or [BLANK] for line in lines]
    if all(line[::2].isspace() for line in lines):
        if all(len(line) == 2 * (width or height) + 1 for line in lines):
            return [list(line[1::2]) for line in lines]
        if len(lines[0]) == height:
            raise _blanks_in_doubt()
    return _split_rows(lines, None, False)


def _without_underlining(fields: Fields) -> Fields:
    """In "_X_|___|_O_" the underscores draw the line under a row of three cells."""
    is_square = len(fields) == len(fields[0])
    flat = [field for row in fields for field in row]
    if not all(_UNDERLINED.fullmatch(field) or len(field.strip()) <= 1 for field in flat):
        return fields
    if not any(_UNDERLINED.fullmatch(field) for field in flat) or len(fields) == 1:
        return fields
    if not is_square and len(fields) != 3 * len(fields[0]):
        raise InvalidBoardError("'_' could mean a line or an empty cell: write '.' for empty")
    return [[field.strip("_") for field in row] for row in fields] if is_square else fields


# Rows without bars. The hard cells are the blank ones.

_DELIMITERS = ",;\t"


def _split_rows(lines: list[str], header: str | None, in_one_line: bool) -> Marks:
    """`lines` still has the blank lines, each of which may be a row of blank cells."""
    if _names_its_empty_cells(lines):
        return _split_named_cells(lines)
    _check_marks(_split_marks("".join(lines)))
    for delimiter in _DELIMITERS:
        if rows := _split_at(delimiter, lines):
            return rows
    if header is not None and (rows := _split_under(header, lines)):
        return rows
    return _split_blank_cells(lines, in_one_line)


def _split_flat(line: str) -> Marks:
    """A square board in one line, with nothing to end its rows."""
    if _names_its_empty_cells([line]):
        return _as_square(_split_named_cells([line])[0])
    marks = _split_marks(line)
    _check_marks(marks)
    for delimiter in _DELIMITERS:
        fields = [field.strip() or BLANK for field in line.split(delimiter)]
        if len(fields) > 1 and _is_square(len(fields)) and all(len(f) == 1 for f in fields):
            return _as_square(fields)
    is_gappy = BLANK * 2 in line.strip() or (len(marks) == 1 and line != marks[0])
    if BLANK in line and _is_square(len(line)) and len(line) >= SMALLEST_USUAL_SIDE**2:
        if _is_square(len(marks)) and not is_gappy and BLANK * 2 not in line:
            raise _blanks_in_doubt()
        return _as_square(list(line))
    if is_gappy and len(marks) < SMALLEST_USUAL_SIDE**2:
        raise _blanks_in_doubt()
    return _as_square(marks)


def _as_square(cells: list[str]) -> Marks:
    _check_marks(cells)
    if not _is_square(len(cells)):
        raise InvalidBoardError(
            f"{len(cells)} cells make no square: split the rows with '/', "
            "and end a single row with one"
        )
    side = math.isqrt(len(cells))
    return [cells[start : start + side] for start in range(0, len(cells), side)]


def _blanks_in_doubt() -> InvalidBoardError:
    return InvalidBoardError("the blanks could mean gaps or empty cells: write '.' for empty")


def _is_square(count: int) -> bool:
    return count > 0 and math.isqrt(count) ** 2 == count


def _split_named_cells(lines: list[str]) -> Marks:
    words = [word for line in lines if (word := line.strip())]
    if not any(re.search(r"[\s,;]|-1", word) for word in words):
        return [list(word) for word in words]  # With no gaps, each digit is a cell.
    return [marks for word in words if (marks := _split_marks(word))]


def _split_at(delimiter: str, lines: list[str]) -> Marks | None:
    """The rows of a spreadsheet, whose empty fields are empty cells."""
    filled = [line for line in lines if line.strip() or delimiter in line]
    rows = [[field.strip() or BLANK for field in line.split(delimiter)] for line in filled]
    if not rows or any(len(row) != len(rows[0]) or len(row) == 1 for row in rows):
        return None
    if any(len(mark) > 1 for row in rows for mark in row):
        return None
    is_small_or_full = len(rows) < SMALLEST_USUAL_SIDE or all(BLANK not in row[1:] for row in rows)
    is_indented = is_small_or_full and all(line.startswith("\t") for line in filled)
    if len(rows) == len(rows[0]) and not is_indented:
        return rows
    if len(rows[0]) - 1 == len(rows) >= SMALLEST_USUAL_SIDE and all(r[-1] == BLANK for r in rows):
        return [row[:-1] for row in rows]
    below_square = rows[len(rows[0]) :] if len(rows[0]) >= SMALLEST_USUAL_SIDE else []
    if below_square and all(mark == BLANK for row in below_square for mark in row):
        raise _blanks_in_doubt()  # A spreadsheet may have saved rows that were once in use.
    # A delimiter that indents or ends every row adds a blank column that nobody meant.
    if all(row[0] == BLANK for row in rows) or all(row[-1] == BLANK for row in rows):
        full = [_split_marks(line) for line in filled]
        if len(rows) < SMALLEST_USUAL_SIDE or any(len(row) != len(rows) for row in full):
            raise _blanks_in_doubt()
        return full
    return rows


def _split_under(header: str, lines: list[str]) -> Marks | None:
    """The rows, if each mark stands right under a column's label."""
    labels = [label.span() for label in re.finditer(r"[0-9]+|[A-Za-z]", header)]
    rows = []
    for line in filter(None, lines):
        row = [line[start:end].strip() or BLANK for start, end in labels]
        if [mark for mark in row if mark != BLANK] != _split_marks(line):
            return None
        rows.append(row)
    return rows


def _split_blank_cells(lines: list[str], in_one_line: bool) -> Marks:
    """Stones and blanks: a full board, or a square one with a character for each cell."""
    width = max(map(len, [line for line in lines if line.strip()] or lines), default=0)
    padded = [line for line in lines if line.strip() or len(line) == width]
    is_square = len(padded) == width and all(len(line) == width for line in padded)
    has_blank_cells = is_square and width > 1 and any(BLANK in line for line in padded)
    is_full = _could_be_full(lines, in_one_line) and all(line.strip() for line in padded)
    # One indented column of stones is more likely a larger board that has lost its last blanks.
    is_indented_strip = all(len(line.strip()) == 1 and line[0].isspace() for line in padded)
    if is_full == has_blank_cells or (is_full and is_indented_strip):
        raise _blanks_in_doubt()
    if is_full:
        return [_split_marks(line) for line in padded]
    return [list(line) for line in padded]


def _could_be_full(lines: list[str], in_one_line: bool) -> bool:
    rows = [line.rstrip() for line in lines if line.strip()]
    if not rows:
        return False
    widths = {len(_split_marks(row)) for row in rows}
    if len(widths) > 1:
        # Without any blank, rows of unequal length get the plainer error.
        return not any(BLANK in line for line in lines)
    shapes = {re.sub(r"\S", "X", row) for row in rows}
    if min(len(rows), *widths) >= SMALLEST_USUAL_SIDE or in_one_line:
        return len({shape.lstrip() for shape in shapes}) == 1 or in_one_line
    has_blank_row = "\n\n" in "\n".join(line.strip() for line in lines).strip()
    return len(shapes) == 1 and not has_blank_row


# What the mark in a cell means.

Marks = list[list[str]]  # By row and column.

BLANK = " "
EMPTY_MARKS = frozenset("._-+·•∙⋅・□▢☐◻◽▫⬜⬛◼◾▪🔲🔳🟦🟫➖➕")
DISCS = ("●⚫", "○⚪")
# X's marks and O's. A grid keeps to one pair: beside a cross, a white disc may be an empty cell.
STONE_PAIRS = [("xX×✕✖✗✘❌❎", "oO◯〇⭕🅾"), DISCS, ("bB", "wW")]
STONES = {
    mark: stone
    for pair in STONE_PAIRS
    for stone, marks in zip((1, -1), pair, strict=True)
    for mark in marks
}
STONE_NUMBERS = {0: 0, 1: 1, -1: -1, 2: -1}

_DARK_SQUARES, _LIGHT_SQUARES = frozenset("⬛◼◾▪"), frozenset("⬜◻◽▫□")
_KEYPAD = [7, 8, 9, 4, 5, 6, 1, 2, 3]
_CELL_NUMBER = re.compile(r"-?[0-9]{1,3}")
_MARK = re.compile(r"-?[0-9]+|[^\s,;]")


def _split_marks(text: str) -> list[str]:
    """Each number, and each other character but spaces, commas and semicolons."""
    return _MARK.findall(text)


def _names_its_empty_cells(lines: Iterable[str]) -> bool:
    """Whether empty cells have a mark or a number, so that a blank is only a gap."""
    return any(mark in EMPTY_MARKS or mark.isdigit() for line in lines for mark in line)


def _check_rectangle(rows: Iterable[Sized]) -> None:
    widths = [len(row) for row in rows]
    for number, width in enumerate(widths, 1):
        if width != widths[0]:
            raise InvalidBoardError(f"row {number} has {width} cells, but row 1 has {widths[0]}")
    checks.shape(len(widths), widths[0] if widths else 0, None)


def _check_marks(marks: Iterable[str]) -> None:
    """Refuse the first mark that no cell can hold."""
    for mark in marks:
        if not (
            mark == BLANK or mark in EMPTY_MARKS or mark in STONES or _CELL_NUMBER.fullmatch(mark)
        ):
            raise _no_mark(mark)


def _read_marks(rows: Marks) -> list[int]:
    """The stones by cell: 1, -1 or 0."""
    marks = [mark for row in rows for mark in row]
    _check_marks(marks)
    _check_rectangle(rows)
    if set(map(str.lower, marks)) == set("xob"):  # As in the UCI's data set, b is for blank.
        marks = [BLANK if mark in "bB" else mark for mark in marks]
    _check_one_set_of_symbols(set(marks))
    if any(_CELL_NUMBER.fullmatch(mark) for mark in marks):
        return _read_with_numbers(marks)
    return [STONES.get(mark, 0) for mark in marks]


def _read_numbers(numbers: list[int]) -> list[int]:
    """The stones of a grid that has 0 for an empty cell, 1 for X, and -1 or 2 for O."""
    if -1 in numbers and 2 in numbers:
        raise InvalidBoardError("both -1 and 2 could mean O: use only one of them")
    return [STONE_NUMBERS[number] for number in numbers]


def _no_mark(mark: str) -> InvalidBoardError:
    return InvalidBoardError(f"{show(mark)} is not a cell: expected X, O, or '.' for empty")


def _check_one_set_of_symbols(marks: set[str]) -> None:
    used = [min(found) for x, o in STONE_PAIRS if (found := marks.intersection(x + o))]
    if len(used) > 1:
        raise InvalidBoardError(
            f"beside {show(used[0])}, {show(used[1])} could mean a stone or an empty cell: "
            "write X, O and '.'"
        )
    if marks & _DARK_SQUARES and marks & _LIGHT_SQUARES:
        raise InvalidBoardError(
            "black and white squares could mean stones or empty cells: write X, O and '.'"
        )


def _read_with_numbers(marks: list[str]) -> list[int]:
    """A number is either a stone's code, or the number of a cell that is still empty."""
    numbers = {cell: int(mark) for cell, mark in enumerate(marks) if _CELL_NUMBER.fullmatch(mark)}
    values = list(numbers.values())
    are_codes = len(numbers) == len(marks) and set(values) <= STONE_NUMBERS.keys()
    are_places = _number_the_empty_cells(numbers, marks)
    if are_codes and are_places:
        raise InvalidBoardError("the numbers could mean stones or empty cells: write X, O and '.'")
    if are_codes:
        return _read_numbers(values)
    if set(values) == {0}:
        raise InvalidBoardError("'0' could mean O or an empty cell: write 'O' or '.'")
    if not are_places:
        raise InvalidBoardError(
            "the numbers neither label the rows and columns, nor count the cells in order, "
            "nor fill the grid with 0 (empty), 1 (X) and 2 or -1 (O)"
        )
    return [STONES.get(mark, 0) for mark in marks]


def _number_the_empty_cells(numbers: dict[int, int], marks: list[str]) -> bool:
    if any(mark == BLANK or mark in EMPTY_MARKS for mark in marks):
        return False
    orders = [list(range(first, first + len(marks))) for first in (0, 1)]
    if len(marks) == len(_KEYPAD):
        orders.append(_KEYPAD)
    return any(all(order[cell] == number for cell, number in numbers.items()) for order in orders)
