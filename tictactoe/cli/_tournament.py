"""`tictactoe tournament`."""

from __future__ import annotations

import math
import re
from argparse import ArgumentParser, Namespace
from typing import Any

from .. import records
from .._checks import show
from .._game import Game
from .._jobs import stray_output
from ..arena import TournamentResult, tournament
from ..arena._tournament import checked_field
from ..errors import InvalidBoardError
from . import _arguments, _games, _position, _swap2
from ._game_file import GameFile
from ._match import summary
from ._streams import print_json
from ._terminal import StatusLine, printable

SUMMARY = "play a round robin, and rate the players"
EXAMPLES = [
    "tournament level:2 level:4 level:6 9 --games 40 --balanced 20",
    "tournament new=mybot:choose old=mybot:old level:5 --size 15 --anchor level:5 --jobs 4",
    "tournament engine a=brain:./pbrain-a b=brain:./pbrain-b --size 20 --output games.sgf",
]

_PLAYER = re.compile(r"(?:(?P<name>[^=:/]+)=)?(?P<player>engine|[\w.]+:.*)", re.DOTALL)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "players",
        metavar="PLAYER",
        nargs="+",
        help=f"{_arguments.PLAYER_HELP}; NAME=PLAYER gives it a name",
    )
    _games.add_arguments(parser, "for each pair of players")
    _swap2.add_option(parser)
    parser.add_argument("--anchor", metavar="NAME", help="who is rated 0 (default: the average)")


def run(args: Namespace) -> int:
    board = _take_board(args)
    texts = _by_name(args.players)
    settings = [*texts.items(), *_swap2.checked_settings(args, board)]
    openings = _games.openings_in_file(args, board)
    total = args.games * math.comb(len(texts), 2)
    games = GameFile(args, settings, total, board, openings)
    result = None
    try:
        with stray_output.sent_to_stderr():
            result = _play(args, texts, board, openings, games)
    except BaseException as error:
        partial = getattr(error, "partial", None)
        result = partial if isinstance(partial, TournamentResult) else None
        raise
    finally:
        if result is not None and result.games:
            try:
                games.save(result)  # Before anything is printed, which can fail or block.
                if result.games == total:
                    games.drop_spare_checkpoint(total)
            finally:
                _print_result(result, args)
    return 0


def _take_board(args: Namespace) -> Game:
    """To argparse, a position after the players is one more of them."""
    if args.position is not None or _PLAYER.fullmatch(args.players[-1]):
        return _position.game(args).board
    args.position = args.players.pop()
    try:
        return _position.game(args).board
    except InvalidBoardError as error:
        raise ValueError(f"{show(args.position)} is no player, and no position: {error}") from None


def _by_name(words: list[str]) -> dict[str, str]:
    texts = {}
    for word in words:
        if (found := _PLAYER.fullmatch(word)) is None:
            raise ValueError(f"{show(word)} is no player; a player is {_arguments.PLAYER_HELP}")
        name = found["name"] or word
        if name in texts:
            raise ValueError(f"two players are called {show(name)}: name them, as NAME=PLAYER")
        texts[name] = found["player"]
    return texts


def _play(
    args: Namespace,
    texts: dict[str, str],
    board: Game,
    openings: list[records.Record] | None,
    games: GameFile,
) -> TournamentResult:
    players = {name: _arguments.player(text, args) for name, text in texts.items()}
    checked_field(players, args.anchor)
    with StatusLine() as line, _arguments.executor(args) as executor, games.private_spare():

        def report(so_far: TournamentResult) -> None:
            line.bar(so_far.games, games.total)
            games.save_if_due(so_far)

        starts = _games.balanced_openings(args, board, executor) or openings
        line.bar(0, games.total)
        return tournament(
            players,
            board=board,
            games=args.games,
            seed=args.seed,
            openings=starts,
            anchor=args.anchor,
            time_limit=args.time_limit,
            executor=executor,
            progress=report,
            checkpoint=games.checkpoint,
            swap2=args.swap2,
        )


def _print_result(result: TournamentResult, args: Namespace) -> None:
    if args.json:
        print_json(_as_json(result, args.swap2))
    else:
        print(result)
        for (a, b), match in result.matches.items():
            for forfeit in match.forfeits:
                name = a if forfeit.player == "a" else b
                game = f"{a} against {b}, game {forfeit.game + 1}"
                print(printable(f"{game}: {name} {forfeit.reason}"))
    distinct_games = sum(match.distinct_games for match in result.matches.values())
    _games.warn_of_repeats(result.games, distinct_games)


def _as_json(result: TournamentResult, swap2: bool) -> dict[str, Any]:
    intervals, points = result.intervals, result.points
    return {
        "players": [
            {"name": name, "elo": elo, "elo_interval": intervals[name], "points": points[name]}
            for name, elo in result.ratings.items()
        ],
        "anchor": result.anchor,
        "matches": [
            {"a": a, "b": b, **summary(match, swap2)} for (a, b), match in result.matches.items()
        ],
    }
