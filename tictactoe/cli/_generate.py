"""`tictactoe generate`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import Any

from . import _arguments, _position
from ._terminal import StatusLine, count

SUMMARY = "make a suite of solved positions"
EXAMPLES = ["generate 5 -k 4 --count 200 --output suite.tsv"]


def add_arguments(parser: ArgumentParser) -> None:
    _position.add_position(parser)
    _arguments.add_workers(parser)
    parser.add_argument("--count", type=int, default=100, metavar="N", help="(default: 100)")
    parser.add_argument(
        "--output", required=True, metavar="FILE", help="an interrupted run goes on from this file"
    )


def run(args: Namespace) -> int:
    from ..suites import generate

    board: Any = _position.game(args).board
    with StatusLine() as line, _arguments.executor(args) as executor:
        cases = generate(
            board,
            args.count,
            seed=args.seed,
            executor=executor,
            checkpoint=args.output,
            progress=lambda done: line.bar(done, args.count),
        )
    print(f"Wrote {count(len(cases), 'position')} to {args.output}.")
    return 0
