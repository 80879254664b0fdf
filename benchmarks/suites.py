"""What grading costs, how long hard suites take, and how far apart the difficulties are.

python benchmarks/suites.py [grading] [hard] [steps] [--program COMMAND ...]

`steps` counts the nodes of the alpha-beta below, and of each program that names its nodes.
"""

import argparse
import collections
import functools
import math
import statistics
import sys
import time

from timing import best_of, show, timed

import tictactoe as ttt
from tictactoe import Board, suites

LEVELS = ["easy", "medium", "hard"]
MAX_NODES = 500_000  # For the search in Python.


def grading(_):
    for size, level in [(7, "easy"), (15, "easy"), (15, "hard")]:
        cases = suites.generate(Board(size), 12, seed=1, difficulty=level) * 50
        solution = ttt.solve(cases[0].board)._replace(move=None)
        solvers = {"a constant": lambda board, answer=solution: answer}
        if level == "easy":
            solvers["solve"] = lambda board: ttt.solve(board)
        for name, solver in solvers.items():
            grade = functools.partial(suites.grade_solver, solver, cases)
            works = [functools.partial(ask_all, solver, cases), grade]
            works.append(functools.partial(grade, time_limit=60))
            alone, graded, limited = best_of(*(timed(work, per=len(cases)) for work in works))
            print(
                f"{size}x{size} {level}, {name}: {show(alone)} alone, {show(graded - alone)} more "
                f"when graded, {show(limited - alone)} more with a time limit",
                flush=True,
            )


def ask_all(solver, cases):
    return [solver(case.board) for case in cases]


def hard(_):
    for size in (7, 15):
        started, times = time.process_time(), []
        cases = suites.generate(
            Board(size),
            300,
            seed=1,
            difficulty="hard",
            progress=lambda _, times=times: times.append(time.process_time()),
        )
        silence = max(b - a for a, b in zip([started, *times], times, strict=False))
        values = collections.Counter(case.value for case in cases)
        print(
            f"300 hard cases on {size}x{size}: {times[-1] - started:.0f} s of one core; "
            f"{values[1]} won, {values[0]} drawn, {values[-1]} lost; "
            f"progress at least every {silence:.1f} s",
            flush=True,
        )


def table_nodes(board, cap):
    """Alpha-beta on the cells in order, with a table. It takes a win and blocks a loss."""
    nodes, table = 0, {}

    def search(alpha, beta):
        nonlocal nodes
        nodes += 1
        if board.is_over or nodes >= cap:
            return 0
        if board.winning_moves():
            return 1
        low, high = table.get(key := board.key(), (-1, 1))
        if low >= beta or high <= alpha or low == high:
            return low if low >= beta else high
        alpha, beta, best = max(alpha, low), min(beta, high), -1
        for move in board.winning_moves(board.turn.opponent)[:1] or board.legal_moves():
            board.push(move)
            best = max(best, -search(-beta, -max(alpha, best)))
            board.pop()
            if best >= beta:
                break
        table[key] = best if best > alpha else low, best if best < beta else high
        return best

    search(-1, 1)
    return nodes


def median_nodes(count, cases, cap):
    """The search stops at `cap` nodes, and the cases stop once the median is known to be there."""
    counts = []
    for case in cases:
        counts.append(count(case.board, cap))
        if sum(nodes >= cap for nodes in counts) > len(cases) / 2:
            return cap
    return statistics.median(counts)


def steps(args):
    counters = {"alpha-beta": table_nodes}
    for command in args.program:
        program = suites.Program(command)
        counters[command] = lambda board, cap, program=program: program(board).nodes
    counters["solve"] = lambda board, cap: ttt.solve(board).nodes
    print(f"Median nodes of {args.count} easy, medium and hard cases")
    for board in (Board(5, k=4), Board(7), Board(15)):
        sets = [suites.generate(board, args.count, seed=1, difficulty=level) for level in LEVELS]
        for name, count in counters.items():
            cap = MAX_NODES if count is table_nodes else math.inf
            easy, medium, hard = (median_nodes(count, cases, cap) for cases in sets)
            more = " or more" * (hard >= cap)
            print(
                f"{board.rows}x{board.cols} k={board.k}, {name}: {easy:,.0f}, {medium:,.0f} "
                f"({medium / easy:,.0f}×), {hard:,.0f} ({hard / medium:,.0f}×){more}",
                flush=True,
            )


if __name__ == "__main__":
    parts = {"grading": grading, "hard": hard, "steps": steps}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), metavar="PART")
    parser.add_argument("--program", action="append", default=[], metavar="COMMAND")
    parser.add_argument("--count", type=int, default=15, help="cases of each difficulty in steps")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(parts):
        sys.exit(f"the parts are {', '.join(parts)}, not {', '.join(unknown)}")
    for name in args.parts:
        parts[name](args)
