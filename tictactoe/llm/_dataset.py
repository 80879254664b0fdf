"""Solved positions with their prompts, in two splits that never share a position."""

from __future__ import annotations

import hashlib
import operator
import random
from collections.abc import Callable, Iterator
from typing import Any

from .. import _checks as checks
from .._game import base_copy
from .._kernel.base.limits import Limits
from ..board import Board
from ..errors import InvalidBoardError
from ._prompts import ANSWER_LABEL, checked_style, prompt
from ._reward import SMALL, Oracle

MAX_COUNT = 1_000_000
TEST_ONE_IN = 5  # Neither this nor `_Splitter` may ever change, or old data would leak into new.
PATIENCE = 20_000  # A board is exhausted after so many random games in a row give no new row.
ENDGAME_PATIENCE = 1000  # Likewise for a large board, each of whose positions costs far more.
ENDGAMES_AT_ONCE = 20
CAREFUL_GAMES = 0.8  # In this share of the games, no side overlooks a block.


def dataset(
    board: Board, count: int, *, split: str, seed: int | None, style: str = "grid"
) -> list[dict[str, Any]]:
    """Return `count` rows for JSON Lines, with distinct positions that play reaches from `board`.

    A row has the `prompt`, the `position` as a string, its `value` for the side to move, the cells
    that keep it as `best_moves`, and one of those as a model should `answer`. In each position some
    legal move is a mistake. `split` is "train" or "test": a position belongs to one for good, with
    its mirror images, whatever the seed. Raises `ValueError` if the split has too few.

    >>> (row,) = dataset(Board(), 1, split="test", seed=1)
    >>> reward(Board.from_string(row["position"]), row["answer"])
    1.0
    """
    board, style = base_copy(board, "dataset", checks.RULES), checked_style(style)
    count, rng = checks.bounded(count, "count", 0, MAX_COUNT), random.Random(checks.seed(seed))
    if not isinstance(split, str) or split not in ("train", "test"):
        raise ValueError(f'split must be "train" or "test", not {checks.show(split)}')
    if board.is_over:
        raise InvalidBoardError("the game is over: there is no position to generate")
    is_small = board._empties() <= SMALL
    positions = _from_games(board, rng) if is_small else _endgames(board, rng)
    patience = PATIENCE if is_small else ENDGAME_PATIENCE
    split_of, seen, fruitless = _Splitter(board), set(), 0
    rows: list[dict[str, Any]] = []
    with Oracle(Limits()) as oracle:
        while len(rows) < count:
            if (fruitless := fruitless + 1) > patience:
                raise ValueError(
                    f"only {len(rows):,} positions in which a move can go wrong were found in the "
                    f"split {split}, not {count:,}"
                )
            position = next(positions)
            if (key := position.key()) in seen:
                continue
            seen.add(key)
            if split_of(position) != split:
                continue
            value, best = oracle.best_moves(position)
            if len(best) < len(position.legal_moves()):
                rows.append(_row(position, value, best, style, rng))
                fruitless = 0
    return rows


def _row(
    board: Board, value: int, best: list[int], style: str, rng: random.Random
) -> dict[str, Any]:
    return {
        "prompt": prompt(board, style=style),
        "position": board.to_string(),
        "best_moves": best,
        "value": value,
        "answer": ANSWER_LABEL + board.name(rng.choice(board.winning_moves() or best)),
    }


class _Splitter:
    """Gives a position's split, by a hash that its images share, with the colours swapped too.

    It leaves out `k` and the rule, so that a grid stays in one split under all of them.
    """

    def __init__(self, board: Board) -> None:
        order = list(range(board.rows * board.cols))
        if board.rows > board.cols:  # Read by columns, it is the wide board of the same game.
            order.sort(key=lambda cell: cell % board.cols)
        self._images: list[Callable[[bytes], Any]] = [
            operator.itemgetter(*(cells[cell] for cell in order), 0)
            for cells in board.symmetry_maps()
        ]

    def __call__(self, board: Board) -> str:
        turn = int(board.turn)
        marks = bytes([stone * turn + 1 for stone in board._grid().stones])
        least = min(image(marks)[:-1] for image in self._images)
        digest = hashlib.blake2b(bytes(least), digest_size=8).digest()
        return "train" if int.from_bytes(digest, "little") % TEST_ONE_IN else "test"


def _from_games(start: Board, rng: random.Random) -> Iterator[Board]:
    """One position of each random game, after any number of moves."""
    while True:
        board, is_careful = start.copy(), rng.random() < CAREFUL_GAMES
        for _ in range(rng.randrange(start._empties())):
            blocks = board.winning_moves(board.turn.opponent) if is_careful else []
            board.push(rng.choice(list(filter(board.is_legal, blocks)) or board.legal_moves()))
            if board.is_over:
                board.pop()
                break
        yield board


def _endgames(start: Board, rng: random.Random) -> Iterator[Board]:
    """On a large board, only a crowded position can have every move solved."""
    from ..suites import generate

    while True:
        for case in generate(start, ENDGAMES_AT_ONCE, seed=rng.getrandbits(64)):
            yield case.board
