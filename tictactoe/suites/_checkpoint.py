"""The checkpoint of `generate`: a journal that is also a suite.

Its header is a title above the table, and its entries are the table's rows:

    # generate 2 JOB seed=SEED              while cases are drawn at random
    # generate 2 JOB seed=SEED drawn=COUNT  once the draws have run dry, after COUNT cases
    # generate 2 JOB seed=SEED LEVEL        with a difficulty
    # generate JOB DRAWS IDLE               format 1, which was written whole each time
"""

from __future__ import annotations

import hashlib
import re

from .. import _checks as checks
from .._files import reading, writing
from .._jobs import journal
from ..board import Board
from ..errors import RecordError
from . import _tsv
from ._case import Case

OPENING = "# generate "
LINES_ABOVE_THE_CASES = 2

_TITLE = re.compile(
    r"# generate 2 (?P<job>\w{16}) seed=(?P<seed>[0-9]{1,20})( drawn=(?P<drawn>[0-9]{1,9}))?\s"
)
_TITLE_1 = re.compile(r"# generate (?P<job>\w{16}) (?P<draws>[0-9]{1,12}) (?P<idle>[0-9]{1,9})\s")


class Checkpoint:
    """Use it in a `with`, and call `load` and `begin` first. Without a path it keeps nothing."""

    def __init__(
        self,
        start: Board,
        seed: int | None,
        path: checks.Path | None,
        difficulty: str | None = None,
    ) -> None:
        self.start = start
        self._difficulty = "" if difficulty is None else f" {difficulty}"
        self.seed = checks.seed(seed)
        self.drawn: int | None = None
        self.draws_in_format_1: tuple[int, int] | None = None  # All of them, and the idle ones.
        self._may_adopt_seed = seed is None
        self._file = None if path is None else journal.GrowingFile(checks.path(path))

    def __enter__(self) -> Checkpoint:
        return self

    def __exit__(self, *_: object) -> None:
        if self._file is not None:
            self._file.close()

    def load(self) -> list[Case]:
        """Read the title and the cases. Raises if they belong to other work."""
        if self._file is None or self._file.size == 0:
            return []
        text = reading.read_text(self._file.name)
        if "\n" not in text and OPENING.startswith(text[: len(OPENING)]):
            return []
        title = _TITLE.match(text) or _TITLE_1.match(text)
        if title is not None and title.re is _TITLE:
            self.seed = int(title["seed"]) if self._may_adopt_seed else self.seed
            self.drawn = int(title["drawn"]) if title["drawn"] else None
        elif title is not None:
            self.draws_in_format_1 = int(title["draws"]), int(title["idle"])
        if title is None or title["job"] != self._job():
            cause = "this is no checkpoint of that board and seed, at that difficulty and rule"
            raise RecordError(cause, self._file.name, 1)
        whole_lines = text[: text.rfind("\n") + 1]
        if whole_lines.count("\n") <= LINES_ABOVE_THE_CASES:
            return []
        cases = _tsv.from_text(whole_lines, self._file.name)
        if any(case.board.rule != self.start.rule for case in cases):
            raise self.damaged(f"it has a case whose rule is not {self.start.rule}")
        return cases

    def begin(self, cases: list[Case], drawn: int | None) -> None:
        """Write the file afresh, in one step, for `add` to go on from."""
        if self._file is None:
            return
        ending = self._difficulty if drawn is None else f" drawn={drawn}"
        title = f"{OPENING}2 {self._job()} seed={self.seed}{ending}\n"
        data, name = (title + _tsv.to_text(cases)).encode(), self._file.name
        if self._file.size == 0:
            self._file.append(data)
        elif not writing.is_stream(name):
            self._file.close()
            writing.write_whole(name, data)
            self._file = journal.GrowingFile(name)

    def add(self, case: Case) -> None:
        if self._file is not None:
            row = _tsv.to_row(case).encode()
            writing.check_size(self._file.size + len(row), self._file.name)
            self._file.append(row)

    def damaged(self, how: str) -> RecordError:
        name = None if self._file is None else self._file.name
        return RecordError(f"the checkpoint is damaged: {how}", name)

    def _job(self) -> str:
        text = f"{self.start.to_string()} {self.seed}{self._difficulty}"
        return hashlib.sha256(text.encode()).hexdigest()[: journal.DIGEST_LENGTH]


def first_cases(text: str, count: int) -> str:
    """A checkpoint's text without the cases after the first `count`. It is still a checkpoint."""
    *kept, _ = text.split("\n", LINES_ABOVE_THE_CASES + count)
    return "".join(f"{line}\n" for line in kept)
