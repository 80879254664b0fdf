"""`tictactoe match`."""

from __future__ import annotations

import functools
from argparse import ArgumentParser, Namespace
from typing import Any

from .._checks import printable
from ..arena import SPRT, MatchResult, match
from ..player import O, X
from . import _arguments, _games, _position
from ._streams import pick, print_json, print_result

EXAMPLES = [
    "match engine level:5 --size 15 --games 10 --time 0.01",
    "match engine brain:./pbrain-other --size 20 --openings openings.txt --output games.sgf",
    "match engine level:7 --size 15 --rule exact --swap2",
    "match mybot:choose level:3 --size 4 --json",
    "match mybot:new mybot:old --size 15 --balanced 1000 --games 2000 --sprt 0 30",
]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("a", metavar="PLAYER", help=_arguments.PLAYER_HELP)
    parser.add_argument("b", metavar="OPPONENT", help="likewise")
    _games.add_arguments(parser, "how many to play")
    parser.add_argument(
        "--sprt",
        type=float,
        nargs=2,
        metavar=("ELO0", "ELO1"),
        help="stop before --games once PLAYER's lead is shown to be nearer one of these",
    )
    parser.add_argument("--alpha", type=float, help="the chance of a wrong ELO1 (default: 0.05)")
    parser.add_argument("--beta", type=float, help="the chance of a wrong ELO0 (default: 0.05)")


def run(args: Namespace) -> int:
    board, test = _position.board(args), _sprt(args)
    games: _games.Games[MatchResult] = _games.Games(args, board, args.games)
    games.adopt_old_checkpoint([args.a, args.b], test)
    a, b = (_arguments.player(text, args) for text in (args.a, args.b))
    games.play(
        functools.partial(match, a, b, sprt=test),
        describe=lambda so_far: f"{_tally(so_far)} {_llr(so_far, test) if test else ''}",
        print_result=lambda result: _print_result(result, test, args),
    )
    return 0


def _sprt(args: Namespace) -> SPRT | None:
    rates = {name: rate for name in ("alpha", "beta") if (rate := getattr(args, name)) is not None}
    if rates and args.sprt is None:
        raise ValueError("--alpha and --beta need --sprt")
    return None if args.sprt is None else SPRT(*args.sprt, **rates)


def _tally(result: MatchResult) -> str:
    return f"+{result.wins} ={result.draws} -{result.losses}"


def _llr(result: MatchResult, test: SPRT) -> str:
    return "LLR {:.2f} ({:.2f}, {:.2f})".format(test.llr(result), *test.bounds)


def summary(data: dict[str, Any], swap2: bool) -> dict[str, Any]:
    """What the commands print of a match's dictionary."""
    keys = ("wins", "draws", "losses", "score", "elo", "distinct_games", "elo_interval", "forfeits")
    return pick(data, *keys, *(["colours"] if swap2 else []))


def _print_result(result: MatchResult, test: SPRT | None, args: Namespace) -> None:
    if args.json:
        data = {"a": args.a, "b": args.b, **summary(result.to_dict(records=False), args.swap2)}
        if test is not None:
            outcome = {"llr": test.llr(result), "verdict": test.verdict(result)}
            data["sprt"] = {**test.to_dict(), **outcome}
        print_json(data)
    else:
        _print_text(result, test, args)
    _games.warn_of_duplicates(result.games, result.distinct_games)


def _print_text(result: MatchResult, test: SPRT | None, args: Namespace) -> None:
    low, high = result.elo_interval
    print_result(printable(f"{args.a} against {args.b}: {_tally(result)} ({result.score:.1%})"))
    print_result(f"Elo {result.elo:+.0f}, 95% interval {low:+.0f} to {high:+.0f}")
    if args.swap2:
        as_x, as_o = map(result.colours.count, (X, O))
        print_result(printable(f"{args.a} played {as_x:,} as X and {as_o:,} as O"))
    if test is not None:
        verdict = {
            "H0": f"H0 is accepted: {test.elo0:+g} Elo or less, rather than {test.elo1:+g}",
            "H1": f"H1 is accepted: {test.elo1:+g} Elo or more, rather than {test.elo0:+g}",
            None: "no verdict yet; it needs more --games",
        }[test.verdict(result)]
        print_result(f"SPRT: {_llr(result, test)}, {verdict}")
    for forfeit in result.forfeits:
        name = getattr(args, forfeit.player)
        print_result(printable(f"Game {forfeit.game + 1}: {name} {forfeit.reason}"))
