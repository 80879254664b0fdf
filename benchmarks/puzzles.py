"""How many of a table's puzzles are solved in time, and how many wins get their exact length."""

import argparse
import csv
from collections import defaultdict

from positions import games, solution_of

from tictactoe import Board, Engine, records

PLIES_BEFORE_END = 13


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
