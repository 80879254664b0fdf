"""The words around a printed grid: a title above it, and what the commands print below it."""

from __future__ import annotations

import re

from ..errors import InvalidBoardError
from .position_writing import FORBIDDEN

FORBIDDEN_LEGEND = f"({FORBIDDEN} is forbidden to X)"

_STATUS = re.compile(
    r"(?:(?:Player )?(?P<turn>[XO])(?: to move| to play|'s turn)|[XO] has won|The game is drawn)"
    r"(?:; pairs captured: X (?P<by_x>[0-9]+), O (?P<by_o>[0-9]+))?"
    r"(?:[.:!]?|\. (?:Not solved|A draw|[XO] wins)\b.*)",
    re.IGNORECASE,
)
# What `show`, `solve`, `prove`, `check` and `analyse` print below the status.
_REPORT = re.compile(
    r"(?:X|O|Player|Event|Result|Not played|Line|Other mistakes):.*"
    r"|[a-t][0-9]+(?:-[a-t][0-9]+)? +(?:wins|loses|draws|probably|scores)\b.*"
    r"|and [0-9]+ more|[0-9,]+ nodes? in .*"
    r"|Wrote [0-9,]+ bytes to .*|The same command goes on from .*|Checked [0-9,]+ steps? in .*"
    r"|(?:Thrown away on )?move [0-9]+, [XO]: .*|No move was found .*"
    r"|Try [a-t][0-9]+(?:-[a-t][0-9]+)?: .*|X's chances, move by move:.*"
)
_TITLE = re.compile(r"\b(?:board|position|state|grid|tic.?tac.?toe|gomoku)\b", re.IGNORECASE)
# A title that may say something about the position is not dropped, and so it is refused.
_MORE_THAN_A_TITLE = re.compile(
    r"[0-9=/|\[]|\b(?:x|o|black|white|row|pente|renju)\b", re.IGNORECASE
)


def split_captions(text: str) -> tuple[str, list[tuple[str, str]]]:
    """The text without its captions, and the options that those stand for."""
    kept: list[str] = []
    status = None
    has_begun = False
    for line in text.split("\n"):
        words = line.strip()
        if found := _STATUS.fullmatch(words):
            if status is not None:
                raise InvalidBoardError("the text holds more than one position: give one")
            status = found
        elif words == FORBIDDEN_LEGEND or (status is not None and _REPORT.fullmatch(words)):
            continue
        elif has_begun or not _is_title(words):
            kept.append(line)
            has_begun = has_begun or bool(words)
    return "\n".join(kept), _options_in(status) if status else []


def _is_title(line: str) -> bool:
    return bool(_TITLE.search(line)) and not _MORE_THAN_A_TITLE.search(line)


def _options_in(status: re.Match[str]) -> list[tuple[str, str]]:
    options = []
    if status["turn"]:
        options.append(("turn", status["turn"].upper()))
    if status["by_x"]:
        options.append(("pairs", f"{status['by_x']},{status['by_o']}"))
    return options
