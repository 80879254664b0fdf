"""Positions for the benchmarks: from seeded games of the engine's, or from the user's table."""

import csv
import itertools

from tictactoe import Board, LimitReached, solve
from tictactoe.arena import Bot, match

PLIES_BEFORE_END = 19
PROVING_NODES = 500_000


def games(board, count, seed=1):
    """Level 7 against itself, whose small errors vary the games."""
    result = match(Bot(level=7), Bot(level=7), board=board, games=count, seed=seed)
    return [record.board for record in result.records]


def read_table(path):
    """It has tabs, and the columns `k` and `grid`, or `moves` on 20×20."""
    with open(path, newline="") as file:
        return [_board_of(row) for row in csv.DictReader(file, delimiter="\t")]


def _board_of(row):
    if "grid" not in row:
        return Board.from_moves(row["moves"], 20)
    turn = f" turn={row['turn']}" if "turn" in row else ""
    return Board.from_string(f"{row['grid']} k={row['k']}{turn}")


def solution_of(board, **limit):
    try:
        return solve(board, **limit)
    except LimitReached:
        return None


def forced_wins(count):
    """Positions on 20×20 from well before the end, each of which `solve` shows to be won."""
    return list(itertools.islice(_forced_wins(), count))


def _forced_wins():
    for seed in itertools.count():
        (game,) = games(Board(20), 1, seed)
        if len(game.moves) > PLIES_BEFORE_END:
            board = Board.from_moves(game.moves[:-PLIES_BEFORE_END], 20)
            if (solution := solution_of(board, nodes=PROVING_NODES)) and solution.value == 1:
                yield board
