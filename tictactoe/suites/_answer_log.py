"""The checkpoint of `tictactoe bench`."""

from __future__ import annotations

import json
import os
from typing import Any

from .._text import files, output
from ..errors import RecordError
from ._case import Case
from ._grade import Answer, Report

HEADER = '{"tictactoe bench": 1}\n'


class AnswerLog:
    """Answers by player, limits and position: one line of JSON each, added as they come."""

    def __init__(self, path: str | None, settings: list[Any]) -> None:
        self.path, self.settings = path, settings
        self.answers: dict[str, list[Any]] = {}
        if self.path is None:
            return
        text = files.read_text(self.path) if os.path.exists(self.path) else ""
        if text and not text.startswith(HEADER):
            raise RecordError("this is no checkpoint of tictactoe bench", self.path, 1)
        # A killed run can leave half a line.
        whole = text[: text.rfind("\n") + 1] or HEADER
        for number, line in enumerate(whole.split("\n")[1:-1], 2):
            try:
                key, move, fault, seconds = json.loads(line)
                self.answers[key] = [move, fault, float(seconds)]
            except (ValueError, TypeError):
                raise RecordError("the checkpoint is damaged", self.path, number) from None
        output.write_whole(self.path, whole.encode())

    def key(self, name: str, case: Case) -> str:
        return f"{name} {self.settings} {case.board.to_string()}"

    def add(self, name: str, answer: Answer) -> None:
        key = self.key(name, answer.case)
        self.answers[key] = [answer.move, answer.fault, answer.seconds]
        if self.path is not None:
            with open(self.path, "a", encoding="utf-8") as file:
                file.write(json.dumps([key, *self.answers[key]]) + "\n")

    def missing(self, name: str, cases: list[Case]) -> list[Case]:
        return [case for case in cases if self._known(name, case) is None]

    def _known(self, name: str, case: Case) -> list[Any] | None:
        known = self.answers.get(self.key(name, case))
        return known if known and known[0] in (None, *case.moves) else None

    def report(self, name: str, cases: list[Case]) -> Report:
        known = [(case, self._known(name, case)) for case in cases]
        return Report(tuple(Answer(case, *fields) for case, fields in known if fields))
