"""`tictactoe solve`."""

from __future__ import annotations

import time
from argparse import ArgumentParser, Namespace
from typing import Any

from .._game import Game
from .._notation.tables import count, duration
from .._notation.verdicts import verdict
from ..errors import LimitReached
from ..results import Progress, Solution, merit
from ..solver import DEFAULT_MEMORY_MB, Solver
from . import _arguments, _position
from ._streams import pick, print_json
from ._terminal import StatusLine, diagram, game_field, status

EXAMPLES = [
    "solve 4",
    "solve 5x6 -k 4",
    "solve 4 -k 3 --rule exact",
    "solve X../.../..O --moves --distance",
    "solve 7 --time 10 --threads 2 --json",
]
LIMIT_REACHED = 1


def add_arguments(parser: ArgumentParser) -> None:
    _position.add_position(parser, "3")
    _arguments.add_limits(parser, "the whole proof")
    parser.add_argument("--memory-mb", type=int, default=DEFAULT_MEMORY_MB, metavar="MB")
    parser.add_argument("--moves", action="store_true", help="solve every legal move too")
    parser.add_argument("--distance", action="store_true", help="count the plies to the end")
    parser.add_argument("--json", action="store_true")


def run(args: Namespace) -> int:
    board: Any = _position.board(args)
    solver = Solver(memory_mb=args.memory_mb, threads=args.threads)
    best: Solution | None = None
    moves: dict[int, Solution] = {}
    started = time.perf_counter()
    with StatusLine() as line:

        def report(progress: Progress) -> None:
            rate = progress.nodes / progress.seconds
            line.show(f"{progress.nodes:,} nodes, {progress.seconds:.1f} s, {rate:,.0f} a second")

        options = {"distance": args.distance, "progress": report, **_arguments.limits(args)}
        try:
            if args.moves and not board.is_over:
                moves = solver.solve_moves(board, **options)
                best = _best(board, moves)
                nodes = sum(
                    {(each.nodes, each.seconds): each.nodes for each in moves.values()}.values()
                )
            else:
                best = solver.solve(board, **options)
                nodes = best.nodes
        except LimitReached as limit:
            moves, nodes = limit.partial, limit.nodes
    seconds = time.perf_counter() - started
    if args.json:
        data = {"position": board.to_string(), "solved": best is not None, **fields(board, best)}
        if args.moves:
            data["moves"] = [fields(board, solution) for solution in moves.values()]
        print_json({**data, **game_field(board), "nodes": nodes, "seconds": seconds})
    else:
        print(f"{diagram(board)}\n\n{summary(board, best)}")
        for move, solution in moves.items():
            print(f"  {board.name(move):<5} {verdict(solution.value, solution.plies)}")
        print(f"{count(nodes, 'node')} in {duration(seconds)}")
    return LIMIT_REACHED if best is None else 0


def _best(board: Game, moves: dict[int, Solution]) -> Solution:
    wins = board.winning_moves()
    if wins:
        return moves[wins[0]]
    return max(moves.values(), key=lambda each: merit(each.value * (each.plies or 1)))


def fields(board: Game, solution: Solution | None) -> dict[str, Any]:
    if solution is None:
        return dict.fromkeys(["value", "winner", "move", "name", "plies"])
    data = solution.to_dict()
    data["name"] = None if solution.move is None else board.name(solution.move)
    return pick(data, "value", "winner", "move", "name", "plies")


def summary(board: Game, best: Solution | None) -> str:
    if best is None:
        return f"{status(board)} Not solved: a limit was reached."
    if best.move is None:
        return status(board)
    result = f"{best.winner} {verdict(1, best.plies)}" if best.winner else "A draw"
    return f"{status(board)} {result} with perfect play. Best move: {board.name(best.move)}."
