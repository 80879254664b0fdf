"""`tictactoe analyse`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import Any, NamedTuple

from .. import _checks as checks
from .. import records
from .._game import Game
from .._notation.verdicts import opinion
from .._search.move_analysis import MAX_COUNT
from ..analysis import MoveReview, explain, review, winning_tree
from ..board import Board
from ..engine import Engine
from ..errors import LimitReached
from ..results import SearchResult, Solution
from . import _arguments, _position, _position_files
from ._files import GamesPath, OutputPath
from ._show import add_svg, put_svg
from ._streams import pick, print_json
from ._terminal import StatusLine, diagram, game_field, status

EXAMPLES = [
    "analyse X../.../..O",
    "analyse 'h8 h7 i7' --time 2 --json",
    "analyse game.psq --svg mistake.svg",
    "analyse game.psq --html review.html",
    "analyse 'h8 a1 i9 a15' --tree win.sgf",
]
POSITION_SECONDS, GAME_SECONDS, TREE_SECONDS = 1.0, 0.2, 30.0
DEFAULT_COUNT = 5
LISTED_MOVES = 10  # Where every move is solved, unless --count asks for more.


class Printout(NamedTuple):
    text: str
    data: dict[str, Any]
    picture: str
    value: int | None = None  # That of a single position.


def add_arguments(parser: ArgumentParser) -> None:
    _position.add_position(parser)
    _arguments.add_limits(
        parser,
        f"a position (default: {POSITION_SECONDS:g} s), or each of a game's ({GAME_SECONDS} s)",
    )
    parser.add_argument("--last", action="store_true", help="only a game's last position")
    parser.add_argument(
        "--count",
        type=int,
        default=DEFAULT_COUNT,
        metavar="N",
        help=f"how many of a position's moves to score (default: {DEFAULT_COUNT})",
    )
    parser.add_argument(
        "--tree", type=GamesPath, metavar="FILE", help="save a position's forced win as SGF"
    )
    parser.add_argument(
        "--html", type=OutputPath, metavar="FILE", help="save a game's review as one web page"
    )
    parser.add_argument("--json", action="store_true")
    add_svg(parser)


def run(args: Namespace) -> int:
    if args.json and args.svg == "-":
        raise ValueError("--json and --svg cannot both go to standard output: give --svg a file")
    if args.html in ("", "-"):
        raise ValueError("--html needs the name of a file")
    checks.bounded(args.count, "--count", 1, MAX_COUNT)
    record, in_file = _position_files.read(args)
    board = record.board
    whole_game = bool(board.moves) and (in_file or board.is_over or args.html) and not args.last
    if args.html and not whole_game:
        raise ValueError("--html is for a game, not a position: give its moves, and no --last")
    if whole_game and args.tree:
        raise ValueError("--tree is for a position, not a game: add --last, or use show --ply")
    if args.tree:
        _check_tree(board, args.tree)
    args.default_time = GAME_SECONDS if whole_game else POSITION_SECONDS
    checks.bounded(args.threads, "threads", 1, checks.MAX_THREADS)
    printout = _game(record, args) if whole_game else _one_position(board, args)
    if args.svg:
        put_svg(printout.picture, args)
    if args.json:
        print_json({**printout.data, **game_field(board)})
    elif args.svg != "-":
        print(printout.text, flush=True)
    if args.tree:
        _save_tree(board, printout.value, args)
    return 0


def _fields(board: Game, result: SearchResult, plies: int | None = None) -> dict[str, Any]:
    data = result.to_dict() | {
        "name": board.name(result.move),
        "proven": result.value is not None,
        "plies": plies,
        "line": [board.name(move) for move in result.line],
    }
    return pick(data, "move", "name", "proven", "value", "plies", "score", "line")


def _values(results: list[SearchResult], plies: dict[int, int]) -> dict[int, Solution]:
    return {
        each.move: Solution(each.value, None, each.move, plies.get(each.move), 0, 0.0)
        for each in results
        if each.value is not None
    }


def _one_position(board: Game, args: Namespace) -> Printout:
    time, nodes = _arguments.limits(args).values()
    lines = [diagram(board), "", status(board)]
    if board.is_over:
        return Printout(
            "\n".join(lines), {"position": board.to_string(), "moves": []}, board.to_svg()
        )
    found = Engine(threads=args.threads).examine(board, args.count, time=time, nodes=nodes)
    values = _values(found.moves, found.plies)
    moves = found.moves if len(values) == len(board.legal_moves()) else found.moves[: args.count]
    listed, best = moves[: max(args.count, LISTED_MOVES)], moves[0]
    keeps_value = found.value in (best.value, -1)  # In a lost position every move does.
    hint = explain(board, best.move, found.value if keeps_value else None)
    lines += [f"  {board.name(e.move):<5} {opinion(e, found.plies.get(e.move))}" for e in listed]
    if len(moves) > len(listed):
        lines.append(f"  and {len(moves) - len(listed)} more")
    lines += [f"Line: {' '.join(map(board.name, best.line))}", hint.text]
    data = {
        "position": board.to_string(),
        "moves": [_fields(board, each, found.plies.get(each.move)) for each in moves],
        "reason": hint.reason,
    }
    ranks = {each.move: str(rank) for rank, each in enumerate(moves[: args.count], 1)}
    return Printout("\n".join(lines), data, board.to_svg(values=values, marks=ranks), found.value)


def _check_tree(board: Game, path: str) -> None:
    """Refuse before the search what no time could mend."""
    if board.is_over:
        raise ValueError("--tree needs a forced win, but the game is over")
    if not isinstance(board, Board):
        raise ValueError(f"--tree does not apply to {board._rules.title}")
    if not path.lower().endswith(".sgf"):
        raise ValueError("--tree needs a file that ends in .sgf, as only SGF has variations")


def _save_tree(board: Game, value: int | None, args: Namespace) -> None:
    """It gets the limits again, or with none given, more time than the analysis had."""
    args.default_time = TREE_SECONDS
    try:
        with StatusLine() as line:
            tree = value and winning_tree(
                board,
                **_arguments.limits(args),
                progress=lambda so_far: line.show(f"Growing the tree: {so_far.nodes:,} nodes"),
            )
    except LimitReached:
        raise ValueError("--tree was not finished in time; give it more --time") from None
    if not tree:
        cause = "the game is a draw" if value == 0 else "none was proven; give it more --time"
        raise ValueError(f"--tree needs a forced win, but {cause}")
    args.outputs["tree"].write(records.to_bytes(tree, ".sgf"), amount=1)


def _review_fields(reviewed: MoveReview) -> dict[str, Any]:
    board = reviewed.board
    data = reviewed.to_dict() | {
        "position": board.to_string(),
        "played": _fields(board, reviewed.played),
        "better": None if reviewed.better is None else _fields(board, reviewed.best),
    }
    return pick(data, "ply", "player", "position", "proven", "played", "better")


def _game(record: records.Record, args: Namespace) -> Printout:
    board, plies, winner = record.board, len(record.board.moves), record.winner
    time, nodes = (limit and limit * plies for limit in _arguments.limits(args).values())
    with StatusLine() as line:
        found = review(
            record,
            time=time,
            nodes=nodes and min(nodes, checks.MAX_NODES),
            threads=args.threads,
            on_move=lambda done: line.bar(done, plies),
        )
    if args.html:
        args.outputs["html"].write(found.to_html(rows_from_bottom=args.rows_from_bottom).encode())
    lines = [diagram(board), "", status(board)]
    if winner is not None and not board.is_over:
        lines.append(f"Result: {winner} won, as the record has it.")
    data = {
        "position": board.to_string(),
        "winner": winner and str(winner),
        "decisive": found.decisive and _review_fields(found.decisive),
        "mistakes": list(map(_review_fields, found.mistakes)),
        "review": list(map(_review_fields, found)),
    }
    return Printout("\n".join([*lines, str(found)]), data, found.to_svg())
