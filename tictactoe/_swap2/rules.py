"""The steps of Swap2, which matches, the protocol and `tictactoe play` share.

The opener places three stones. The chooser takes a side, or adds two stones and leaves the choice
to the opener. Until the choice is made, the opener counts as X and the chooser as O.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from .._checks import show
from .._game import Game
from ..board import Board
from ..errors import IllegalMoveError, InvalidBoardError
from ..player import O, Player, X

OFFERED, EXTENDED = 3, 5  # The stones on the board when a side is chosen.
MIN_K = 3  # With less, the three stones could end the game.
TAG, UNDECIDED = "Swap2", "no side chosen"

Decision = Player | list[int]  # A side to take, or stones to place.

_CHOICE = re.compile(r"opener ([XO]), chosen at ([35]) stones", re.IGNORECASE)


class Choice(NamedTuple):
    """How Swap2 ended: with how many stones on the board, and whether the opener plays O."""

    stones: int
    swapped: bool

    def __str__(self) -> str:
        """The value of a record's tag."""
        return f"opener {O if self.swapped else X}, chosen at {self.stones} stones"

    @classmethod
    def from_tag(cls, text: str) -> Choice | None:
        found = _CHOICE.fullmatch(text)
        return None if found is None else cls(int(found[2]), found[1].upper() == "O")

    @classmethod
    def of(cls, board: Game, side: Player) -> Choice:
        """The player whose decision it is on this board takes `side`."""
        return cls(len(board.moves), side is not decider(board))


def check_start(start: Game) -> None:
    """Refuse a board that a game with Swap2 cannot start from."""
    if not isinstance(start, Board):
        raise InvalidBoardError(f"Swap2 does not apply to {start._rules.title}")
    if start.k < MIN_K or start.rows * start.cols <= EXTENDED:
        raise InvalidBoardError(f"Swap2 needs k of {MIN_K} or more, and over {EXTENDED} cells")
    if start._empties() < start.rows * start.cols or start.turn is not X:
        raise InvalidBoardError("Swap2 starts from the empty board, with X to move")


def check_due(board: Game) -> None:
    """Refuse a board on which no decision is due."""
    if len(board.moves) not in (0, OFFERED, EXTENDED) or board.is_over:
        raise InvalidBoardError("Swap2 has a decision after 0, 3 or 5 moves of an unfinished game")
    start = board.copy()
    for _ in board.moves:
        start.pop()
    check_start(start)


def decider(board: Game) -> Player:
    """Who acts next while no side is chosen: X for the opener, and O for the chooser."""
    return O if OFFERED <= len(board.moves) < EXTENDED else X


def may_choose(board: Game) -> bool:
    return len(board.moves) in (OFFERED, EXTENDED)


def stones_to_place(board: Game) -> int:
    """How many more stones it takes until the other player may choose."""
    placed = len(board.moves)
    return (OFFERED if placed < OFFERED else EXTENDED) - placed


def place(board: Game, move: object) -> None:
    """Push a stone of the opening, which has to leave a game to choose a side in."""
    board.push(move)  # type: ignore[arg-type]
    if board.is_over:
        raise IllegalMoveError(
            f"{board.name(board.pop())} would end the game within Swap2", reason="forbidden"
        )


def checked_decision(board: Game, answer: object) -> Decision:
    """A player's answer, with its stones as cells. Raises if it is not one of the options."""
    count = stones_to_place(board)
    if isinstance(answer, Player) and may_choose(board):
        return answer
    if count and isinstance(answer, (list, tuple)) and len(answer) == count:
        # Such a pair is one move everywhere else, so it is not read as two cells here.
        is_one_move = isinstance(answer, tuple) and count == 2 and hasattr(answer[0], "__index__")
        if not is_one_move:
            after = board.copy()
            for index in range(count):
                place(after, answer[index])
            return list(after.moves[-count:])
    options = ["tictactoe.X or tictactoe.O"] if may_choose(board) else []
    if count:
        options.append(f"a list of {count} moves")
    given = str(answer) if isinstance(answer, Player) else show(answer)
    raise IllegalMoveError(f"Swap2 expects {', or '.join(options)}, not {given}")
