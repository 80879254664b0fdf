"""`tictactoe play`."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace

from .. import records
from .._checks import MAX_LEVEL, show
from .._session.opening import Opening
from .._session.session import (
    DEFAULT_LEVEL,
    DEFAULT_SECONDS,
    REFUSALS,
    EngineOptions,
    Session,
    sentence_of,
)
from ..player import O, Player, X
from . import _arguments, _browser, _position, _position_files
from ._keyboard import HELP, QUIT, Keyboard
from ._terminal import StatusLine, diagram, status

EXAMPLES = [
    "play",
    "play 15 --browser    # a board to click",
    "play 15 --level 3 --side O",
    "play 15 --swap2 --side O    # the computer opens, and you choose",
    "play --rule renju",
    "play 4 --two-players",
    "play --game pente",
    "play game.txt    # goes on with a saved game",
]
COMMANDS = "undo, hint, draw, resign, save [FILE], new, level N, review, help, quit"
OFFER = "Type new for a new game, level N for one at another level, or review to see the mistakes."
SWAP2_STEPS = (
    "The opener places X, O and X. The chooser then types x or o to take that side, or add to\n"
    "place an O and an X and leave the choice to the opener. O moves next."
)


def add_arguments(parser: ArgumentParser) -> None:
    _position.add_position(parser, "3")
    _arguments.add_limits(parser, "the computer's move", DEFAULT_SECONDS)
    _arguments.add_book(parser)
    parser.add_argument(
        "--level",
        type=int,
        help=f"0 to 10 (default: {DEFAULT_LEVEL}); below 10 there is no default time",
    )
    parser.add_argument(
        "--side", type=str.upper, choices=["X", "O"], help="yours (default: the side to move)"
    )
    parser.add_argument("--two-players", action="store_true", help="no computer")
    parser.add_argument(
        "--swap2", action="store_true", help="open by Swap2: as --side X you open, as O you choose"
    )
    parser.add_argument("--seed", type=int, metavar="N")
    _browser.add_arguments(parser)


class Terminal:
    """Games at the keyboard. `path` is the one file that may be overwritten unasked."""

    def __init__(self, session: Session, path: str | None, rows_from_bottom: bool) -> None:
        self.session, self.path, self.keyboard = session, path, Keyboard(COMMANDS, rows_from_bottom)

    def play(self) -> None:
        self.introduce()
        while True:
            while self.session.is_computers_turn:
                print(f"\n{self.session.carry_out(self.session.decide())}")
            self.show()
            if not self.take_turn():
                return

    def introduce(self) -> None:
        session = self.session
        board, side = session.board, session.people[0]
        role = ("the opener" if side is X else "the chooser") if session.opening else side
        if len(session.people) == 1:
            print(f"You are {role}, against level {session.level}.", end=" ")
        self.keyboard.explain(board)
        if session.opening:
            print(SWAP2_STEPS)

    def show(self) -> None:
        session, board = self.session, self.session.board
        print(f"\n{diagram(board)}")
        if board.is_over or board._captured_pairs() is not None:
            print(status(board))
        if session.is_conceded:
            print(session.result)
        if session.is_over:
            print(OFFER)

    def prompt(self) -> str:
        if self.session.is_over:
            return "new, level N, review, undo, save or quit"
        opening = self.session.opening
        return opening.prompt() if opening else f"{self.session.turn} to move"

    def take_turn(self) -> bool:
        """Ask until the board changes. False means that the player leaves."""
        while True:
            typed = self.keyboard.read(self.prompt())
            if typed.lower() in QUIT or (self.session.is_over and not typed):
                return False
            try:
                if self.obey(typed):
                    return True
            except REFUSALS as error:
                print(sentence_of(error))

    def obey(self, typed: str) -> bool:
        """Carry out a command or a move. Return whether the board has changed."""
        session = self.session
        word, _, rest = typed.partition(" ")
        takes_argument = word.lower() in ("save", "level")  # But "u 10" is a move.
        match word.lower() if takes_argument else typed.lower():
            case "u" | "undo":
                session.undo()
                return True
            case "new" | "new game":
                return self.start_again()
            case "level":
                return self.change_level(rest.strip())
            case "hint":
                print(session.hint()[0])
            case "resign":
                print(f"{session.resign()} {session.result}\n{OFFER}")
            case "draw":
                self.offer_draw()
            case "review":
                with StatusLine() as line:
                    found = session.review(lambda done: line.bar(done, len(session.board.moves)))
                print(found)
            case "save":
                self.save(rest.strip().strip("\"'"))
            case command if command in HELP:
                self.introduce()
            case _:
                self.push(typed)
                return True
        return False

    def push(self, typed: str) -> None:
        session = self.session
        session.require_persons_turn()
        if session.opening and session.opening.is_at_choice:
            side = read_choice(typed, session.opening)
            print(f"\n{session.choose(side)}")
            return
        session.play(self.keyboard.from_top(typed, session.board))

    def offer_draw(self) -> None:
        session, other = self.session, self.session.turn.opponent
        session.require_sides()
        if other in session.people:
            accepts = confirms(f"{other}, do you take the draw?")
        else:
            accepts = session.computer_takes_draw()
        answer = session.answer_draw(accepts)
        print(f"{answer} {session.result}\n{OFFER}" if accepts else answer)

    def start_again(self, level: int | None = None) -> bool:
        is_under_way = self.session.can_undo and not self.session.is_over
        if is_under_way and not confirms("Give this game up?"):
            return False
        self.session, self.path = self.session.rematch(level), None
        print()
        self.introduce()
        return True

    def change_level(self, typed: str) -> bool:
        """It is for the rest of this game, or if that is over, for a new one."""
        if len(self.session.people) > 1:
            raise ValueError("Two people are playing, so there is no level")
        if typed not in map(str, range(MAX_LEVEL + 1)):
            raise ValueError(f"Type level and a number from 0 to {MAX_LEVEL}, such as level 3")
        if self.session.is_over:
            return self.start_again(int(typed))
        self.session.set_opponent(int(typed))
        print(f"You are now playing level {typed}.")
        return False

    def save(self, name: str) -> None:
        session = self.session
        path = os.path.expanduser(name) or self.path or f"game{session.usual_suffix}"
        path += "" if os.path.splitext(path)[1] else session.usual_suffix
        exists = os.path.exists(path) and path != self.path
        if exists and not confirms(f"{path} exists. Replace it?"):
            return
        records.write(session.saved(), path)
        self.path = path
        print("Saved." if session.is_over else f"Saved. To go on later: tictactoe play {path}")


def confirms(question: str) -> bool:
    return input(f"{question} [y/N] ").strip().lower() in ("y", "yes")


def read_choice(typed: str, opening: Opening) -> Player | None:
    """The side that is typed in Swap2, or `None` for the wish to add two stones."""
    words = typed.upper().removeprefix("TAKE ").split()
    if words in (["X"], ["O"]):
        return Player[words[0]]
    if opening.may_add and words[:1] == ["ADD"] and set(words[1:]) <= {"TWO", "2", "STONES"}:
        return None
    expected = "x, o or add" if opening.may_add else "x or o"
    raise ValueError(f"expected {expected}, not {show(typed)}")


def own_file(session: Session, args: Namespace) -> str | None:
    """The file that the game came from, if it was saved there and is all that the file holds."""
    path: str | None = args.position
    if session.is_own and path and _position.is_file(path) and os.path.isfile(path):
        return path if len(records.read(path, encoding=args.encoding)) == 1 else None
    return None


def run(args: Namespace) -> int:
    in_browser = _browser.is_wanted(args)
    if sys.stdin is None and not in_browser:
        raise OSError("standard input is closed, so no move can be typed")
    if _position.rule(args) == "renju":
        args.default_position = "15"  # Renju does not fit on the usual 3×3.
    options = EngineOptions(
        time=args.time, nodes=args.nodes, threads=args.threads, seed=args.seed, book=args.book
    )
    people = [X, O] if args.two_players else [Player[args.side]] if args.side else None
    session = Session(_position_files.read(args).record, options, args.level, people, args.swap2)
    if in_browser:
        from .._browser.game_page import GamePage

        return _browser.serve(GamePage(session, rows_from_bottom=args.rows_from_bottom), args)
    try:
        Terminal(session, own_file(session, args), args.rows_from_bottom).play()
    except EOFError:
        print()
    return 0
