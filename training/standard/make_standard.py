"""Make a suite as standard-1 was made. It goes on from FOLDER after any stop.

Each case comes from a game of its own. The games and the nodes depend on the engine and the solver
of the day, so a later release makes another suite of the same kind. The one that ships stays.
"""

import argparse
import collections
import dataclasses
import random
import sys
from pathlib import Path

from parts import PARTS, attempt

from tictactoe import Board, suites
from tictactoe._jobs.checkpoint import Checkpoint
from tictactoe._jobs.run import Run
from tictactoe.suites._case import from_scores

MAX_GAMES = 50_000  # For one part, from one start.


def encode(case):
    if case is None:
        return None
    return [case.board.to_string(), case.value, case.moves and sorted(case.moves.items())]


def decode(_key, fields):
    if fields is None:
        return None
    position, value, scores = fields
    board = Board.from_string(position)
    return from_scores(board, dict(scores)) if scores else suites.Case(board, value)


def fill(source, start, quota, checkpoint):
    """Return `quota` cases of each kind, distinct up to symmetry."""
    cases, missing = {}, collections.Counter(dict.fromkeys(source.kinds, quota))

    def tasks():
        for number in range(MAX_GAMES):
            seed = f"{checkpoint.job['part']} {start.to_string()} {number}"
            yield seed, (source, start, list(+missing), seed)

    for _, case, _ in Run(attempt, tasks(), checkpoint=checkpoint):
        if case is None or (key := case.board.key(symmetric=True)) in cases:
            continue
        if kind := next((kind for kind in +missing if kind.fits(case.board, case.value)), None):
            missing[kind] -= 1
            cases[key] = case
            print(f"\r{start.rows}x{start.cols} {start.rule}: {missing.total()} to go ", end="")
            sys.stdout.flush()
        if not +missing:
            return list(cases.values())
    raise SystemExit(f"{MAX_GAMES:,} games from {start!r} gave too few of {list(+missing)}")


def make_part(name, folder, quota=None):
    """Return the part's cases in a random order, so that the first few are a fair sample."""
    with Checkpoint(folder / f"{name}.checkpoint", "standard") as checkpoint:
        checkpoint.begin({"part": name})
        checkpoint.load(decode, encode)
        cases = [
            dataclasses.replace(case, part=name)
            for source in PARTS[name]
            for start in source.starts
            for case in fill(source, start, quota or source.quota, checkpoint)
        ]
    random.Random(name).shuffle(cases)
    print(f"\r{name}: {len(cases)} cases".ljust(40))
    return cases


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="for the work so far")
    parser.add_argument("--output", type=Path, required=True, metavar="FILE")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--quota", type=int, metavar="N", help="of each kind, for a trial")
    args = parser.parse_args(arguments)
    args.folder.mkdir(parents=True, exist_ok=True)
    cases = [case for name in args.parts for case in make_part(name, args.folder, args.quota)]
    suites.write(cases, args.output)
    print(f"Wrote {len(cases):,} cases, with the checksum {suites.checksum(cases)}")


if __name__ == "__main__":
    main()
