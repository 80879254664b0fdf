"""`tictactoe generate`."""

from __future__ import annotations

import contextlib
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

from .._files import reading, writing
from .._jobs import journal
from . import _arguments, _position
from ._terminal import StatusLine, count, printable

SUMMARY = "make a suite of solved positions"
EXAMPLES = [
    "generate 5 -k 4 --count 200 --output suite.tsv",
    "generate 15 --difficulty hard --count 300 --jobs 4 --output hard.tsv",
    "generate 15 --rule renju --difficulty mixed --output renju.tsv",
]


def add_arguments(parser: ArgumentParser) -> None:
    _position.add_position(parser)
    _arguments.add_workers(parser)
    parser.add_argument("--count", type=int, default=100, metavar="N", help="(default: 100)")
    parser.add_argument(
        "--difficulty",
        choices=["easy", "medium", "hard", "mixed"],
        help="with wins, draws and losses in equal parts; mixed has all three levels",
    )
    parser.add_argument(
        "--output", required=True, metavar="FILE", help="an interrupted run goes on from this file"
    )
    parser.add_argument(
        "--checkpoint", metavar="FILE", help="go on from this file, and write --output at the end"
    )


def run(args: Namespace) -> int:
    from .. import suites

    board: Any = _position.game(args).board
    writing.check_writable(args.output)
    checkpoint = args.checkpoint or args.output
    with _removed_if_fruitless(checkpoint), StatusLine() as line, _arguments.executor(args) as pool:
        cases = suites.generate(
            board,
            args.count,
            seed=args.seed,
            difficulty=args.difficulty,
            executor=pool,
            checkpoint=checkpoint,
            progress=lambda done: line.bar(done, args.count),
        )
    if _arguments.is_same_file(checkpoint, args.output):
        _shorten(args.output, len(cases))
    else:
        suites.write(cases, args.output)
    values = [case.value for case in cases]
    parts = f": {values.count(1):,} won, {values.count(0):,} drawn, {values.count(-1):,} lost"
    ending = parts if args.difficulty else ""
    print(f"Wrote {count(len(cases), 'position')} to {printable(args.output)}{ending}.")
    return 0


@contextlib.contextmanager
def _removed_if_fruitless(checkpoint: str) -> Iterator[None]:
    """A new checkpoint without a case would only stand in the way of another difficulty."""
    is_new = not os.path.lexists(checkpoint)
    try:
        yield
    except ValueError as error:
        if is_new and getattr(error, "partial", None) == []:
            os.unlink(checkpoint)
        raise


def _shorten(path: str, wanted: int) -> None:
    """An earlier run may have asked for more cases. A copy of the file then keeps them."""
    import shutil

    from ..suites._checkpoint import first_cases

    if writing.is_stream(path):
        return
    text = reading.read_text(path)
    if (short := first_cases(text, wanted)) != text:
        spare = _arguments.spare_beside(path, journal.digest([text]))
        shutil.copy(path, spare)
        writing.write_whole(path, short.encode())
        print(f"The longer suite that was there is kept as {printable(spare)}.", file=sys.stderr)
