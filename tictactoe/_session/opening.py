"""The Swap2 opening of a game that people play."""

from __future__ import annotations

import warnings

from .._checks import show
from .._game import Game
from .._swap2 import rules as _swap2
from .._swap2.rules import Choice, Decision
from ..player import Player
from ..records import Record


class Opening:
    """The state of Swap2 in a session, beyond what the board's moves show."""

    def __init__(self, board: Game, choice: Choice | None) -> None:
        self.board, self.choice = board, choice
        self.is_adding = False  # The chooser has asked to add two stones, and has yet to begin.

    @classmethod
    def of(cls, record: Record, is_wanted: bool) -> Opening | None:
        """That of a saved game, or else a new one if it is wanted."""
        board, tag = record.board, " ".join(record.tags.get(_swap2.TAG, "").split())
        choice, stones = Choice.from_tag(tag), len(board.moves)
        is_known = choice is not None or tag.lower() == _swap2.UNDECIDED
        if tag and not is_known:  # Another program may have a tag of this name.
            warnings.warn(f"the tag Swap2, {show(tag)}, is unknown and is ignored", stacklevel=1)
        if not is_known and not is_wanted:
            return None
        _swap2.check_start(record.start)
        if choice is None and (stones > _swap2.EXTENDED or board.is_over):
            raise ValueError(f"it is too late for Swap2: no side is chosen after {stones} moves")
        if choice is not None and stones < choice.stones:
            raise ValueError(f"the tag Swap2, {show(tag)}, does not fit a game of {stones} moves")
        return cls(board, choice)

    def __str__(self) -> str:
        """The value of the record's tag."""
        return str(self.choice or _swap2.UNDECIDED)

    @property
    def is_at_choice(self) -> bool:
        return _swap2.may_choose(self.board) and not self.is_adding

    @property
    def may_add(self) -> bool:
        """Whether adding two stones is among the choices."""
        return self.is_at_choice and _swap2.stones_to_place(self.board) > 0

    def prompt(self) -> str:
        role = "Opener" if _swap2.decider(self.board) is Player.X else "Chooser"
        left = _swap2.stones_to_place(self.board)
        if self.is_at_choice:
            return f"{role}: take x or o, or add two stones" if left else f"{role}: take x or o"
        placed = len(self.board.moves)
        return f"{role}: place {self.board.turn}, stone {placed + 1} of {placed + left}"

    def describe(self, decision: Decision) -> str:
        if isinstance(decision, Player):
            return str(decision)
        return ", ".join(map(self.board.name, decision))
