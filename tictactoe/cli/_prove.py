"""`tictactoe prove`."""

from __future__ import annotations

import os
import time
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from .._checks import printable
from .._notation.tables import count, duration
from ..errors import LimitReached
from ..results import Solution
from ..solver import DEFAULT_MEMORY_MB
from . import _arguments, _check, _position, _solve
from ._files import OutputPath
from ._streams import print_json
from ._terminal import StatusLine, diagram

if TYPE_CHECKING:
    from ..proofs import ProofProgress

EXAMPLES = [
    "prove 7 --output 7x7.proof --check",
    "prove 15 --output 15x15.proof --threads 2 --time 60  # again, to go on",
    "prove 8 --output 8x8.proof --jobs 4 --json",
]


def add_arguments(parser: ArgumentParser) -> None:
    _position.add_position(parser, "3")
    _arguments.add_limits(parser, "this run")
    _arguments.add_jobs(parser)
    parser.add_argument(
        "--memory-mb", type=int, default=DEFAULT_MEMORY_MB, metavar="MB", help="for each process"
    )
    parser.add_argument(
        "--output",
        type=OutputPath,
        required=True,
        metavar="FILE",
        help="the certificate; an interrupted run goes on from FILE.journal",
    )
    parser.add_argument("--check", action="store_true", help="check the certificate too")
    parser.add_argument("--json", action="store_true")


def run(args: Namespace) -> int:
    board: Any = _position.board(args)
    started = time.perf_counter()
    best, nodes = _prove(board, args)
    seconds = time.perf_counter() - started
    size = None if best is None else os.path.getsize(args.output)
    journal = f"{args.output}.journal" if best is None else None
    if not args.json:
        print(f"{diagram(board)}\n\n{_solve.summary(board, best)}")
        print(f"{count(nodes, 'node')} in {duration(seconds)}")
        if size is None:
            print(f"The same command goes on from {printable(str(journal))}.")
        else:
            print(f"Wrote {count(size, 'byte')} to {printable(args.output)}.", flush=True)
    steps = check_seconds = None
    if args.check and best is not None:
        theorem, check_seconds = _check.timed_check(args.output)
        if (theorem.board, theorem.value) != (board, best.value):
            raise ValueError(f"{args.output} proves something else")
        steps = theorem.steps
        if not args.json:
            print(_check.effort(steps, check_seconds))
    if args.json:
        data = {"position": board.to_string(), "solved": best is not None}
        data |= {**_solve.fields(board, best), "nodes": nodes, "seconds": seconds}
        data |= {"certificate": best and args.output, "bytes": size, "journal": journal}
        print_json({**data, "steps": steps, "check_seconds": check_seconds})
    return _solve.LIMIT_REACHED if best is None else 0


def _prove(board: Any, args: Namespace) -> tuple[Solution | None, int]:
    """The solution, or `None` at a limit, and the nodes."""
    from .. import proofs

    with StatusLine() as line, _arguments.executor(args) as executor:

        def report(so_far: ProofProgress) -> None:
            line.show(f"{so_far.closed:.1%} closed, {so_far.nodes:,} nodes, {so_far.seconds:.1f} s")

        try:
            best = proofs.prove(
                board,
                args.output,
                threads=args.threads,
                memory_mb=args.memory_mb,
                executor=executor,
                progress=report if line.live else None,
                **_arguments.limits(args),
            )
        except LimitReached as limit:
            return None, limit.nodes
    return best, best.nodes
