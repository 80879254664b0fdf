"""`solve` beside another build, on shapes that the exact search's network never saw in training.

Each position is solved once by each build, in a fresh process, and timed by the processor.
"""

import argparse
import statistics
import subprocess
import sys
from pathlib import Path

from timing import show

# Rows, columns, k, and the moves so far. All are drawn.
POSITIONS = [
    (7, 8, 5, ""),
    (6, 9, 5, ""),
    (7, 10, 5, "e5 e4 f5 g3 i4 i2"),
    (8, 10, 5, "f4 e4 c5 e3 d4 f3 d5 e5"),
    (8, 11, 6, ""),
    (7, 13, 6, ""),
    (9, 10, 6, ""),
    (9, 15, 7, ""),
    (11, 12, 7, ""),
]
SECONDS = 30
SOLVE = f"""
import sys, time, tictactoe as ttt
board = ttt.Board(*map(int, sys.argv[1:4]))
for move in sys.argv[4].split():
    board.push(move)
started = time.process_time()
def give_up_late(_):
    if time.process_time() - started > {SECONDS}:
        raise SystemExit(print({SECONDS}))
assert ttt.solve(board, progress=give_up_late).value == 0
print(time.process_time() - started)
"""


def seconds_of(python, position):
    command = [python, "-c", SOLVE, *map(str, position)]
    return float(subprocess.check_output(command, cwd=Path(__file__).parent))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="an interpreter that has the other build installed")
    pythons, ratios = [sys.executable, Path(parser.parse_args().python).absolute()], []
    for position in POSITIONS:
        ours, other = (seconds_of(python, position) for python in pythons)
        ratios.append(other / ours)
        label = "{}×{}, k={} {}".format(*position)
        times = f"{show(ours):>9} {show(other):>9}{'+' if other == SECONDS else ' '}"
        print(f"{label:<40} {times} {ratios[-1]:8.1f}×", flush=True)
    print(f"The geometric mean is {statistics.geometric_mean(ratios):.1f}×. + means given up.")


if __name__ == "__main__":
    main()
