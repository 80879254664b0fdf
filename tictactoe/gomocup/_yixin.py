"""The commands that the GUI Yixin-Board adds to the protocol. Its `main.c` defines them."""

from __future__ import annotations

import contextlib
import functools
import os

from .. import _checks as checks
from .._kernel.base.limits import Limits
from .._swap2 import rules as _swap2
from ..board import Board
from ..player import Player, X
from ..results import SearchResult
from ._conversation import Conversation, Handler, Search, Stones, position, side_to_move
from ._protocol import Refusal, first_word, read_numbers
from ._reports import Reporter, YixinReporter
from ._settings import MIN_SECONDS

STOP_COMMANDS = ("YXSTOP", "STOP")
MAX_HASH_SIZE = 24  # What the GUI's slider offers: 2**24 KB.
FIRST_ROUND_NODES = 4096  # Each later round of an analysis gets twice as many.


class YixinConversation(Conversation):
    """Speaks the plain protocol too. The first command of the dialect shows who the manager is."""

    is_our_turn = False  # YXBOARD calls the side to move ours, though the user may play it.

    def answer(self, line: str, handlers: dict[str, Handler]) -> str | None:
        command, _ = first_word(line)
        self.settings.is_yixin |= command.startswith("YX")
        return super().answer(line, handlers)

    def handlers(self) -> dict[str, Handler]:
        def ignore(_: str) -> None:
            return None

        return {
            **super().handlers(),
            **dict.fromkeys(STOP_COMMANDS, ignore),  # They have done their work on arrival.
            "YXSHOWINFO": self.show_info,
            "YXBOARD": self.set_position,
            "YXSHOWFORBID": self.show_forbidden,
            "YXHASHCLEAR": self.clear_table,
            "YXNBEST": lambda text: self.show_best(*read_numbers(text, 1)),
            "YXSEARCHDEFEND": lambda _: self.show_best(None),
            "YXSWAP2STEP1": self.offer_opening,
            "YXSWAP2STEP2": lambda _: self.choose_side("SWAP1", _swap2.OFFERED),
            "YXSWAP2STEP3": lambda _: self.choose_side("SWAP2", _swap2.EXTENDED),
            # The GUI sends these after each move. We have no database, and block no cells.
            "YXQUERYDATABASEALLT": self.skip_block,
            "YXBLOCKRESET": ignore,
            "YXBLOCKPATHRESET": ignore,
        }

    def may_open_block(self, command: str) -> bool:
        return command.startswith("YX") or super().may_open_block(command)

    def reporter(self) -> Reporter | None:
        if not self.settings.is_yixin:
            return super().reporter()
        if not self.settings.info.get("show_detail", 1):
            return None
        return YixinReporter(self.say_while_thinking, self.shape.cols)

    def show_info(self, _: str) -> None:
        self.say(f"MESSAGE INFO MAX_THREAD_NUM {min(os.cpu_count() or 1, checks.MAX_THREADS)}")
        self.say(f"MESSAGE INFO MAX_HASH_SIZE {MAX_HASH_SIZE}")

    def start_square(self, text: str) -> str:
        if len(sides := text.split()) == 2 and "," not in text:  # As older versions send it.
            self.settings.is_yixin = True
            return self.start(*(read_numbers(side, 1)[0] for side in sides))
        return super().start_square(text)

    def start(self, width: int, height: int) -> str:
        """The GUI starts again before each position that it sends, so the table must stay."""
        is_same = self.empty is not None and (self.empty.cols, self.empty.rows) == (width, height)
        kept = self.engine if self.settings.is_yixin and is_same else None
        answer = super().start(width, height)
        self.engine, self.is_our_turn = kept, False
        return answer

    def skip_block(self, _: str) -> None:
        self.lines_until_done()

    def clear_table(self, _: str) -> None:
        self.engine = None

    def set_position(self, _: str) -> None:
        self.stones = self.read_stones()
        self.side, self.is_our_turn = side_to_move(self.stones), True

    def give_turn(self, to_us: bool) -> None:
        """Change sides if need be, so that we or the opponent are to move."""
        if self.is_our_turn != to_us:
            self.stones = {cell: not own for cell, own in self.stones.items()}
            self.side, self.is_our_turn = self.side.opponent, to_us

    def turn(self, text: str) -> str:
        self.give_turn(to_us=False)
        return super().turn(text)

    def move(self, stones: Stones, side: Player, search: Search | None = None) -> str:
        answer = super().move(stones, side, search)
        self.is_our_turn = False
        return answer

    def show_forbidden(self, _: str) -> str:
        """Two digits each of x and y for every point that is forbidden to the side to move."""
        cols, cells = self.shape.cols, []
        stones = {cell: own == self.is_our_turn for cell, own in self.stones.items()}
        if self.settings.rule() == "renju" and side_to_move(stones) is X:
            with contextlib.suppress(Refusal):  # The game is over.
                cells = position(self.shape, stones, X, "renju").forbidden_moves()
        return f"FORBID {''.join(f'{cell % cols:02}{cell // cols:02}' for cell in cells)}."

    def show_best(self, count: int | None) -> str:
        """Report the best moves of the side to move, or all of them, and play the first."""
        if count is not None and count < 1:
            raise Refusal(f"the number of moves must be 1 or more, not {count}")
        self.give_turn(to_us=True)
        side = self.side_with(self.stones)
        return self.move(self.stones, side, functools.partial(self.analyse, count))

    def analyse(self, count: int | None, board: Board, seconds: float | None) -> int:
        """Analyse in ever longer rounds, so that the user sees the lines grow."""
        engine, reporter = self.current_engine(), self.reporter()
        count = count and min(count, board.rows * board.cols)
        limits, allowance = Limits(seconds, self.settings.nodes, self.stop), FIRST_ROUND_NODES
        best: list[SearchResult] = []
        while not (best and limits.reached):
            nodes = min(allowance, limits.nodes_left)
            found = engine.analyse(
                board,
                count,
                time=seconds and max(limits.seconds_left, MIN_SECONDS),
                nodes=nodes,
                depth=self.settings.depth,
                stop=self.stop,
            )
            limits.add_nodes(found[0].nodes)
            allowance *= 2
            # A round that was cut short may know less than the one before it.
            if not best or found[0].depth >= best[0].depth or found[0].value is not None:
                best = [each._replace(nodes=limits.nodes, seconds=limits.seconds) for each in found]
                if reporter is not None:
                    reporter.hear(best)
            if 2 * found[0].nodes < nodes:  # It has nothing more to find.
                break
        if reporter is not None:
            reporter.finish()
        return best[0].move

    def offer_opening(self, _: str) -> None:
        with self.thinking():
            cells = self.swap2_decision(self.opening([]), self.swap2_seconds())
        assert isinstance(cells, list)
        for number, cell in enumerate(cells, 1):
            self.say(f"MESSAGE SWAP2 MOVE{number} {self.points([cell]).replace(',', ' ')}")

    def choose_side(self, step: str, stones: int) -> str:
        """YES takes X. After NO the GUI sends the position again, and asks for O's move."""
        if len(self.stones) != stones:
            raise Refusal(f"this step of Swap2 needs {stones} stones, not {len(self.stones)}")
        with self.thinking():
            side = self.swap2_decision(self.opening(list(self.stones)), self.swap2_seconds())
        return f"MESSAGE SWAP2 {step} {'YES' if side is X else 'NO'}"
