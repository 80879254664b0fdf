"""`tictactoe puzzle`."""

from __future__ import annotations

import contextlib
import itertools
import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from .. import _checks as checks
from .. import puzzles, records
from .._game import Game
from .._notation.tables import count
from .._session.session import sentence_of
from ..errors import IllegalMoveError
from ..puzzles import Puzzle
from ..records import Record
from . import _arguments, _browser, _position, _position_files
from ._files import InputPath, as_regular_file
from ._keyboard import HELP, QUIT, Keyboard
from ._terminal import StatusLine, diagram

EXAMPLES = [
    "puzzle",
    "puzzle --browser",
    "puzzle --length 4 --kind threats --rule renju",
    "puzzle 3 --length 2",
    "puzzle games.sgf    # from your own games",
    "puzzle --count 100 --seed 1 --json",
]
DEFAULT_LENGTH = 3
JSON_COUNT = 10
COMMANDS = "hint, solution, next, help, quit"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "position",
        type=InputPath,
        metavar="SOURCE",
        nargs="?",
        help="a size or a position to play games from (default: 15), or a file or folder of games",
    )
    _position.add_shape(parser)
    parser.add_argument(
        "--rule", action="append", default=[], choices=checks.RULES, help=_position.RULE_HELP
    )
    parser.add_argument(
        "--length",
        type=int,
        default=DEFAULT_LENGTH,
        metavar="N",
        help=f"your moves, with the last stone (default: {DEFAULT_LENGTH})",
    )
    parser.add_argument("--kind", choices=puzzles.KINDS, default="fours", help="(default: fours)")
    parser.add_argument(
        "--count", type=int, metavar="N", help=f"at most (default: no end, or {JSON_COUNT} as JSON)"
    )
    parser.add_argument("--seed", type=int, metavar="N")
    _arguments.add_jobs(parser)
    parser.add_argument("--json", action="store_true", help="print them, one a line")
    _browser.add_arguments(parser)
    parser.set_defaults(default_position="15", turn=None, game="plain", number=1)


class Quit(Exception):
    pass


class Quiz:
    """Sets puzzles at the keyboard, and counts those that are solved with no slip and no help."""

    def __init__(self, rows_from_bottom: bool) -> None:
        self.keyboard = Keyboard(COMMANDS, rows_from_bottom)
        self.finished = self.solved = 0

    def set(self, number: int, puzzle: Puzzle) -> None:
        moves: list[int] = []
        attempt, is_unaided = puzzle.attempt(moves), True
        if number == 1:
            self.keyboard.explain(puzzle.board)
        print(f"\nPuzzle {number}\n{diagram(puzzle.board)}\n{puzzle.text}")
        while not attempt.is_solved:
            board = attempt.board
            typed = self.keyboard.read(f"{board.turn} to move")
            command = typed.lower()
            if command in QUIT:
                raise Quit
            if command in ("next", "skip", "solution"):
                if command == "solution":
                    print(f"The solution is {' '.join(map(board.name, puzzle.solution))}.")
                self.finished += 1
                return
            if command in HELP:
                self.keyboard.explain(board)
            elif command == "hint":
                print(f"Try {board.name(puzzle.hint(moves))}.")
                is_unaided = False
            elif (move := self.read_move(board, typed)) is not None:
                tried = puzzle.attempt([*moves, move])
                if tried.is_right:
                    attempt, moves = tried, [*moves, move]
                    print(f"\n{diagram(tried.board)}\n{tried.text}")
                else:
                    print(f"{tried.text} Try again.")
                    is_unaided = False
        self.finished += 1
        self.solved += is_unaided

    def read_move(self, board: Game, typed: str) -> int | None:
        try:
            return board.parse(self.keyboard.from_top(typed, board))
        except IllegalMoveError as error:
            print(sentence_of(error))
            return None


@contextlib.contextmanager
def _source(args: Namespace) -> Iterator[Game | Iterator[Record]]:
    """A board to play games from, or the games of a file."""
    if not _position.names_a_file(args):
        yield _position.typed(args)
        return
    with as_regular_file(str(args.position)) as (path, name):
        if (board := _position_files.position_in(path, name, args)) is not None:
            yield board
            return
        yield records.iterate(
            path,
            board=_position.shape(args),
            rule=_position.rule(args),
            encoding=args.encoding,
            rows_from_bottom=args.rows_from_bottom,
            drop_illegal_end=True,
        )


def _announced(found: Iterator[Puzzle]) -> Iterator[Puzzle]:
    """The same puzzles. A terminal says what the wait for each is for."""
    while True:
        with StatusLine() as line:
            line.show("Looking for a puzzle...")
            puzzle = next(found, None)
        if puzzle is None:
            return
        yield puzzle


def _ask(found: Iterator[Puzzle], rows_from_bottom: bool) -> None:
    quiz = Quiz(rows_from_bottom)
    with contextlib.suppress(Quit):
        try:
            for number, puzzle in enumerate(found, 1):
                quiz.set(number, puzzle)
        except EOFError:
            print()
    if quiz.finished:
        print(f"\nYou solved {quiz.solved:,} of {quiz.finished:,} at the first try.")


def run(args: Namespace) -> int:
    most = JSON_COUNT if args.count is None and args.json else args.count
    if most is not None:
        checks.bounded(most, "--count", 1, sys.maxsize)
    if _browser.is_wanted(args) and args.json:
        raise ValueError("--json contradicts --browser")
    if not (args.json or args.browser) and (sys.stdin is None or args.position == "-"):
        raise ValueError("standard input is not free for your moves: name a file, or give --json")
    with _source(args) as source, _arguments.executor(args) as executor:
        every = puzzles.iterate(
            source, length=args.length, kind=args.kind, seed=args.seed, executor=executor
        )
        found = _announced(itertools.islice(every, most))
        if (first := next(found, None)) is None:
            raise ValueError(
                f"found no win in {count(args.length, 'move')} by {args.kind} with one first "
                "move: try another --length or --kind"
            )
        found = itertools.chain([first], found)
        if args.browser:
            from .._browser.puzzle_page import PuzzlePage

            return _browser.serve(PuzzlePage(found, args.rows_from_bottom), args)
        if args.json:
            for puzzle in found:
                print(json.dumps(puzzle.to_dict()), flush=True)
        else:
            _ask(found, args.rows_from_bottom)
    return 0
