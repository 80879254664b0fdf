"""How fast puzzles are made, how many of a table's are solved, and how many wins are measured."""

import argparse
import csv
import time
from collections import defaultdict

from positions import games, solution_of

from tictactoe import Board, Engine, records
from tictactoe.puzzles import KINDS, generate

PLIES_BEFORE_END = 13


def making(args):
    """The processor's time for puzzles on 15×15, and for the answer to a wrong move."""
    for rule in args.rules:
        start = Board(15, rule=rule)
        _, game_seconds = cpu_time(games, start, 10)
        options = {"length": args.length, "kind": args.kind, "seed": 1}
        made, seconds = cpu_time(generate, start, args.count, **options)
        slowest = max(cpu_time(each.attempt, [each.board.legal_moves()[0]])[1] for each in made)
        stones = [len(each.board.moves) for each in made]
        print(
            f"{rule}: {len(made)} in {seconds:.1f} s, each as long as "
            f"{seconds / len(made) / (game_seconds / 10):.1f} games at level 7; "
            f"{min(stones)} to {max(stones)} stones; an attempt at most {slowest * 1000:.0f} ms"
        )


def cpu_time(function, *arguments, **options):
    started = time.process_time()
    return function(*arguments, **options), time.process_time() - started


def puzzles(args):
    """The table has tabs, and the columns `kind` and `position`. The side to move wins in each."""
    by_kind = defaultdict(list)
    with open(args.table, newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            if args.sample in (None, row.get("sample")):
                by_kind[row["kind"]].append(Board.from_string(row["position"]))
    for kind, boards in by_kind.items():
        solutions = [solution_of(board, time=1) for board in boards]
        times = [each.seconds for each in solutions if each and each.value == 1]
        played = sum(Engine(seed=0).search(board, time=0.1).value == 1 for board in boards)
        print(
            f"{kind}: of {len(boards)}, solve wins {len(times)} within 1 s, and "
            f"{sum(time <= 0.01 for time in times)} within 10 ms; the engine {played} at 0.1 s"
        )


def distances(args):
    """Of the wins that `solve` proves 13 plies before a game's end, those that it can measure."""
    if args.files:
        read = (records.read(path, drop_illegal_end=True) for path in args.files)
        ends = [record.board for each in read for record in each]
    else:
        rules = ("freestyle", "exact", "renju")
        ends = [end for rule in rules for end in games(Board(15, rule=rule), args.count)]
    by_rule = defaultdict(list)
    for board in ends:
        for _ in range(min(PLIES_BEFORE_END, len(board.moves))):
            board.pop()
        if (solution := solution_of(board, time=1)) and solution.value:
            by_rule[board.rule].append(solution_of(board, distance=True, time=1) is not None)
    for rule, measured in by_rule.items():
        print(f"{rule}: {sum(measured)} of {len(measured)} within 1 s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    command = commands.add_parser("generate", help=making.__doc__)
    command.add_argument("--count", type=int, default=100)
    command.add_argument("--length", type=int, default=4)
    command.add_argument("--kind", choices=KINDS, default="fours")
    command.add_argument("--rules", nargs="+", default=["freestyle", "exact", "renju"])
    command.set_defaults(run=making)
    command = commands.add_parser("solve", help=puzzles.__doc__)
    command.add_argument("table")
    command.add_argument("--sample", help="only the rows with this in the column `sample`")
    command.set_defaults(run=puzzles)
    command = commands.add_parser("distance", help=distances.__doc__)
    command.add_argument("files", nargs="*", help="games; by default, the engine's own")
    command.add_argument("--count", type=int, default=50, help="of those, under each rule")
    command.set_defaults(run=distances)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
