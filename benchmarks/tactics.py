"""How many forced wins are proven: by the solver in 1 s, and by the engine in 0.1 s.

Also, where `solve` settles one in n nodes, whether the engine has the proof within 3n + 10,000.
"""

import argparse
from collections import Counter

from positions import forced_wins, read_table, solution_of

from tictactoe import Engine

MAX_NODES = 1_000_000


def in_time(boards):
    solutions = [solution_of(board, time=1) for board in boards]
    by_judge = {
        "solve": [solution and solution.value for solution in solutions],
        "engine": [Engine(seed=0).search(board, time=0.1).value for board in boards],
    }
    for name, values in by_judge.items():
        print(f"{name}: {values.count(1) / len(boards):.1%} proven; values {dict(Counter(values))}")
        print(
            "  called lost or drawn, by row:", [n for n, v in enumerate(values, 1) if v in (0, -1)]
        )


def in_nodes(boards):
    settled, missed = 0, {}
    for number, board in enumerate(boards, 1):
        if not board.is_over and (solution := solution_of(board, nodes=MAX_NODES)):
            settled += 1
            result = Engine(seed=0).search(board, nodes=3 * solution.nodes + 10_000)
            assert result.value in (None, solution.value), board
            if result.value is None:
                missed[number] = solution.nodes
    print(f"within 3n + 10,000: {settled - len(missed)} of {settled}; n of the others: {missed}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", nargs="?", help=read_table.__doc__)
    parser.add_argument("--count", type=int, default=300, help="of our own, without a table")
    args = parser.parse_args()
    boards = read_table(args.table) if args.table else forced_wins(args.count)
    in_time(boards)
    in_nodes(boards)


if __name__ == "__main__":
    main()
