"""`tictactoe check`."""

from __future__ import annotations

import time
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from .._checks import printable
from .._notation.tables import count, duration
from ..errors import ProofError
from ._streams import pick, print_json
from ._terminal import StatusLine, diagram, status

if TYPE_CHECKING:
    from ..proofs import Theorem

EXAMPLES = ["check 7x7.proof", "check 15x15.proof --json"]
NOT_PROVEN = 1


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("certificate", metavar="FILE")
    limit = "refuse a file that needs more (default: by its size)"
    parser.add_argument("--memory-mb", type=int, metavar="MB", help=limit)
    parser.add_argument("--time", type=float, metavar="SECONDS", help=limit)
    parser.add_argument("--json", action="store_true")


def run(args: Namespace) -> int:
    try:
        theorem, seconds = timed_check(args.certificate, args.memory_mb, args.time)
    except ProofError as refusal:
        if args.json:
            print_json({"proven": False, "reason": str(refusal)})
        else:
            print(f"Not proven: {printable(str(refusal))}")
        return NOT_PROVEN
    board, winner = theorem.board, theorem.winner
    if args.json:
        claim = pick(theorem.to_dict(), "value", "winner", "steps")
        print_json({"proven": True, "position": board.to_string(), **claim, "seconds": seconds})
    else:
        result = f"{winner} wins" if winner else "A draw"
        print(f"{diagram(board)}\n")
        print(f"{status(board)} {result} with perfect play: the proof is sound.")
        print(effort(theorem.steps, seconds))
    return 0


def timed_check(
    path: str, memory_mb: int | None = None, seconds: float | None = None
) -> tuple[Theorem, float]:
    from .. import proofs

    started = time.perf_counter()
    with StatusLine() as line:
        theorem = proofs.check(
            path,
            memory_mb=memory_mb,
            time=seconds,
            progress=lambda steps: line.show(f"{steps:,} steps checked"),
        )
    return theorem, time.perf_counter() - started


def effort(steps: int, seconds: float) -> str:
    return f"Checked {count(steps, 'step')} in {duration(seconds)}"
