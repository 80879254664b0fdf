"""Proves and checks the empty rectangles with k of 4 to 7, and draws the charts of docs/solver.md.

docs/results.tsv has each value that the checker has accepted, so a run tries only the others. Along
each row of a chart it stops at the first rectangle that takes too long, and it goes no further
down than the first square that does.
"""

import argparse
import csv
import itertools
import tempfile
from pathlib import Path

from tictactoe import Board, LimitReached, proofs

DOCS = Path(__file__).parents[1] / "docs"
TABLE = DOCS / "results.tsv"
KS, LONGEST_SIDE = range(4, 8), 20
CELL, MARGIN = 13, 20  # In pixels.
# By value. The marks tell them apart without colour.
LOOKS = {
    "1": ("won", "#c2410c", "×"),
    "0": ("drawn", "#2563a8", "="),
    None: ("open", "#d4d4d4", ""),
}


def read_values():
    with TABLE.open(newline="") as file:
        _, *rows = csv.reader(file, delimiter="\t")
    return {tuple(map(int, shape)): value for *shape, value in rows}


def record(values, theorem):
    board = theorem.board
    if board != Board(board.rows, board.cols, board.k):
        raise SystemExit(f"{board!r} is not empty")
    values[(board.k, *sorted([board.rows, board.cols]))] = str(theorem.value)
    rows = [("k", "rows", "cols", "value"), *((*shape, values[shape]) for shape in sorted(values))]
    with TABLE.open("w", newline="") as file:
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows(rows)


def prove_row(values, k, rows, seconds):
    for cols in range(max(rows, k), LONGEST_SIDE + 1):
        if (k, rows, cols) not in values:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder) / "proof"
                try:
                    solution = proofs.prove(Board(rows, cols, k), path, time=seconds)
                except LimitReached:
                    print(f"{rows}×{cols}, k={k}: open", flush=True)
                    return
                record(values, proofs.check(path))
            print(f"{rows}×{cols}, k={k}: {solution.value} in {solution.seconds:.2f} s", flush=True)


def square(x, y, value):
    _, colour, mark = LOOKS[value]
    box = f'<rect x="{x}" y="{y}" width="{CELL - 1}" height="{CELL - 1}" fill="{colour}"/>'
    return box + (text(x + CELL // 2, y, mark, "#fff") if mark else "")


def text(x, y, words, colour="#333"):
    return f'<text x="{x}" y="{y + CELL - 4}" fill="{colour}">{words}</text>'


def chart(values, k):
    """The shorter side goes down, from k - 1, and the longer across, from k."""
    sides = range(k - 1, LONGEST_SIDE + 1)
    width, height = MARGIN + CELL * len(sides), MARGIN + CELL * len(sides) + 4
    parts = [f"<title>The empty boards with {k} in a row</title>"]
    parts.append(f'<rect width="{width}" height="{height}" fill="#fff"/>')
    for place, side in enumerate(sides):
        parts.append(text(MARGIN // 2, MARGIN + CELL * place, side))
        if side >= k:
            parts.append(text(MARGIN + CELL * (side - k) + CELL // 2, MARGIN - CELL, side))
    for rows, cols in itertools.combinations_with_replacement(sides, 2):
        if cols >= k:
            x, y = MARGIN + CELL * (cols - k), MARGIN + CELL * (rows - k + 1)
            parts.append(square(x, y, values.get((k, rows, cols))))
    parts.append(text(MARGIN + 22, height - 5 * CELL - 6, f"{k} in a row"))
    for place, value in enumerate(LOOKS):
        y = height - (4 - place) * CELL - 4
        parts += [square(MARGIN + 4, y, value), text(MARGIN + 34, y, LOOKS[value][0])]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'font-family="sans-serif" font-size="9" text-anchor="middle">{"".join(parts)}</svg>\n'
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("certificates", nargs="*", help="of longer proofs, to check and record")
    parser.add_argument("--time", type=float, default=10, help="for each proof; 0 to try none")
    parser.add_argument("-k", type=int, nargs="+", choices=KS, default=KS)
    args = parser.parse_args()
    values = read_values()
    for path in args.certificates:
        record(values, proofs.check(path))
    for k in args.k:
        for rows in range(k - 1, LONGEST_SIDE + 1) if args.time else ():
            prove_row(values, k, rows, args.time)
            if rows >= k and (k, rows, rows) not in values:
                break
        (DOCS / f"results-{k}.svg").write_text(chart(values, k), "utf-8")


if __name__ == "__main__":
    main()
