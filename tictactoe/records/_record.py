"""A game with what is known about it, and what the formats' readers and writers share."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from .._checks import show
from .._game import Game, base_copy
from .._trees import Branch, WinningTree
from ..errors import RecordError
from ..player import O, X

BoardT = TypeVar("BoardT", bound=Game)

RESULTS = {X: "B+", O: "W+", None: "0"}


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


def start_of(board: BoardT) -> BoardT:
    start = board.copy()
    for _ in board.moves:
        start.pop()
    return start


def has_stones(board: Game) -> bool:
    return any(board._grid().stones)


def one_line(text: str) -> str:
    return " ".join(text.encode("utf-8", "replace").decode().split())
