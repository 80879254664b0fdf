"""`tictactoe tournament`."""

from __future__ import annotations

import functools
import math
import re
from argparse import ArgumentParser, Namespace
from typing import Any

from .._checks import printable, show
from .._game import Game
from ..arena import TournamentResult, tournament
from ..errors import InvalidBoardError
from . import _arguments, _games, _position
from ._files import InputPath
from ._match import summary
from ._streams import pick, print_json, print_result

EXAMPLES = [
    "tournament level:2 level:4 level:6 9 --games 40 --balanced 20",
    "tournament new=mybot:choose old=mybot:old level:5 --size 15 --anchor level:5 --jobs 4",
    "tournament engine a=brain:./pbrain-a b=brain:./pbrain-b --size 20 --output games.sgf",
]

_PLAYER = re.compile(r"(?:(?P<name>[^=:/]+)=)?(?P<player>engine|[\w.]+:.*)", re.DOTALL)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "players",
        type=InputPath,  # The last may be a position's file.
        metavar="PLAYER",
        nargs="+",
        help=f"{_arguments.PLAYER_HELP}; NAME=PLAYER gives it a name",
    )
    _games.add_arguments(parser, "for each pair of players")
    parser.add_argument("--anchor", metavar="NAME", help="who is rated 0 (default: the average)")


def run(args: Namespace) -> int:
    board = _take_board(args)
    texts = _by_name(args.players)
    total = args.games * math.comb(len(texts), 2)
    games: _games.Games[TournamentResult] = _games.Games(args, board, total)
    games.adopt_old_checkpoint(list(texts.items()))
    players = {name: _arguments.player(text, args) for name, text in texts.items()}
    TournamentResult(tuple(players), {}, args.anchor)  # This checks the anchor before any search.
    games.play(
        functools.partial(tournament, players, anchor=args.anchor),
        describe=lambda _: "",
        print_result=lambda result: _print_result(result, args),
    )
    return 0


def _take_board(args: Namespace) -> Game:
    """To argparse, a position after the players is one more of them."""
    if args.position is not None or _PLAYER.fullmatch(args.players[-1]):
        return _position.board(args)
    args.position = args.players.pop()
    try:
        return _position.board(args)
    except InvalidBoardError as error:
        raise ValueError(f"{show(args.position)} is no player, and no position: {error}") from None


def _by_name(words: list[str]) -> dict[str, str]:
    texts = {}
    for word in words:
        if (found := _PLAYER.fullmatch(word)) is None:
            raise ValueError(f"{show(word)} is no player; a player is {_arguments.PLAYER_HELP}")
        name = found["name"] or str(word)
        if name in texts:
            raise ValueError(f"two players are called {show(name)}: name them, as NAME=PLAYER")
        texts[name] = found["player"]
    return texts


def _print_result(result: TournamentResult, args: Namespace) -> None:
    if args.json:
        print_json(_as_json(result, args.swap2))
    else:
        print_result(str(result))
        for (a, b), match in result.matches.items():
            for forfeit in match.forfeits:
                name = a if forfeit.player == "a" else b
                game = f"{a} against {b}, game {forfeit.game + 1}"
                print_result(printable(f"{game}: {name} {forfeit.reason}"))
    distinct_games = sum(match.distinct_games for match in result.matches.values())
    _games.warn_of_duplicates(result.games, distinct_games)


def _as_json(result: TournamentResult, swap2: bool) -> dict[str, Any]:
    data = result.to_dict(records=False)
    matches = [pick(match, "a", "b") | summary(match, swap2) for match in data["matches"]]
    return pick(data, "players", "anchor") | {"matches": matches}
