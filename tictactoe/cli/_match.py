"""`tictactoe match`."""

from __future__ import annotations

import math
import os
from argparse import ArgumentParser, Namespace

from .. import records
from .._game import Game
from ..arena import MatchResult, match
from ..records._formats import serialise
from . import _arguments, _position
from ._terminal import StatusLine, print_json, printable

SUMMARY = "play a match between two players"
EXAMPLES = [
    "match engine level:5 --size 15 --games 10 --time 0.01",
    "match engine brain:./pbrain-other --size 20 --openings openings.txt --output games.sgf",
    "match mybot:choose level:3 --size 4 --json",
]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("a", metavar="PLAYER", help=_arguments.PLAYER_HELP)
    parser.add_argument("b", metavar="OPPONENT", help="likewise")
    _position.add_position(parser, "15")
    _arguments.add_limits(parser, "a move", 0.1)
    _arguments.add_workers(parser)
    parser.add_argument("--games", type=int, default=10, metavar="N", help="(default: 10)")
    parser.add_argument("--openings", metavar="FILE", help="a game file; each is played twice")
    parser.add_argument("--time-limit", type=float, metavar="SECONDS", help="a longer move loses")
    parser.add_argument("--output", metavar="FILE", help="save the games, as .sgf or .txt")
    parser.add_argument("--json", action="store_true")


def run(args: Namespace) -> int:
    board = _position.game(args).board
    players = [_arguments.player(text, args) for text in (args.a, args.b)]
    openings = records.read(args.openings, board=board) if args.openings else None
    if args.output:
        _check_output(args.output, board, args.games)
    result = MatchResult((), (), ())
    try:
        with StatusLine() as line, _arguments.executor(args) as executor:

            def report(so_far: MatchResult) -> None:
                nonlocal result
                result = so_far
                line.bar(len(result.scores), args.games, _tally(result))

            line.bar(0, args.games)
            match(
                *players,
                board=board,
                games=args.games,
                seed=args.seed,
                openings=openings,
                time_limit=args.time_limit,
                executor=executor,
                progress=report,
            )
    finally:
        if result.scores:
            _print_result(result, args)
            if args.output:
                records.write(result.records, args.output)
    return 0


def _check_output(path: str, board: Game, games: int) -> None:
    """Before the match, and not after it."""
    serialise([records.Record(board)] * min(max(games, 1), 2), path)
    if not os.path.isdir(os.path.dirname(path) or "."):
        raise ValueError(f"{path}: its folder does not exist")


def _tally(result: MatchResult) -> str:
    return f"+{result.wins} ={result.draws} -{result.losses}"


def _print_result(result: MatchResult, args: Namespace) -> None:
    low, high = result.elo_interval
    if args.json:
        counts = {
            name: getattr(result, name) for name in ("wins", "draws", "losses", "score", "elo")
        }
        interval = [None if math.isinf(bound) else bound for bound in (low, high)]
        forfeits = [vars(forfeit) for forfeit in result.forfeits]
        print_json(
            {"a": args.a, "b": args.b, **counts, "elo_interval": interval, "forfeits": forfeits}
        )
        return
    print(f"{args.a} against {args.b}: {_tally(result)} ({result.score:.1%})")
    print(f"Elo {result.elo:+.0f}, 95% interval {low:+.0f} to {high:+.0f}")
    for forfeit in result.forfeits:
        print(
            f"Game {forfeit.game + 1}: {getattr(args, forfeit.player)} {printable(forfeit.reason)}"
        )
