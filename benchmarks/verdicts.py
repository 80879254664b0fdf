"""How often the engine and `analyse` give up a value that `solve` proves, on 4×7 to 9×9.

The positions come from random openings and from games at levels 3 to 7. They are kept in a file, so
that another build can be measured on the same ones.
"""

import argparse
import itertools
import random
from collections import Counter
from pathlib import Path

from positions import solution_of

from tictactoe import Board, Engine, best_move

SHAPES = [(4, 7, 4), (4, 8, 4), (5, 6, 4), (6, 6, 4), (6, 7, 4), (7, 7, 5), (8, 8, 5), (9, 9, 5)]
SOLVING_SECONDS = 2


def candidate(rng):
    board, level = Board(*rng.choice(SHAPES)), rng.choice([None, None, 3, 4, 5, 6, 7])
    for _ in range(rng.randint(1, 6 if board.k == 4 else 24)):
        if level is None or len(board.moves) < 2:
            board.push(rng.choice(board.legal_moves()))
        else:
            board.push(best_move(board, level=level, seed=rng.getrandbits(32)))
        if board.is_over:
            break
    return board


def positions(seed):
    """Yield wins and draws with their values, where there is no win or block in one."""
    rng, seen = random.Random(seed), set()
    while True:
        board = candidate(rng)
        is_forced = board.winning_moves() or board.winning_moves(board.turn.opponent)
        if not board.is_over and not is_forced and board.key(symmetric=True) not in seen:
            seen.add(board.key(symmetric=True))
            solution = solution_of(board, time=SOLVING_SECONDS)
            if solution and solution.value >= 0:
                yield board, solution.value


def gives_up(board, value, result):
    """A move that cannot be solved in time counts as keeping the value."""
    if result.value == value:
        return False
    child = board.copy()
    child.push(result.move)
    reply = solution_of(child, time=SOLVING_SECONDS)
    return reply is not None and -reply.value < value


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="made if it is not there")
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--time", type=float, default=0.1)
    args = parser.parse_args()
    if not args.file.exists():
        with args.file.open("w", buffering=1) as file:
            for board, value in itertools.islice(positions(args.seed), args.count):
                print(value, board.to_string(moves=True), file=file)
    counts = Counter()
    for line in args.file.read_text().splitlines():
        value, board = int(line[0]), Board.from_string(line[2:])
        played = Engine(seed=0).search(board, time=args.time)
        listed = Engine(seed=0).analyse(board, time=args.time)[0]
        assert {played.value, listed.value} <= {None, value}, board
        is_lost = gives_up(board, value, played)
        is_worse = not is_lost and listed.move != played.move and gives_up(board, value, listed)
        counts.update(positions=1, unproven=played.value is None, lost=is_lost, worse=is_worse)
        if is_lost or is_worse:
            print("search" if is_lost else "analyse", "gives up", line, flush=True)
    print(
        f"Of {counts['positions']:,} positions, search proves all but {counts['unproven']:,}, and "
        f"gives up the value in {counts['lost']:,}. In {counts['worse']:,} more, analyse does."
    )


if __name__ == "__main__":
    main()
