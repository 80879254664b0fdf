"""Games as an editor wraps them, and what the reader makes of them."""

import random
import textwrap
from collections import Counter

from tictactoe import Board, RecordError, records
from tictactoe._search.random_moves import random_nearby_move


def game(seed):
    """One of 20 to 80 moves, which as between people may end in a resignation."""
    rng, board = random.Random(seed), Board(15)
    length = rng.randint(20, 80)
    while len(board.moves) < length and not board.is_over:
        board.push(rng.choice(board.winning_moves() or [random_nearby_move(board, rng)]))
    return board


def line_of(board, is_numbered, rng):
    names = [board.name(move) for move in board.moves]
    if not is_numbered:
        return rng.choice([" ", ", "]).join(names)
    pairs = (" ".join(names[ply : ply + 2]) for ply in range(0, len(names), 2))
    moves = " ".join(f"{number}. {pair}" for number, pair in enumerate(pairs, 1))
    return moves + rng.choice(["", {1: " 1-0", -1: " 0-1", None: " 1-0"}[board.winner]])


def outcomes(path, seeds, widths, is_numbered):
    """How often a wrapped game is "right", "refused" and "wrong"."""
    counts = Counter()
    for seed in seeds:
        board = game(seed)
        line = line_of(board, is_numbered, random.Random(seed))
        for width in widths:
            path.write_text(textwrap.fill(line, width, break_on_hyphens=False))
            try:
                read = [each.board.moves for each in records.read(path)]
                counts["right" if read == [board.moves] else "wrong"] += 1
            except RecordError:
                counts["refused"] += 1
    return counts
