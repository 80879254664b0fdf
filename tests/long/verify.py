"""The long checks of the solver. It stops at the first wrong answer."""

import argparse
import itertools
import random
import subprocess
import sys
from pathlib import Path

from tictactoe import Board, Engine, LimitReached, Solver, suites

sys.path.insert(0, str(Path(__file__).parents[1]))
import far_replies
import zone_claims
from reference import Plain, best, model_of, sign, windows
from sampling import LARGE_SHAPES, SMALL_SHAPES, after, crowded, positions, skirmish


def check(solver, board, scores):
    top, quick, exact = best(scores), solver.solve(board), solver.solve(board, distance=True)
    assert quick.value == sign(scores[quick.move]) == sign(top), board
    assert (exact.plies, scores[exact.move]) == (abs(top) or board._empties(), top), board
    found = solver.solve_moves(board, distance=True)
    assert {move: each.value * each.plies for move, each in found.items()} == scores, board


def suite(args):
    cases, shared, small = suites.read(args.file), Solver(), Solver(memory_mb=1)
    random.Random(args.seed).shuffle(cases)
    for case in cases:
        for solver in (Solver(), shared, small):
            check(solver, case.board, case.moves)
        assert Engine().search(case.board, time=0.1).move in case.best_moves, case.board
    return len(cases)


def all_of_4x4(_):
    total, solver = 0, Solver()
    for k in (3, 4):
        table = suites.training_arrays(Board(4, k=k), symmetric=True)
        for row, grid in enumerate(table.grids):
            solution = solver.solve(Board.from_array(grid, k), distance=True)
            assert (solution.value, solution.plies) == (table.value[row], table.plies[row]), grid
            assert solution.move is None or table.best_moves[row, solution.move], grid
        total += len(table)
    return total


def oracle_line(board):
    """The oracle tells the turn from the counts, so colours are swapped where that helps."""
    for swap in (1, -1):
        grid = board.to_numpy() * swap
        if grid.sum() == (board.turn * swap < 0):
            return f"{board.k} {Board.from_array(grid, board.k).to_string().split()[0]}\n"
    return None


def against_oracle(args):
    shapes = SMALL_SHAPES[4:] * 3 + LARGE_SHAPES
    boards = filter(oracle_line, positions(args.seed, args.fewest, args.most, shapes))
    solver, pipe = Solver(), subprocess.PIPE
    with subprocess.Popen(args.program, stdin=pipe, stdout=pipe, text=True, bufsize=1) as oracle:
        for board in itertools.islice(boards, args.count):
            oracle.stdin.write(oracle_line(board))
            scores = dict(map(int, word.split(":")) for word in oracle.stdout.readline().split())
            check(solver, board, scores)
    return args.count


def is_rule_near(board):
    """Whether a side lacks at most two stones for a long run, or X one for a forbidden cell."""
    grid = board.to_numpy().ravel().tolist()
    for window in windows(board.rows, board.cols, board.k + 1):
        stones = [grid[cell] for cell in window]
        if 1 <= stones.count(0) <= 2 and not (1 in stones and -1 in stones):
            return True
    children = [after(board, move) for move in board.legal_moves()]
    later = [after(child, move) for child in children for move in child.legal_moves()]
    return any(each.forbidden_moves() for each in [board, *children, *later])


def other_rules(args):
    rng, solver = random.Random(args.seed), Solver()
    for rule in "exact", "renju":
        boards = (crowded(rule, rng.randint(3, args.most), rng) for _ in itertools.count())
        for board in itertools.islice(filter(is_rule_near, boards), args.count // 2):
            check(solver, board, model_of(board).scores())
    return args.count


def spared_replies(args):
    rng = random.Random(args.seed)
    for rule in "exact", "renju":
        fired = 0
        while fired < args.count // 2:
            board = far_replies.sample(rule, rng)
            spared, unbeaten = far_replies.check_spared_replies(board)
            assert not unbeaten, (board, unbeaten)
            fired += spared > 0
    return args.count


def renju_defence(args):
    rng = random.Random(args.seed)
    claims = zone_claims.check_empty_board(7, 7, rng)
    for _ in range(args.count):
        board = zone_claims.sample(rng)
        claims += zone_claims.check_claims(board, zone_claims.claims_of(board), rng).total()
    return claims


def play_out(solver, board, defend):
    """The side to move has been proven to win."""
    model, winner = Plain.of(board), board.turn
    while model.legal():
        if board.turn is winner:
            solution = solver.solve(board)
            assert solution.value == 1, board
        move = solution.move if board.turn is winner else defend(board)
        board.push(move)
        model.push(move)
    assert model.winner == winner, board


def claimed_wins(args):
    """Every first defence, then random ones; and once the engine's throughout."""
    rng, wins = random.Random(args.seed), 0
    while wins < args.count:
        board = skirmish(
            rng, *rng.choice([(9, 5, 12), (15, 5, 10), (20, 5, 14), (8, 4, 4), (12, 6, 22)])
        )
        solver = Solver()
        try:
            solution = solver.solve(board, nodes=20_000)
        except LimitReached:
            continue
        if solution.value == 1 and solution.nodes > 30:
            wins += 1
            board.push(solution.move)
            for defence in board.legal_moves():
                play_out(solver, after(board, defence), lambda game: careless(game, rng))
            play_out(solver, after(board, stubborn(board)), stubborn)
    return wins


def careless(board, rng):
    urgent = board.winning_moves() or board.winning_moves(board.turn.opponent)
    return rng.choice(urgent or board.legal_moves())


def stubborn(board):
    return Engine(level=9, seed=1).search(board, time=60).move


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    checks = parser.add_subparsers(required=True)
    command = checks.add_parser("suite", help="a suite, with fresh, shared and small solvers")
    command.add_argument("file")
    command.set_defaults(run=suite)
    checks.add_parser("4x4", help="every position, against full minimax").set_defaults(
        run=all_of_4x4
    )
    command = checks.add_parser("oracle", help="random positions, against another solver")
    command.add_argument(
        "program", help="reads `K GRID` lines and prints `cell:score` for each move"
    )
    command.add_argument("--count", type=int, default=100_000)
    command.add_argument("--fewest", type=int, default=6, help="empty cells")
    command.add_argument("--most", type=int, default=14)
    command.set_defaults(run=against_oracle)
    command = checks.add_parser("wins", help="claimed wins on sparse boards, played out")
    command.add_argument("--count", type=int, default=100)
    command.set_defaults(run=claimed_wins)
    command = checks.add_parser("rules", help="exact and renju, against minimax on plain models")
    command.add_argument("--count", type=int, default=100_000)
    command.add_argument("--most", type=int, default=6, help="empty cells")
    command.set_defaults(run=other_rules)
    command = checks.add_parser("replies", help="those that lemmas spare under exact and renju")
    command.add_argument("--count", type=int, default=10_000)
    command.set_defaults(run=spared_replies)
    command = checks.add_parser("defence", help="each step of proofs that X holds under renju")
    command.add_argument("--count", type=int, default=3_000, help="positions, besides 7×7")
    command.set_defaults(run=renju_defence)
    args = parser.parse_args()
    print(f"{args.run(args):,} positions, all right")


if __name__ == "__main__":
    main()
