"""The exact rule and renju in whole games: the time of their moves beside freestyle's, and how many
of the wins `solve` proves nine plies before the end. With `--draws`, how soon it proves draws.
"""

import argparse
import itertools
import random
import time
from functools import partial

import numpy as np
import positions
from timing import compare, timed

from tictactoe import Batch, Board, LimitReached, best_move, records, solve

SIDE = 15
TIMED_GAMES = 1024
PLIES_BEFORE_END = 9
CROWDED_BOARDS = [(9, 24), (9, 36), (15, 130)]  # Each is a side and a number of stones.
CROWDED_COUNT, CROWDED_SECONDS = 8, 0.3


def replay_trial(games, rule, lists_moves):
    """Seconds for a push and `is_over`, or with `lists_moves` for `legal_moves()` alone."""
    boards = []
    for moves in games[:100] if lists_moves else ():
        boards += [Board.from_moves(moves[:ply], SIDE, rule=rule) for ply in range(len(moves))]

    def list_moves():
        started = time.perf_counter()
        for board in boards:
            board.legal_moves()
        return (time.perf_counter() - started) / len(boards)

    def push():
        boards, started = [Board(SIDE, rule=rule) for _ in games], time.perf_counter()
        for board, moves in zip(boards, games, strict=True):
            for move in moves:
                board.push(move)
                board.is_over  # noqa: B018
        return (time.perf_counter() - started) / sum(map(len, games))

    return list_moves if lists_moves else push


def batch_trial(games, rule, with_arrays):
    """The games are cut to one length, so that no step is spent on a finished game."""
    plies = sorted(map(len, games))[len(games) // 2]
    steps = np.array([moves[:plies] for moves in games if len(moves) >= plies]).T.copy()
    batch = Batch(steps.shape[1], SIDE, rule=rule)
    mask, planes = batch.legal_mask(), batch.observe()

    def trial():
        batch.reset()
        started = time.perf_counter()
        for cells in steps:
            batch.step(cells)
            if with_arrays:
                batch.legal_mask(out=mask)
                batch.observe(out=planes)
        return (time.perf_counter() - started) / steps.size

    return trial


def is_also_freestyle(board):
    """Whether freestyle can replay the game, which it cannot if that goes on after an overline."""
    twin = Board(SIDE)
    for move in board.moves:
        if twin.is_over:
            return False
        twin.push(move)
    return True


def time_moves(rule, boards):
    games = [board.moves for board in boards if is_also_freestyle(board)][:TIMED_GAMES]
    for label, make, option in [
        ("push + is_over", replay_trial, False),
        ("legal_moves()", replay_trial, True),
        ("Batch.step", batch_trial, False),
        ("Batch.step, mask and planes", batch_trial, True),
    ]:
        ours, plain = make(games, rule, option), make(games, "freestyle", option)
        compare(f"{label}, {rule}", ours, "freestyle", plain, rounds=25)


def prove_wins(rule, boards, count):
    won = [board for board in boards if board.winner and len(board.moves) > PLIES_BEFORE_END]
    values = []
    for board in won[:count]:
        try:
            start = Board.from_moves(board.moves[:-PLIES_BEFORE_END], SIDE, rule=rule)
            values.append(solve(start, time=1).value)
        except LimitReached:
            values.append(None)
    print(
        f"{rule}: of {len(values)} games won on the board, {values.count(1) / len(values):.1%} are "
        f"proven wins, and {values.count(0) + values.count(-1)} are proven to have been no win"
    )


def crowded_positions(rule, side, stones):
    """From seeded games of level 7 against itself that last so long."""
    for seed in itertools.count():
        board = Board(side, rule=rule)
        while len(board.moves) < stones and not board.is_over:
            board.push(best_move(board, level=7, seed=seed))
        if not board.is_over:
            yield board


def prove_draws(rule):
    for side in 6, 7:
        ours, plain = (timed(partial(solve, Board(side, rule=r))) for r in (rule, "freestyle"))
        compare(f"solve {side}×{side}, {rule}", ours, "freestyle", plain, rounds=3)
    for side, stones in CROWDED_BOARDS:
        boards = itertools.islice(crowded_positions(rule, side, stones), CROWDED_COUNT)
        solutions = [positions.solution_of(board, time=CROWDED_SECONDS) for board in boards]
        values = [solution.value for solution in solutions if solution]
        print(
            f"{side}×{side} with {stones} stones, {rule}: {len(values)} of {CROWDED_COUNT} are "
            f"solved within {CROWDED_SECONDS} s, and {values.count(0)} of those are draws"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", help="games on 15×15 (default: the engine's own)")
    parser.add_argument("--wins", type=int, default=200, help="how many to solve for each rule")
    parser.add_argument("--draws", action="store_true", help="time only the proofs of draws")
    args = parser.parse_args()
    if args.draws:
        for rule in "exact", "renju":
            prove_draws(rule)
        return
    boards = [
        record.board for file in args.files for record in records.read(file, drop_illegal_end=True)
    ]
    random.Random(1).shuffle(boards)
    for rule in "exact", "renju":
        games = [board for board in boards if board.rule == rule]
        if not args.files:
            games = positions.games(Board(SIDE, rule=rule), args.wins)
        if games:
            time_moves(rule, games)
            prove_wins(rule, games, args.wins)


if __name__ == "__main__":
    main()
