"""`tictactoe generate`."""

from __future__ import annotations

import contextlib
import os
import sys
from argparse import ArgumentParser, Namespace
from typing import Any

from .. import _checks as checks
from .. import suites
from .._checks import printable
from .._files import writing
from .._legacy import checkpoints as legacy
from .._notation.tables import count
from . import _arguments, _position
from ._files import CheckpointPath, OutputPath
from ._terminal import StatusLine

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
    parser.add_argument("--output", type=OutputPath, required=True, metavar="FILE")
    parser.add_argument(
        "--checkpoint",
        type=CheckpointPath,
        metavar="FILE",
        help="keep cases here, and go on from it (default: beside --output, until the end)",
    )


def run(args: Namespace) -> int:
    board: Any = _position.board(args)
    output = _arguments.required_output(args)
    checkpoint = args.checkpoint or _temporary_checkpoint(board, args)
    cases: list[suites.Case] = []
    try:
        with StatusLine() as line, _arguments.executor(args) as executor:
            cases = suites.generate(
                board,
                args.count,
                seed=args.seed,
                difficulty=args.difficulty,
                executor=executor,
                checkpoint=checkpoint,
                progress=lambda done: line.bar(done, args.count),
            )
    except BaseException as error:
        if partial := getattr(error, "partial", None):
            _write(partial, output)
            if checkpoint is not None and isinstance(error, KeyboardInterrupt):
                print(f"The same command goes on from {printable(checkpoint)}.", file=sys.stderr)
        elif partial == [] and not args.checkpoint:
            _remove(checkpoint)
        raise
    _write(cases, output)
    if not args.checkpoint:
        _remove(checkpoint)
    summary = f"Wrote {count(len(cases), 'position')} to {printable(args.output)}"
    if args.difficulty:
        won, drawn, lost = map([case.value for case in cases].count, (1, 0, -1))
        summary += f": {won:,} won, {drawn:,} drawn, {lost:,} lost"
    print(f"{summary}.")
    return 0


def _temporary_checkpoint(board: Any, args: Namespace) -> str | None:
    """Its name stands for the work, so that one left by other work is never in the way."""
    if writing.is_stream(args.output):
        return None
    job = legacy.generate_job(board.to_string(), checks.seed(args.seed), args.difficulty)
    path = legacy.checkpoint_beside(args.output, job)
    if os.path.exists(args.output) and not os.path.exists(path):
        # Release 0.2 used the output itself as its checkpoint.
        with open(args.output, "rb") as file:
            if job.encode() in file.readline(legacy.MAX_LINE_BYTES):
                file.seek(0)
                writing.write_whole(path, file.read())
    return path


def _write(cases: list[suites.Case], output: writing.Output) -> None:
    """Unless the new suite begins with all of the old file, a copy of that is kept."""
    data = suites.to_bytes(cases)
    if os.path.isfile(output.name):
        with open(output.name, "rb") as file:
            output.old_amount = 0 if data.startswith(file.read(len(data) + 1)) else 1
    output.write(data)


def _remove(checkpoint: str | None) -> None:
    if checkpoint is not None:
        with contextlib.suppress(FileNotFoundError):
            os.remove(checkpoint)
