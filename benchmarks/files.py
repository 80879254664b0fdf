"""Reading game files."""

import random
import subprocess
import sys
import tempfile
import tracemalloc
from pathlib import Path

from timing import compare, timed

from tictactoe import Board, records

DATABASE_GAMES = 170_000  # About as many as RenjuNet has.
ITERATE = """
import resource, sys, time
from tictactoe import records
started = time.perf_counter()
count = sum(1 for _ in records.iterate(sys.argv[1]))
peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
print(f"a .rif of {count:,} games: {time.perf_counter() - started:.1f} s, {peak_mb:.0f} MB")
"""


def renju_moves(rng):
    """Those of an unfinished game of up to 50 moves, with row 1 at the bottom."""
    board = Board(15, rule="renju")
    while len(board.moves) < 50 and not board.winning_moves():
        board.push(rng.choice([cell for cell in board.legal_moves() if 45 < cell < 180]))
    return " ".join(f"{chr(97 + cell % 15)}{15 - cell // 15}" for cell in board.moves)


def write_database(path, count):
    rng = random.Random(1)
    lists = [renju_moves(rng) for _ in range(500)]
    with path.open("w") as file:
        file.write('<database><rules><rule id="1" name="RIF" category="1"/></rules><players>\n')
        file.writelines(f'<player id="{n}" name="A" surname="B{n}"/>\n' for n in range(8000))
        file.write("</players><games>\n")
        for n in range(count):
            file.write(f'<game id="{n}" rule="1" black="{n % 7999}" white="7999" bresult="0.5">\n')
            file.write(f"<move>{rng.choice(lists)}</move>\n</game>\n")
        file.write("</games></database>\n")


def main():
    board = Board.from_moves([7 * ply for ply in range(50)], 20)
    game = records.Record(board, {"PB": "One", "PW": "Two"}, [0.25] * 50)
    with tempfile.TemporaryDirectory() as name:
        few, many = Path(name, "few.sgf"), Path(name, "many.sgf")
        for path, count in [(few, 200), (many, 2000)]:
            records.write([game] * count, path)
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
        for count in (DATABASE_GAMES // 10, DATABASE_GAMES):
            write_database(database := Path(name, "games.rif"), count)
            subprocess.run([sys.executable, "-c", ITERATE, database], check=True)


if __name__ == "__main__":
    main()
