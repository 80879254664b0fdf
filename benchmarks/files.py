"""Reading game files."""

import tempfile
import tracemalloc
from pathlib import Path

from timing import best_of, compare, show, timed

from tictactoe import Board, records


def main():
    board = Board.from_moves([7 * ply for ply in range(50)], 20)
    game = records.Record(board, {"PB": "One", "PW": "Two"}, [0.25] * 50)
    with tempfile.TemporaryDirectory() as name:
        one, few, many = (Path(name) / each for each in ("one.psq", "few.sgf", "many.sgf"))
        for path, count in [(one, 1), (few, 200), (many, 2000)]:
            records.write([game] * count, path)
        print(f"a .psq of 50 moves: {show(*best_of(timed(lambda: records.read(one), 200)))}")
        compare(
            "2,000 games of SGF, a game",
            timed(lambda: records.read(many), per=2000),
            "200 games",
            timed(lambda: records.read(few), per=200),
            rounds=3,
        )
        for path in (few, many):
            tracemalloc.start()
            count = sum(1 for _ in records.iterate(path))
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            print(f"iterating over {count:,} games of SGF: {peak / 1000:.0f} kB at most")


if __name__ == "__main__":
    main()
