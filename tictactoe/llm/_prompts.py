"""Puts a position into words: the rules, the names of the cells, the stones, and what to answer."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable

from .._checks import show
from .._game import Game, unfinished_copy
from .._notation.names import COLUMNS, cell_name
from .._notation.typed_moves import must_slide
from ..player import O, X

ANSWER_LABEL = "Move: "
MOST_LISTED = 50  # A longer list of legal moves would be most of the prompt.
RENJU = (
    "X wins with exactly 5 stones in a row, and O with 5 or more. Unless it wins, X may not play a "
    "move that makes 6 or more in a row, two fours at once, or two open threes at once."
)
PENTE = (
    "A stone that closes in just two enemy stones in a row, as in X O O X, captures that pair and "
    "removes it. The first to have 5 or more stones in a row, or to capture 5 pairs, wins."
)


def prompt(board: Game, *, style: str = "grid") -> str:
    """Return the rules, the position and the form of the answer, for the side to move.

    `style` is one of `STYLES`: a "grid", lists of "stones", the "moves" so far, or "json".
    Raises `IllegalMoveError` if the game is over.

    >>> print(prompt(Board.from_moves("b2 a1 c3"), style="stones").split("\\n\\n")[1])
    X has: b2, c3
    O has: a1
    Legal moves: b1, c1, a2, c2, a3, b3
    """
    board, describe = unfinished_copy(board, "prompt"), _DESCRIBERS[checked_style(style)]
    position = [describe(board)]
    if forbidden := board._forbidden_cells():
        position.append(f"Forbidden to X now: {_names(board, forbidden)}")
    if pairs := board._captured_pairs():
        position.append(f"Pairs captured: {pairs[0]} by X, {pairs[1]} by O")
    if style != "json" and len(legal := board.legal_moves()) <= MOST_LISTED:
        position.append(f"Legal moves: {_names(board, legal)}")
    # There is no sample of an answer, and no template: small models copy those.
    form = "that move, as it is listed" if must_slide(board) else "the name of that cell"
    return "\n".join(
        [
            f"{_rules(board)} {_cell_names(board)}\n",
            *position,
            f"\nYou play {board.turn}. Choose the best of the legal moves. "
            f'End your answer with "{ANSWER_LABEL.strip()}" and {form}.',
        ]
    )


def checked_style(style: object) -> str:
    if not isinstance(style, str):
        raise TypeError(f"style must be a string, not {show(style)}")
    if style not in STYLES:
        raise ValueError(f"style must be one of {', '.join(STYLES)}, not {show(style)}")
    return style


def _rules(board: Game) -> str:
    game, k = board._rules.game, board.k
    if game == "terni":
        return _terni_rules(**board._settings())
    winning = {
        "freestyle": f"The first to have {k} or more stones in a row wins.",
        "exact": f"The first to have exactly {k} stones in a row wins; a longer row does not.",
        "renju": RENJU,
        "pente": PENTE,
    }[game]
    if board._settings().get("tournament"):
        winning += " The first player's second stone must lie outside the central 5x5 cells."
    return (
        f"X and O take turns to put a stone on an empty cell of a board with {board.rows} rows and "
        f"{board.cols} columns. {winning} Stones in a row are next to each other horizontally, "
        "vertically or diagonally. If no move is left, the game is a draw."
    )


def _terni_rules(centre_opening: bool, adjacent: bool) -> str:
    target = "cell next to it, horizontally, vertically or along a main diagonal"
    return (
        "X and O take turns to put a stone on an empty cell of a 3x3 board, until each has three. "
        f"{'' if centre_opening else 'The first stone may not go in the centre. '}"
        f"After that, each moves one of its stones to an empty {target if adjacent else 'cell'}. "
        "The first to have 3 stones in a row, horizontally, vertically or diagonally, wins. "
        "If a position arises for the third time, the game is a draw."
    )


def _cell_names(board: Game) -> str:
    return (
        f"A cell's name is its column, a letter from a to {COLUMNS[board.cols - 1]} from the left, "
        f"and then its row, a number from 1 to {board.rows} from the top."
    )


def _names(board: Game, moves: Iterable[int]) -> str:
    return ", ".join(map(board.name, moves)) or "none"


def _cells_with(board: Game, stone: int) -> list[str]:
    _, cols, stones = board._grid()
    return [cell_name(*divmod(cell, cols)) for cell, each in enumerate(stones) if each == stone]


def _as_grid(board: Game) -> str:
    lines = str(board).splitlines()[: board.rows + 1]  # The options follow.
    return "\n".join(["The board, with a dot for an empty cell:", *lines])


def _as_stones(board: Game) -> str:
    return "\n".join(
        f"{side} has: {', '.join(_cells_with(board, side)) or 'none'}" for side in (X, O)
    )


def _as_moves(board: Game) -> str:
    start, moves = board.copy(), []
    for _ in board.moves:
        name = start.name(start.pop())
        moves.append(f"{start.turn} {name}")
    played = f"The moves so far: {', '.join(reversed(moves)) or 'none'}"
    return f"At the start:\n{_as_stones(start)}\n{played}" if any(start._grid().stones) else played


def _as_json(board: Game) -> str:
    stones = {str(side): _cells_with(board, side) for side in (X, O)}
    return json.dumps({**stones, "legal_moves": list(map(board.name, board.legal_moves()))})


_DESCRIBERS: dict[str, Callable[[Game], str]] = {
    "grid": _as_grid,
    "stones": _as_stones,
    "moves": _as_moves,
    "json": _as_json,
}
STYLES = tuple(_DESCRIBERS)
