"""Finds the games of a move list that an editor has wrapped, where no move number shows it.

Without numbers, a wrapped game looks like several short ones. The signs that it is one are that
each line is too full for the next line's first move, and that the moves go on legally. A list of
openings may show both signs by chance, but only on a few of its lines.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from .._game import Game
from ..errors import RecordError
from ._movelist_layout import NAME, Header, ListedGame, ends_in_result, starts_with_number
from ._reading import GameLines

NARROWEST, WIDEST = 24, 1_000  # The longest line of a wrapped paragraph lies between these.
USUAL_LINES, MAX_LINES = 50, 150  # That are held at once.
# A paragraph is wrapped if its full lines go on legally at these odds, and are this share of all.
LEGAL_ODDS, WRAPPED_SHARE = 3, 1 / 4

_FIRST_WORD = re.compile(r"\S*")
_REST_OF_A_MOVE = re.compile(r"[0-9]{1,2}(?![-0-9.)/]|\s*,\s*-?[0-9])")
_CUT_MOVE = re.compile(r"[A-Za-z][0-9]?\Z")
_ENDS_IN_COMMA = re.compile(r"[^,;][,;]\Z")

Part = Header | ListedGame | RecordError
Replay = Callable[[ListedGame], Game | None]  # The board after the moves, if they are legal.


def rejoined(parts: Iterable[Part], replay: Replay) -> Iterator[Part]:
    """Yield the parts, with one game or one error for the lines of each wrapped game."""
    paragraph = _Paragraph(replay)
    for part in parts:
        line = part if isinstance(part, ListedGame) and _is_one_line(part) else None
        if paragraph.lines and not (line and paragraph.goes_on_with(line)):
            yield from paragraph.take_games()
            paragraph = _Paragraph(replay)
        if line is None:
            yield part
            continue
        if paragraph.is_cut_before(line):
            yield from paragraph.take_games()
        paragraph.add(line)
    yield from paragraph.take_games()


def _is_one_line(game: ListedGame) -> bool:
    """A result may have been wrapped on to a line of its own."""
    lines = game.text.lines
    is_short = 0 < len(lines) <= 2 and len(lines[0][1]) <= WIDEST and not game.text.is_too_large
    return is_short and (len(lines) == 1 or not NAME.search(lines[1][1]))


class _Paragraph:
    """Lines with no blank one between them, each of which has been taken for a game."""

    def __init__(self, replay: Replay) -> None:
        self.replay = replay
        self.lines: list[ListedGame] = []
        self.texts: list[str] = []
        # These also count the lines that have been taken.
        self.width = self.height = self.legal_breaks = self.illegal_breaks = 0

    def goes_on_with(self, line: ListedGame) -> bool:
        return line.text.lines[0][0] == self.lines[-1].text.lines[-1][0] + 1

    def is_cut_before(self, line: ListedGame) -> bool:
        """A long paragraph is cut where that does no harm: after a line that is not full."""
        if len(self.lines) < USUAL_LINES:
            return False
        return len(self.lines) >= MAX_LINES or not self._is_full(-1, line.text.lines[0][1])

    def add(self, line: ListedGame) -> None:
        self.lines.append(line)
        self.texts.append(line.text.lines[0][1])
        self.width, self.height = max(self.width, len(self.texts[-1])), self.height + 1

    def take_games(self) -> Iterator[ListedGame | RecordError]:
        runs = list(self._runs())
        is_mostly_legal = self.legal_breaks >= LEGAL_ODDS * self.illegal_breaks
        is_wrapped = is_mostly_legal and self.legal_breaks >= WRAPPED_SHARE * self.height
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
        self.lines, self.texts = [], []

    def _runs(self) -> Iterator[range]:
        """Yield the lines that could make one game each, and count the breaks."""
        start = 0
        for index in range(len(self.lines) - 1):
            if self._may_be_broken(index):
                if self.replay(self._joined(range(start, index + 2))) is not None:
                    self.legal_breaks += 1
                    continue
                board = self.replay(self._joined(range(start, index + 1)))
                self.illegal_breaks += board is None or not board.is_over
            yield range(start, index + 1)
            start = index + 1
        yield range(start, len(self.lines))

    def _may_be_broken(self, index: int) -> bool:
        text = self.texts[index]
        if len(self.lines[index].text.lines) > 1 or ends_in_result(text):
            return False
        starts_game = starts_with_number(self.texts[index + 1])
        return not starts_game and (self._is_full(index) or bool(_ENDS_IN_COMMA.search(text[-2:])))

    def _is_full(self, index: int, below: str = "") -> bool:
        """Whether the first move of the next line had no room on this one."""
        below = below or self.texts[index + 1]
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
