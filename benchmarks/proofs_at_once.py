"""Where `solve` settles a position in n nodes, does the engine have the proof in 3n + 10,000?"""

import argparse
import csv

from tictactoe import Board, Engine, LimitReached, solve


def board_of(row):
    if "grid" not in row:
        return Board.from_moves(row["moves"], 20)
    turn = f" turn={row['turn']}" if "turn" in row else ""
    return Board.from_string(f"{row['grid']} k={row['k']}{turn}")


def report(path, most_nodes):
    with open(path, newline="") as file:
        boards = [board_of(row) for row in csv.DictReader(file, delimiter="\t")]
    settled, missed = 0, {}
    for number, board in enumerate(boards, 1):
        try:
            solution = solve(board, nodes=most_nodes)
        except LimitReached:
            continue
        if not board.is_over:
            settled += 1
            result = Engine(seed=0).search(board, nodes=3 * solution.nodes + 10_000)
            assert result.value in (None, solution.value), board
            if result.value is None:
                missed[number] = solution.nodes
    print(f"{path}: {settled - len(missed)} of {settled}; n of the others, by row: {missed}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "tables", nargs="+", help="with tabs, and the columns `k` and `grid`, or `moves` on 20×20"
    )
    parser.add_argument("--nodes", type=int, default=1_000_000, help="the most for `solve`")
    args = parser.parse_args()
    for path in args.tables:
        report(path, args.nodes)


if __name__ == "__main__":
    main()
