"""Whose turn it is, and what people and the computer may do. It neither prints nor asks."""

from __future__ import annotations

import copy
import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .. import _checks as checks
from .._checks import StopEvent
from .._game import Game
from .._jobs.players import AnyPlayer, ask
from .._swap2 import rules as _swap2
from .._swap2.search import Swap2Search
from ..analysis import Review, hint, outlook, review
from ..engine import Engine
from ..errors import TicTacToeError
from ..player import O, Player, X
from ..records import Record
from .opening import Opening

DEFAULT_LEVEL = 5
DEFAULT_SECONDS = 0.5  # For a hint, and for a move at level 10.
REVIEW_SECONDS = 0.2  # The most for each move of a review.
# What a session raises for a wish that cannot be met. The game is then as it was.
REFUSALS = (TicTacToeError, ValueError, ImportError, OSError)


@dataclass(frozen=True, kw_only=True)
class EngineOptions:
    """How the engine works, as an opponent and as an adviser."""

    time: float | None = None
    nodes: int | None = None
    threads: int = 1
    seed: int | None = None
    book: bool = True

    def __post_init__(self) -> None:
        checks.limits(self.time, self.nodes, None, None)


class Session:
    """One game. Until Swap2 has settled the sides, its opener counts as X.

    `opponent` is a level or any player, and takes the side that is not among `people`. Without
    these two, a saved game keeps its own. A method that changes the game returns a sentence that
    says how. Those under "Searches" take time, and change nothing.
    """

    def __init__(
        self,
        record: Record,
        options: EngineOptions,
        opponent: int | AnyPlayer | None = None,
        people: list[Player] | None = None,
        swap2: bool = False,
    ) -> None:
        self.record, self.board, self.options = record, record.board, options
        self.swap2 = Opening.of(record, swap2)
        saved_level, saved_people = record.tags.get("Level", ""), record.tags.get("People", "")
        self.people = people or [side for side in (X, O) if str(side) in saved_people]
        self.people = self.people or [self.turn]
        if opponent is None:
            opponent = int(saved_level) if saved_level.isdecimal() else DEFAULT_LEVEL
        self.set_opponent(opponent)
        self._adviser = Engine(threads=options.threads, book=options.book)
        self._limits: dict[str, Any] = {"time": options.time, "nodes": options.nodes}
        self.is_own = "Level" in record.tags  # Whether a session saved the record.
        # From here on the tag RE means a resignation or an agreed draw.
        if not self.is_own or self.board.is_over:  # Another program's game just goes on.
            record.tags.pop("RE", None)

    def set_opponent(self, opponent: int | AnyPlayer) -> None:
        level, options = DEFAULT_LEVEL if callable(opponent) else opponent, self.options
        self._engine = Engine(
            level=level, threads=options.threads, seed=options.seed, book=options.book
        )
        self.level, self.opponent = checks.level(level), opponent

    def rematch(self, opponent: int | AnyPlayer | None = None) -> Session:
        """A new game from the same start, in which everyone has the same role."""
        opponent = self.opponent if opponent is None else opponent
        people, has_swap2 = self.first_people, self.swap2 is not None
        return Session(Record(self.record.start), self.options, opponent, people, has_swap2)

    def snapshot(self, stop: StopEvent) -> Session:
        """A copy for another thread to search in, until `stop`. It shares the engines."""
        twin = copy.copy(self)
        twin.record, twin.swap2 = copy.deepcopy((self.record, self.swap2))
        twin.board, twin._limits = twin.record.board, {**self._limits, "stop": stop}
        return twin

    # How the game stands.

    @property
    def opening(self) -> Opening | None:
        """Swap2, while no side is chosen."""
        return self.swap2 if self.swap2 is not None and self.swap2.choice is None else None

    @property
    def first_people(self) -> list[Player]:
        """The sides that people had at the start, before any swap."""
        has_swapped = self.swap2 is not None and self.swap2.choice and self.swap2.choice.swapped
        return [side.opponent for side in self.people] if has_swapped else self.people

    @property
    def is_conceded(self) -> bool:
        """Whether somebody has resigned, or a draw is agreed."""
        return bool(self.record.tags.get("RE"))

    @property
    def is_over(self) -> bool:
        return self.board.is_over or self.is_conceded

    @property
    def result(self) -> str:
        """How a finished game ended, as a sentence."""
        return self.record._result_text()

    @property
    def turn(self) -> Player:
        """Who acts next."""
        return _swap2.decider(self.board) if self.opening else self.board.turn

    @property
    def is_computers_turn(self) -> bool:
        return not self.is_over and self.turn not in self.people

    @property
    def can_undo(self) -> bool:
        """Whether a person has done anything."""
        plies, swap2 = len(self.board.moves), self.swap2
        if self.is_conceded:
            return True
        if swap2 is None:
            return plies >= (1 if self.board.turn.opponent in self.people else 2)
        is_past_offer = plies > (0 if X in self.people else _swap2.OFFERED)
        return is_past_offer or swap2.is_adding or swap2.choice is not None

    @property
    def usual_suffix(self) -> str:
        """That of a format which can hold the game."""
        return ".sgf" if any(self.record.start._grid().stones) else ".txt"

    def saved(self) -> Record:
        """The game, with the tags that let a later session go on with it."""
        tags = {**self.record.tags, "Level": str(self.level)}
        tags["People"] = "".join(map(str, self.people))
        if self.swap2 is not None:
            tags[_swap2.TAG] = str(self.swap2)
        saved = dataclasses.replace(self.record, tags=tags)
        if self.board.is_over:
            saved.set_result(self.board.winner)
        return saved

    def require_persons_turn(self) -> None:
        if self.is_over:
            raise ValueError("The game is over")
        if self.is_computers_turn:
            raise ValueError("It is the computer's turn")

    def require_sides(self) -> None:
        self.require_persons_turn()
        if self.opening:
            raise ValueError("The sides are not yet chosen")

    # What people do.

    def play(self, typed: str) -> str:
        """Make a move, given in any form that `Game.parse` reads."""
        self.require_persons_turn()
        if (opening := self.opening) is None:
            return self._push(self.board.parse(typed))
        if opening.is_at_choice:
            raise ValueError("A side must be chosen first")
        side, move = self.board.turn, self.board.parse(typed)
        _swap2.place(self.board, move)
        opening.is_adding = False
        return f"{side} is placed at {self.board.name(move)}."

    def choose(self, side: Player | None) -> str:
        """In Swap2, take a side, or with `None` ask to add two stones."""
        self.require_persons_turn()
        if (opening := self.opening) is None or not opening.is_at_choice:
            raise ValueError("No side is to be chosen now")
        if side is not None:
            return self._take(opening, side)
        if not opening.may_add:
            raise ValueError("Two stones have been added already")
        opening.is_adding = True
        return "The chooser adds two stones."

    def resign(self) -> str:
        self.require_sides()
        self.record.set_result(self.turn.opponent, "resignation")
        return f"{self.turn} resigns."

    def answer_draw(self, accepts: bool) -> str:
        """Give the answer to the mover's offer."""
        self.require_sides()
        if accepts:
            self.record.set_result(None)
        return f"{self.turn.opponent} {'accepts' if accepts else 'plays on'}."

    def undo(self) -> str:
        """Go back to before the last move, choice, resignation or offer that a person made."""
        board, swap2, plies = self.board, self.swap2, len(self.board.moves)
        if not self.can_undo:
            raise ValueError("there is no move of yours to take back")
        if self.is_conceded:
            del self.record.tags["RE"]
        elif swap2 is not None and swap2.is_adding:
            swap2.is_adding = False
        else:
            moves = board.moves
            self._step_back()
            while self.turn not in self.people:
                self._step_back()
            del self.record.times[len(board.moves) :], self.record.comments[len(board.moves) :]
            if len(board.moves) < plies:
                return f"Taken back: {', '.join(map(board.name, moves[len(board.moves) :]))}."
        return "Taken back."

    # What the computer does.

    def carry_out(self, decision: _swap2.Decision) -> str:
        """Act on what `decide` returned."""
        if isinstance(decision, Player):
            assert self.swap2 is not None
            return self._take(self.swap2, decision)
        if (opening := self.opening) is None:
            return self._push(decision[0])
        for move in decision:
            _swap2.place(self.board, move)
        return f"The computer places {opening.describe(decision)}."

    # Searches.

    def decide(self) -> _swap2.Decision:
        """Return the computer's moves, or in Swap2 perhaps the side that it takes."""
        # A lower level limits its own work, and a clock would make its strength depend on the load.
        limits = self._timed_limits() if self.level == checks.MAX_LEVEL else self._limits
        if self.opening:
            search = Swap2Search(level=self.level, seed=self.options.seed, **limits)
            return search.decide(self.board)
        if not callable(self.opponent):
            return [self._engine.move(self.board, **limits)]
        reply = ask(self.opponent, self.board)
        if reply.fault is not None:
            raise ValueError(f"The opponent {reply.fault}")
        return [reply.move]

    def hint(self) -> tuple[str, list[int]]:
        """Return advice in words, and the moves that it names."""
        self.require_persons_turn()
        if (opening := self.opening) is None:
            found = hint(self.board, engine=self._adviser, **self._timed_limits())
            return found.text, [found.move]
        adviser = Swap2Search(**self._timed_limits())
        advice = (adviser.better_side if opening.is_at_choice else adviser.even_stones)(self.board)
        return f"Try {opening.describe(advice)}.", [] if isinstance(advice, Player) else advice

    def computer_takes_draw(self) -> bool:
        self.require_sides()
        return outlook(self.board, self.turn.opponent, **self._timed_limits()).should_take_draw

    def review(self, on_move: Callable[[int], object]) -> Review:
        plies, options = len(self.board.moves), self.options
        if not plies:
            raise ValueError("There is no move to review")
        return review(
            self.record,
            time=plies * min(options.time or REVIEW_SECONDS, REVIEW_SECONDS),
            nodes=options.nodes and min(plies * options.nodes, checks.MAX_NODES),
            stop=self._limits.get("stop"),
            threads=options.threads,
            on_move=on_move,
        )

    def _timed_limits(self) -> dict[str, Any]:
        is_unlimited = self.options.time is None and self.options.nodes is None
        return {**self._limits, "time": DEFAULT_SECONDS} if is_unlimited else self._limits

    def _push(self, move: int) -> str:
        sentence = announcement(self.board, move)
        self.board.push(move)
        return sentence

    def _take(self, opening: Opening, side: Player) -> str:
        """Whoever is to act takes this side."""
        role = "opener" if self.turn is X else "chooser"
        self._set_choice(opening, _swap2.Choice.of(self.board, side))
        you = f" You are {self.people[0]}." if len(self.people) == 1 else ""
        return f"The {role} takes {side}.{you}"

    def _set_choice(self, opening: Opening, choice: _swap2.Choice | None) -> None:
        """Make the choice, or with `None` take it back."""
        changed, opening.choice = choice or opening.choice, choice
        if changed is not None and changed.swapped and len(self.people) == 1:
            self.people = [self.people[0].opponent]

    def _step_back(self) -> None:
        swap2 = self.swap2
        if swap2 is not None and swap2.choice and swap2.choice.stones == len(self.board.moves):
            self._set_choice(swap2, None)
        else:
            self.board.pop()


def announcement(board: Game, move: int) -> str:
    """Say what a legal move does, before it is made."""
    before, after = board._grid().stones, board._after(move)._grid().stones
    lost = [cell for cell, stone in enumerate(before) if stone == -board.turn and not after[cell]]
    captures = f", and captures {', '.join(map(board.name, lost))}" if lost else ""
    return f"{board.turn} plays {board.name(move)}{captures}."


def sentence_of(error: Exception) -> str:
    """A refusal, as a person is shown it."""
    return f"{checks.printable(str(error)).removesuffix('.')}."
