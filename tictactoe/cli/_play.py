"""`tictactoe play`."""

from __future__ import annotations

import contextlib
import os
import sys
from argparse import ArgumentParser, Namespace

from .. import records
from .._checks import printable
from .._notation.names import mirrored
from .._notation.typed_moves import example_move
from .._session.opening import Opening
from .._swap2 import rules as _swap2
from .._swap2.search import Swap2Search
from ..analysis import hint, outlook
from ..engine import Engine
from ..errors import TicTacToeError
from ..player import O, Player, X
from ..records import Record
from . import _arguments, _position, _position_files
from ._terminal import diagram, is_terminal, status

EXAMPLES = [
    "play",
    "play 15 --level 3 --side O",
    "play 15 --swap2 --side O    # the computer opens, and you choose",
    "play --rule renju",
    "play 4 --two-players",
    "play --game pente",
    "play game.txt    # goes on with a saved game",
]
DEFAULT_LEVEL = 5
COMMANDS = "Commands: undo, hint, draw, resign, save [FILE], help, quit."
SWAP2_STEPS = (
    "The opener places X, O and X. The chooser then types x or o to take that side, or add to\n"
    "place an O and an X and leave the choice to the opener. O moves next."
)
LONGEST_INPUT = 4096


def add_arguments(parser: ArgumentParser) -> None:
    _position.add_position(parser, "3")
    _arguments.add_limits(parser, "the computer's move", 0.5)
    _arguments.add_book(parser)
    parser.add_argument(
        "--level",
        type=int,
        help=f"1 to 10 (default: {DEFAULT_LEVEL}); below 10 there is no default time",
    )
    parser.add_argument(
        "--side", type=str.upper, choices=["X", "O"], help="yours (default: the side to move)"
    )
    parser.add_argument("--two-players", action="store_true", help="no computer")
    parser.add_argument(
        "--swap2", action="store_true", help="open by Swap2: as --side X you open, as O you choose"
    )
    parser.add_argument("--seed", type=int, metavar="N")


