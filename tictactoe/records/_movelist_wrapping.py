"""Finds the games of a move list that an editor has wrapped, where no move number shows it.

Without numbers, a wrapped game looks like several short ones. The signs that it is one are that
each line is too full for the next line's first move, and that the moves go on legally. A list of
openings may show both signs by chance, but only on a few of its lines.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from .._game import Game
from ..errors import RecordError
from ._movelist_layout import NAME, Header, ListedGame, ends_in_result, starts_with_number
from ._reading import GameLines

NARROWEST, WIDEST = 24, 1_000  # The longest line of a wrapped paragraph lies between these.
MAX_LINES = 500  # That are judged together.
# A paragraph is wrapped if this share of its full lines go on legally, and this share of all.
LEGAL_SHARE, WRAPPED_SHARE = 3 / 4, 1 / 4

_FIRST_WORD = re.compile(r"\S*")
_REST_OF_A_MOVE = re.compile(r"[0-9]{1,2}(?![-0-9.)/]|\s*,\s*-?[0-9])")
_CUT_MOVE = re.compile(r"[A-Za-z][0-9]?\Z")
_ENDS_IN_COMMA = re.compile(r"[^,;][,;]\Z")

Part = Header | ListedGame | RecordError
Replay = Callable[[ListedGame], Game | None]  # The board after the moves, if they are legal.


def rejoined(parts: Iterable[Part], replay: Replay) -> Iterator[Part]:
    """Yield the parts, with one game or one error for the lines of each wrapped game."""
    paragraph: list[ListedGame] = []
    for part in parts:
        line = part if isinstance(part, ListedGame) and _is_one_line(part) else None
        if paragraph and not (line and _follows(paragraph, line)):
            yield from _Paragraph(paragraph, replay).games()
            paragraph = []
        if line:
            paragraph.append(line)
        else:
            yield part
    yield from _Paragraph(paragraph, replay).games()


def _is_one_line(game: ListedGame) -> bool:
    """A result may have been wrapped on to a line of its own."""
    lines = game.text.lines
    is_short = 0 < len(lines) <= 2 and len(lines[0][1]) <= WIDEST and not game.text.is_too_large
    return is_short and (len(lines) == 1 or not NAME.search(lines[1][1]))


def _follows(paragraph: list[ListedGame], game: ListedGame) -> bool:
    """A long paragraph is cut where it does no harm: after a line that is shorter than the next."""
    (above_number, above), (number, text) = paragraph[-1].text.lines[-1], game.text.lines[0]
    is_long = len(paragraph) >= MAX_LINES and len(above) + len("h10 ") < len(text)
    return number == above_number + 1 and not is_long and len(paragraph) < 2 * MAX_LINES


@dataclass
class _Paragraph:
    """Lines with no blank one between them, each of which has been taken for a game."""

    lines: list[ListedGame]
    replay: Replay

    def __post_init__(self) -> None:
        self.texts = [game.text.lines[0][1] for game in self.lines]
        self.width = max(map(len, self.texts), default=0)

    def games(self) -> Iterator[ListedGame | RecordError]:
        runs, legal, illegal = self._runs()
        is_mostly_legal = legal >= LEGAL_SHARE * (legal + illegal)
        is_wrapped = is_mostly_legal and legal >= WRAPPED_SHARE * len(self.lines)
        for run in runs:
            if len(run) > 1 and (self._is_joined_by_commas(run) or self._ends_in_a_win(run)):
                yield self._joined(run)
            elif len(run) > 1 and is_wrapped and all(map(self._is_full, run[:-1])):
                yield RecordError(
                    f"these {len(run)} lines could be as many games, or one that is wrapped: put "
                    "each game on one line, or a blank line between games, or number the moves",
                    line=self.lines[run[0]].text.lines[0][0],
                )
            else:
                yield from self.lines[run.start : run.stop]

    def _runs(self) -> tuple[list[range], int, int]:
        """The lines that could make one game each, and how many breaks go on legally or do not."""
        runs, start, legal, illegal = [], 0, 0, 0
        for index in range(len(self.lines) - 1):
            if self._may_be_broken(index):
                if self.replay(self._joined(range(start, index + 2))) is not None:
                    legal += 1
                    continue
                board = self.replay(self._joined(range(start, index + 1)))
                illegal += board is None or not board.is_over
            runs.append(range(start, index + 1))
            start = index + 1
        return [*runs, range(start, len(self.lines))], legal, illegal

    def _may_be_broken(self, index: int) -> bool:
        text = self.texts[index]
        if len(self.lines[index].text.lines) > 1 or ends_in_result(text):
            return False
        starts_game = starts_with_number(self.texts[index + 1])
        return not starts_game and (self._is_full(index) or bool(_ENDS_IN_COMMA.search(text[-2:])))

    def _is_full(self, index: int) -> bool:
        """Whether the first move of the next line had no room on this one."""
        below = self.texts[index + 1]
        first = NAME.match(below) or _FIRST_WORD.match(below)
        needed = len(self.texts[index]) + len(" ,") + (first.end() if first else 0)
        return self.width >= NARROWEST and needed > self.width

    def _is_joined_by_commas(self, run: range) -> bool:
        """But a spreadsheet also pads its short rows with commas, to one number of them."""
        texts = self.texts[run.start : run.stop]
        *broken, last = (bool(_ENDS_IN_COMMA.search(text[-2:])) for text in texts)
        commas = {text.count(",") + text.count(";") for text in texts}
        return all(broken) and not last and len(commas) > 1

    def _ends_in_a_win(self, run: range) -> bool:
        """Whether the last move wins with the help of stones from the lines above it."""
        whole, alone = (self.replay(self._joined(lines)) for lines in (run, run[-1:]))
        return _is_won(whole) and not _is_won(alone)

    def _joined(self, run: range) -> ListedGame:
        """The lines as one game. A move that was cut in two counts for the upper line."""
        text = GameLines()
        for index in run:
            (number, line), *result = self.lines[index].text.lines
            line = line[len(self._rest_of_move(index)) :] + self._rest_of_move(index + 1)
            for each in [(number, line.strip()), *result]:
                if each[1]:
                    text.add(each)
        return replace(self.lines[run[-1]], text=text)

    def _rest_of_move(self, index: int) -> str:
        """The digits at the start of a line that belong to the move that ends the line above."""
        if not 0 < index < len(self.texts) or not _CUT_MOVE.search(self.texts[index - 1][-2:]):
            return ""
        rest = _REST_OF_A_MOVE.match(self.texts[index])
        return rest[0] if rest else ""


def _is_won(board: Game | None) -> bool:
    return board is not None and board.winner is not None
