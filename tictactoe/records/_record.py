"""A game with what is known about it: its tags, its result, and each move's time and comment."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from .._checks import show
from .._game import Game, base_copy
from .._notation.tables import count
from .._notation.verdicts import outcome
from .._trees import Branch, WinningTree
from ..errors import RecordError
from ..player import O, Player, X
from ..results import as_dict

RESULTS = {X: "B+", O: "W+", None: "0"}
REASONS = {"resignation": "R", "time": "T", "forfeit": "F"}  # With their letters in the tag RE.

_X_WON = re.compile(r"b(lack)?(\+| wins| won|\Z)|1-0\Z", re.IGNORECASE)
_O_WON = re.compile(r"w(hite)?(\+| wins| won|\Z)|0-1\Z", re.IGNORECASE)
_DRAWS = ("0", "draw", "jigo", "1/2-1/2")


def named_winner(result: str) -> Player | None:
    if _X_WON.match(result):
        return X
    return O if _O_WON.match(result) else None


@dataclass
class Record:
    """A game. `tags` has SGF's names: PB and PW for X's and O's player, RE for the result.

    `times` (in seconds, or `None`) and `comments` have one item for each of `board.moves`.

    >>> Record(Board.from_moves("b2 a1"), {"PB": "Crosses"}).times
    [None, None]
    """

    board: Game
    tags: dict[str, str] = field(default_factory=dict)
    times: list[float | None] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        plies = len(base_copy(self.board, "a Record").moves)
        self.times = list(self.times or [None] * plies)
        self.comments = list(self.comments or [""] * plies)

    @property
    def start(self) -> Game:
        """A new board with the position before the first move.

        >>> Record(Board.from_moves("b2 a1")).start == Board()
        True
        """
        start = self.board.copy()
        for _ in self.board.moves:
            start.pop()
        return start

    @property
    def winner(self) -> Player | None:
        """The winner on the board if the game ended there, or else by the tag RE.

        >>> print(Record(Board.from_moves("b2"), {"RE": "B+R"}).winner)
        X
        """
        return self.board.winner if self.board.is_over else named_winner(self.tags.get("RE", ""))

    @property
    def is_drawn(self) -> bool:
        """Whether the game is a draw, on the board or else by the tag RE.

        >>> Record(Board.from_moves("b2"), {"RE": "0"}).is_drawn
        True
        """
        if self.board.is_over:
            return self.board.winner is None
        return self.tags.get("RE", "").lower() in _DRAWS

    def set_result(self, winner: Player | None, reason: str | None = None) -> None:
        """Set the tag RE. `None` is a draw. A win may be by "resignation", "time" or "forfeit".

        >>> record = Record(Board.from_moves("b2"))
        >>> record.set_result(X, "resignation")
        >>> record.tags
        {'RE': 'B+R'}
        """
        if winner is not None and not isinstance(winner, Player):
            raise TypeError(f"winner must be X, O or None, not {show(winner)}")
        if reason is not None and reason not in REASONS:
            raise ValueError(f"reason must be one of {', '.join(REASONS)}, not {show(reason)}")
        if reason is not None and winner is None:
            raise ValueError(f"a game that ends by {reason} has a winner")
        self.tags["RE"] = RESULTS[winner] + (REASONS[reason] if reason else "")

    def to_dict(self) -> dict[str, Any]:
        """Return the fields, `winner` and `is_drawn` in plain JSON types."""
        return as_dict(self, "winner", "is_drawn")

    def _result_text(self) -> str:
        if self.winner is None and not self.is_drawn:
            return "The game is unfinished."
        return f"{outcome(self.winner)}."

    def _repr_svg_(self) -> str:
        from .._pictures import figures

        names = {X: self.tags.get("PB"), O: self.tags.get("PW")}
        return figures.captioned(
            self.board.to_svg(numbers=True),
            *(f"{side}: {name}" for side, name in names.items() if name),
            f"{count(len(self.board.moves), 'move')}. {self._result_text()}",
        )


@dataclass
class BranchedRecord(Record):
    """A game that goes on as a tree of moves, on its way to a writer."""

    branches: tuple[Branch, ...] = ()


def checked(item: Record | Game | WinningTree) -> Record:
    """A plain copy of a record, a board or a tree, whose fields a writer can trust."""
    if isinstance(item, WinningTree):
        start, tags = base_copy(item.board, "write"), {"RE": RESULTS[item.winner]}
        return BranchedRecord(start, tags, branches=item.branches)
    if not isinstance(item, Record):
        return Record(base_copy(item, "write"))
    board = base_copy(item.board, "write")
    if not isinstance(item.tags, Mapping):
        raise TypeError(f"tags must be a dictionary, not {show(item.tags)}")
    for text in (*item.tags, *item.tags.values(), *filter(None, item.comments)):
        if not isinstance(text, str):
            raise TypeError(f"tags and comments must be strings, not {show(text)}")
    times = [None if time is None else float(time) for time in item.times]
    if any(time is not None and not 0 <= time < math.inf for time in times):
        raise RecordError("a move's time must be a number of seconds from 0 up, or None")
    plies = len(board.moves)
    if max(len(times), len(item.comments)) > plies:
        raise RecordError(f"there are more times or comments than the {plies} moves")
    comments = [comment or "" for comment in item.comments]
    return Record(
        board,
        dict(item.tags),
        times + [None] * (plies - len(times)),
        comments + [""] * (plies - len(comments)),
    )


def require_game(board: Game, games: Sequence[str], holder: str, advice: str = "") -> None:
    """A format names the games that it can hold, so that it refuses a new one by default."""
    if board._rules.game not in games:
        raise RecordError(f"{holder} cannot hold {board._rules.title}{advice}")


def has_stones(board: Game) -> bool:
    return any(board._grid().stones)


def one_line(text: str) -> str:
    return " ".join(text.encode("utf-8", "replace").decode().split())


# Results, as files spell them.

# An empty result stands for a game that is not finished.
SCORES = {"1-0": "B+", "0-1": "W+", "1/2-1/2": "0", "*": "", "?": ""}
# A word in the place of a move, and the reason that RE gives for the loss of its player.
LOSSES = {
    "resign": "R",
    "resigns": "R",
    "resigned": "R",
    "time": "T",
    "timeout": "T",
    "forfeit": "F",
}


def loss_of(loser: Player, reason: str = "") -> str:
    return RESULTS[loser.opponent] + reason


def contradicts(result: str, winner: Player) -> bool:
    is_stated = named_winner(result) is not None or result.lower() in _DRAWS
    return is_stated and named_winner(result) is not winner


def require_agreement(result: str, winner: Player | None, line: int) -> None:
    """Refuse a result that goes against a win of which the file has other evidence."""
    if winner and contradicts(result, winner):
        raise RecordError(f"the result contradicts {winner}'s win", line=line)
