"""A board as a dictionary of plain JSON types. `board` is any board, in the package's own class."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .._checks import MAX_SIDE, RULES, show
from ..errors import IllegalMoveError, InvalidBoardError
from ..results import plain
from .names import MAX_TEXT, push_all

SIDES = (None, "X", "O")  # By stone: 0, 1 or -1.
SOURCES = ("position", "moves", "grid")  # A board is built from the first that is there.


def write(board: Any) -> dict[str, Any]:
    rows, cols, stones = board._grid()
    marks = [SIDES[stone] for stone in stones]
    moves, legal, rules = board.moves, board.legal_moves(), board._rules
    data = {
        "game": _game_of(board),
        "rows": rows,
        "cols": cols,
        "k": board.k,
        **board._settings(),
        "position": board.to_string(moves=True),
        "grid": [marks[start : start + cols] for start in range(0, rows * cols, cols)],
        "turn": SIDES[board.turn],
        "moves": list(moves),
        "last_cell": board._ends(moves[-1])[1] if moves else None,
        "legal_moves": legal,
        "forbidden_moves": board._forbidden_cells(),
        "is_over": board.is_over,
        "winner": SIDES[board.winner or 0],
        "winning_line": list(board.winning_line),
    }
    if (pairs := board._captured_pairs()) is not None:
        data["pairs"] = dict(zip("XO", pairs, strict=True))
    if rules.slides:
        data["slides"] = [
            {"move": move, "from": source, "to": target}
            for move, (source, target) in zip(legal, map(board._ends, legal), strict=True)
            if source is not None
        ]
    return data


def read(kind: Any, data: object) -> Any:
    """Return a board of the class `kind`, with which every known key of `data` agrees."""
    if not isinstance(data, Mapping):
        advice = "; decode it with json.loads" if isinstance(data, (str, bytes)) else ""
        raise TypeError(f"from_dict takes a dictionary, not {show(data)}{advice}")
    game = _game_of(kind())
    if data.get("game", game) != game:
        raise InvalidBoardError(f'a {kind.__name__} has "game": "{game}", not {show(data["game"])}')
    source = next((key for key in SOURCES if key in data), None)
    if source is None:
        raise InvalidBoardError('the dictionary has no "position", "moves" or "grid"')
    try:
        board = _build(kind, data, source)
    except (TypeError, IllegalMoveError) as error:  # The caller chose the data, not its types.
        raise InvalidBoardError(f"the dictionary holds no board: {error}") from None
    for key, value in write(board).items():
        if key != source and key in data and not _agrees(data[key], value):
            raise InvalidBoardError(
                f'"{key}" contradicts "{source}", which gives {show(value)}, not {show(data[key])}'
            )
    return board


def _game_of(board: Any) -> str:
    """As the commands' `--game` has it."""
    return "plain" if board._rules.game in RULES else str(board._rules.game)


def _agrees(given: object, value: object) -> bool:
    """`given` may have Python's types too, such as a tuple for a list."""
    try:
        return bool(plain(given) == value)
    except (TypeError, RecursionError):
        return False


def _build(kind: Any, data: Mapping[str, Any], source: str) -> Any:
    if source == "position":
        return kind.from_string(data["position"])
    defaults = kind()._settings()
    settings = {name: data[name] for name in defaults if name in data}
    rows = _rows_of(data["grid"]) if "grid" in data else []
    if rows and "rows" in defaults:
        settings |= {"rows": len(rows), "cols": len(rows[0])}
    empty = kind(**settings)
    if source == "moves":
        return _play(empty, data["moves"])
    options = empty.to_string().split()[1:]
    grid = "/".join(rows) + "/" * (len(rows) == 1)
    return kind.from_string(" ".join([grid, *options]), turn=data.get("turn"))


def _play(board: Any, moves: object) -> Any:
    if not isinstance(moves, (list, tuple, str)) or len(moves) > MAX_TEXT:
        raise TypeError(f'"moves" must be a list of at most {MAX_TEXT:,} moves, not {show(moves)}')
    return push_all(board, moves)


def _rows_of(grid: object) -> list[str]:
    """As in a position string."""
    if isinstance(grid, list) and 1 <= len(grid) <= MAX_SIDE:
        is_even = all(isinstance(row, list) and len(row) == len(grid[0]) for row in grid)
        if is_even and all(mark in SIDES for row in grid for mark in row):
            return ["".join(mark or "." for mark in row) for row in grid]
    raise TypeError(
        f'"grid" must be 1 to {MAX_SIDE} lists of equal length, with "X", "O" and null; '
        "Board.from_array reads other grids"
    )
