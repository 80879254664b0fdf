"""The standard suite: how steeply its parts climb, and how far each solver gets.

`ladders` solves every case, which takes some minutes for the frontier. `solvers` gives each of the
baselines, OpenSpiel's alpha-beta, any programs and our solver a time limit for each case.
"""

import argparse
import collections
import statistics
import time

import numpy as np

from tictactoe import solve, suites
from tictactoe._notation.table_files import to_markdown
from tictactoe._notation.tables import duration
from tictactoe.suites._difficulty import reference_search
from tictactoe.suites.baselines import alphabeta, alphabeta_table, minimax

REFERENCE_PARTS = ("small", "endgames", "middle")
REFERENCE_NODES = 100_000  # Its search stops there.
TRIAL = 20  # A solver that gets none of a part's first so many cases is not asked the rest.


def ladders(parts, _args):
    headings = ["Part", "Cases", "Won", "Drawn", "Lost", "Reference nodes", "Our nodes"]
    rows = []
    for name, cases in parts.items():
        reference = "-"
        if name in REFERENCE_PARTS:
            nodes = [reference_search(case.board, REFERENCE_NODES)[1] for case in cases]
            median = statistics.median(nodes)
            reference = (
                f"Over {REFERENCE_NODES:,}" if median > REFERENCE_NODES else f"{median:,.0f}"
            )
        nodes, seconds = zip(*map(cost_of, cases), strict=True)
        values = collections.Counter(case.value for case in cases)
        counts = map(str, [len(cases), values[1], values[0], values[-1]])
        times = map(duration, [statistics.median(seconds), max(seconds), sum(seconds)])
        rows.append([name, *counts, reference, f"{statistics.median(nodes):,.0f}", *times])
    print(to_markdown([*headings, "Our time", "Longest", "In all"], rows, left=1))


def cost_of(case):
    started = time.process_time()
    solution = solve(case.board)
    assert solution.value == case.value, case
    return solution.nodes, time.process_time() - started


def open_spiel(board):
    """It has no setting up of a position, so the stones are played in turn. Nor has it renju."""
    import pyspiel
    from open_spiel.python.algorithms.minimax import alpha_beta_search

    if board.rule != "freestyle":
        return None
    game = pyspiel.load_game("mnk", {"m": board.cols, "n": board.rows, "k": board.k})
    state, grid = game.new_initial_state(), board.to_numpy().ravel()
    stones = [np.flatnonzero(grid == side).tolist() for side in (1, -1)]
    while waiting := stones[state.current_player()]:
        state.apply_action(waiting.pop())
    return alpha_beta_search(game, state, maximum_depth=len(grid))[0]


def ours(board):
    """Like the others, it gives no move."""
    return solve(board)._replace(move=None)


def solvers(parts, args):
    field = {solver.__name__: solver for solver in (minimax, alphabeta, alphabeta_table)}
    field["OpenSpiel"] = open_spiel
    field |= {str(program): program for program in map(suites.Program, args.program)}
    field["solve"] = ours
    open_spiel(suites.load("standard-1/small")[0].board)  # Its imports are not timed.
    rows = [
        [name, *(solved(solver, cases, args.time_limit) for cases in parts.values())]
        for name, solver in field.items()
    ]
    print(to_markdown(["Solver", *parts], rows, left=1))
    print(suites.Conditions(args.time_limit))


def solved(solver, cases, time_limit):
    reports = [suites.grade_solver(solver, cases[:TRIAL], time_limit=time_limit)]
    if reports[0].correct:
        reports.append(suites.grade_solver(solver, cases[TRIAL:], time_limit=time_limit))
    for report in reports:
        assert not report.mistakes and not report.never_ran, report
    return f"{sum(report.correct for report in reports)}" if reports[0].correct else "-"


if __name__ == "__main__":
    works = {"ladders": ladders, "solvers": solvers}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", choices=works)
    parser.add_argument("--parts", nargs="+", metavar="PART", help="(default: all)")
    parser.add_argument("--program", action="append", default=[], metavar="COMMAND")
    parser.add_argument("--time-limit", type=float, default=0.1, metavar="SECONDS")
    args = parser.parse_args()
    names = args.parts or dict.fromkeys(case.part for case in suites.load("standard-1"))
    works[args.work]({name: suites.load(f"standard-1/{name}") for name in names}, args)