class Session:
    """One game at the keyboard. Until Swap2 has settled the sides, its opener counts as X."""

    def __init__(self, record: Record, args: Namespace) -> None:
        self.record, self.board = record, record.board
        self.rows_from_bottom = args.rows_from_bottom
        self.swap2 = Opening.of(record, args.swap2)
        level, people = self._saved_settings()
        self.level = level if args.level is None else args.level
        self.people = [X, O] if args.two_players else [Player[args.side]] if args.side else people
        self.engine = Engine(level=self.level, threads=args.threads, seed=args.seed, book=args.book)
        self.limits = _arguments.level_limits(args, self.level)
        self.adviser = Engine(threads=args.threads, book=args.book)
        self.hint_limits = _arguments.limits(args)
        self.swap2_engine = Swap2Search(level=self.level, seed=args.seed, **self.limits)
        is_own = "Level" in record.tags
        # From here on the tag RE means a resignation or an agreed draw.
        if not is_own or self.board.is_over:  # Another program's game just goes on.
            record.tags.pop("RE", None)
        self.path = None  # Only a file that this game was saved to may be overwritten unasked.
        path = args.position
        if is_own and path and _position.is_file(path) and os.path.isfile(path):
            self.path = path if len(records.read(path, encoding=args.encoding)) == 1 else None

    def _saved_settings(self) -> tuple[int, list[Player]]:
        level, people = self.record.tags.get("Level", ""), self.record.tags.get("People", "")
        sides = [player for player in (X, O) if str(player) in people]
        return int(level) if level.isdecimal() else DEFAULT_LEVEL, sides or [self.turn]

    @property
    def opening(self) -> Opening | None:
        """Swap2, while no side is chosen."""
        return self.swap2 if self.swap2 is not None and self.swap2.choice is None else None

    @property
    def is_conceded(self) -> bool:
        """Whether somebody has resigned, or a draw is agreed."""
        return bool(self.record.tags.get("RE"))

    @property
    def is_over(self) -> bool:
        return self.board.is_over or self.is_conceded

    @property
    def turn(self) -> Player:
        """Who acts next."""
        return _swap2.decider(self.board) if self.opening else self.board.turn

    def introduce(self) -> None:
        board, side = self.board, self.people[0]
        role = ("the opener" if side is X else "the chooser") if self.opening else side
        who = f"You are {role}, against level {self.level}. " if len(self.people) == 1 else ""
        example = board.name(example_move(board))
        print(f"{who}{board._goal()}.\nType a move such as {example}. {COMMANDS}")
        if self.rows_from_bottom:
            print("The names that you type count rows from the bottom, and mine from the top.")
        if self.opening:
            print(SWAP2_STEPS)

    def show(self) -> None:
        print(f"\n{diagram(self.board)}")
        if self.board.is_over or self.board._captured_pairs() is not None:
            print(status(self.board))
        if self.is_conceded:
            winner = self.record.winner
            print(f"{winner} has won." if winner else "The game is drawn.")

    def play(self) -> None:
        self.introduce()
        while True:
            if not self.is_over and self.turn not in self.people:
                self.computer_acts()
                continue
            self.show()
            if not self.take_turn():
                return

    def computer_acts(self) -> None:
        if (opening := self.opening) is None:
            move = self.engine.move(self.board, **self.limits)
            print(f"\n{self.board.turn} plays {self.board.name(move)}.")
            self.board.push(move)
        elif isinstance(decision := self.swap2_engine.decide(self.board), Player):
            self.choose(opening, decision)
        else:
            print(f"\nThe computer places {opening.describe(decision)}.")
            for move in decision:
                _swap2.place(self.board, move)

    def choose(self, opening: Opening, side: Player) -> None:
        """Whoever is to act takes this side."""
        role = "opener" if self.turn is X else "chooser"
        self.set_choice(opening, _swap2.Choice.of(self.board, side))
        you = f" You are {self.people[0]}." if len(self.people) == 1 else ""
        print(f"\nThe {role} takes {side}.{you}")

    def set_choice(self, opening: Opening, choice: _swap2.Choice | None) -> None:
        """Make the choice, or with `None` take it back."""
        changed, opening.choice = choice or opening.choice, choice
        if changed is not None and changed.swapped and len(self.people) == 1:
            self.people = [self.people[0].opponent]

    def take_turn(self) -> bool:
        """Ask until the board changes. False means that the player leaves."""
        while True:
            prompt = "undo, save or quit" if self.is_over else f"{self.board.turn} to move"
            prompt = self.opening.prompt() if self.opening else prompt
            typed = input(f"{prompt}> ")[:LONGEST_INPUT].strip("\ufeff \t\r")
            word, _, rest = typed.partition(" ")
            command = "save" if word.lower() == "save" else typed.lower()  # "q 10" is a move.
            if command in ("q", "quit", "exit") or (self.is_over and not typed):
                return False
            try:
                if command in ("u", "undo"):
                    self.undo()
                    return True
                if command == "hint":
                    self.hint()
                elif command == "resign":
                    self.resign()
                elif command == "draw":
                    self.offer_draw()
                elif command == "save":
                    self.save(rest.strip().strip("\"'"))
                elif command in ("", "?", "help"):
                    self.introduce()
                else:
                    self.push(typed)
                    return True
            except (TicTacToeError, IndexError, ImportError, OSError, ValueError) as error:
                print(f"{printable(str(error)).removesuffix('.')}.")

    def push(self, typed: str) -> None:
        self.require_play()
        if (opening := self.opening) is None:
            self.board.push(self.read_move(typed))
        elif not opening.is_at_choice:
            _swap2.place(self.board, self.read_move(typed))
            opening.is_adding = False
        elif (side := opening.read_choice(typed)) is None:
            opening.is_adding = True
        else:
            self.choose(opening, side)

    def read_move(self, typed: str) -> int:
        if self.rows_from_bottom and (from_top := mirrored(typed, self.board.rows)) != typed:
            print(f"Counted from the top, that is {printable(from_top)}.")
            typed = from_top
        return self.board.parse(typed)

    def require_play(self) -> None:
        if self.is_over:
            raise ValueError("The game is over")

    def require_sides(self) -> None:
        self.require_play()
        if self.opening:
            raise ValueError("The sides are not yet chosen")

    def resign(self) -> None:
        self.require_sides()
        self.record.set_result(self.turn.opponent, "resignation")
        print(f"{self.turn} resigns. {self.turn.opponent} has won.")

    def offer_draw(self) -> None:
        self.require_sides()
        other = self.turn.opponent
        if other in self.people:
            accepts = confirms(f"{other}, do you take the draw?")
        else:
            accepts = outlook(self.board, other, **self.hint_limits).should_take_draw
        if accepts:
            self.record.set_result(None)
        print(f"{other} accepts. The game is drawn." if accepts else f"{other} plays on.")

    def undo(self) -> None:
        """Back to before the last move, choice, resignation or offer that a person made."""
        board, swap2 = self.board, self.swap2
        if self.is_conceded:
            del self.record.tags["RE"]
            return
        if swap2 is not None and swap2.is_adding:
            swap2.is_adding = False
            return
        if not self.person_has_acted():
            raise IndexError("there is no move of yours to take back")
        while True:
            if swap2 is not None and swap2.choice and swap2.choice.stones == len(board.moves):
                self.set_choice(swap2, None)
            else:
                board.pop()
            if self.turn in self.people:
                break
        del self.record.times[len(board.moves) :], self.record.comments[len(board.moves) :]

    def person_has_acted(self) -> bool:
        plies = len(self.board.moves)
        if self.swap2 is None:
            return plies >= (1 if self.board.turn.opponent in self.people else 2)
        choice = self.swap2.choice
        opener = O if choice is not None and choice.swapped else X
        return plies > (0 if opener in self.people else _swap2.OFFERED) or choice is not None

    def hint(self) -> None:
        self.require_play()
        if (opening := self.opening) is not None:
            adviser = Swap2Search(**self.hint_limits)
            advise = adviser.better_side if opening.is_at_choice else adviser.even_stones
            print(f"Try {opening.describe(advise(self.board))}.")
            return
        print(hint(self.board, engine=self.adviser, **self.hint_limits).text)

    def save(self, name: str) -> None:
        suffix = ".sgf" if any(self.record.start._grid().stones) else ".txt"
        path = os.path.expanduser(name) or self.path or f"game{suffix}"
        path += "" if os.path.splitext(path)[1] else suffix
        exists = os.path.exists(path) and path != self.path
        if exists and not confirms(f"{path} exists. Replace it?"):
            return
        tags = {**self.record.tags, "Level": str(self.level)}
        tags["People"] = "".join(map(str, self.people))
        if self.swap2 is not None:
            tags[_swap2.TAG] = str(self.swap2)
        saved = Record(self.board, tags, self.record.times, self.record.comments)
        if self.board.is_over:
            saved.set_result(self.board.winner)
        records.write(saved, path)
        self.path = path
        print("Saved." if self.is_over else f"Saved. To go on later: tictactoe play {path}")


def confirms(question: str) -> bool:
    return input(f"{question} [y/N] ").strip().lower() in ("y", "yes")


def run(args: Namespace) -> int:
    if sys.stdin is None:
        raise OSError("standard input is closed, so no move can be typed")
    if _position.rule(args) == "renju":
        args.default_position = "15"  # Renju does not fit on the usual 3×3.
    session = Session(_position_files.read(args).record, args)
    if is_terminal(sys.stdin):
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401  (It gives `input` line editing.)
    try:
        session.play()
    except EOFError:
        print()
    return 0
