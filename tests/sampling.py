"""Seeded positions and simple players, for the tests and for tests/long/verify.py."""

import random

from tictactoe import Board, InvalidBoardError, O, X

SMALL_SHAPES = [
    (3, 3, 3), (3, 4, 3), (4, 4, 3), (4, 4, 4), (4, 5, 4), (5, 5, 4), (6, 4, 4), (5, 6, 4),
    (2, 9, 3), (1, 20, 3), (3, 8, 4), (4, 9, 4), (5, 5, 5), (6, 6, 5), (7, 7, 5), (8, 8, 5),
]  # fmt: skip
LARGE_SHAPES = [(9, 9, 5), (5, 13, 5), (12, 12, 6), (20, 7, 5), (15, 15, 5), (20, 20, 7)]


def played(shape, empties, rng, turn=None):
    """A position from play that leaves a patch open and blocks every win. It may stop early."""
    board = Board(*shape, turn=turn or rng.choice([X, O]))
    cells = board.legal_moves()
    row, col = board.coords(rng.choice(cells))
    blur = rng.choice([2, 6, 40])
    cells.sort(
        key=lambda c: abs(c // shape[1] - row) + abs(c % shape[1] - col) + blur * rng.random()
    )
    rest = cells[empties:]
    rng.shuffle(rest)
    order = rest + cells[:empties][::-1]
    while len(order) > empties:
        wins = board.winning_moves()
        blocks = board.winning_moves(board.turn.opponent)
        move = next((cell for cell in blocks or order if cell not in wins), None)
        if move is None:
            break
        board.push(move)
        order.remove(move)
    return board


def scattered(shape, empties, rng):
    """Stones in any proportion, with either side to move; None if that made a line."""
    rows, cols, k = shape
    share = rng.choice([0.25, 0.4, 0.5, 0.6, 0.75])
    grid = [1 if rng.random() < share else -1 for _ in range(rows * cols)]
    for cell in rng.sample(range(rows * cols), min(empties, rows * cols)):
        grid[cell] = 0
    try:
        array = [grid[row * cols : (row + 1) * cols] for row in range(rows)]
        board = Board.from_array(array, k, rng.choice([X, O]))
    except InvalidBoardError:
        return None
    return None if board.is_over else board


def positions(seed, fewest, most, shapes=SMALL_SHAPES):
    """Endless unfinished positions of at most `most` empty cells, with no win at once."""
    rng = random.Random(seed)
    while True:
        shape, empties = rng.choice(shapes), rng.randint(fewest, most)
        board = (played if rng.random() < 0.5 else scattered)(shape, empties, rng)
        if board and 0 < len(board.legal_moves()) <= most and not board.winning_moves():
            yield board


def skirmish(rng, side=15, k=5, stones=12):
    """A few stones at random in a small patch of a large board, with no win at once."""
    while True:
        board, span = Board(side, k=k), min(side, k + 2)
        top, left = rng.randint(0, side - span), rng.randint(0, side - span)
        for spot in rng.sample(range(span * span), stones):
            if not board.is_over:
                board.push((top + spot // span, left + spot % span))
        if not board.is_over and not board.winning_moves():
            return board


def after(board, move):
    board = board.copy()
    board.push(move)
    return board


def first_legal(board):
    return board.legal_moves()[0]


def at_random(board):
    """Random, but a function of the position, so that it repeats in any process."""
    return random.Random(board.to_string()).choice(board.legal_moves())
