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


EXACT_SHAPES = [
    (1, 12, 2), (3, 3, 2), (3, 4, 3), (4, 4, 3), (2, 9, 3), (1, 20, 3), (5, 5, 3), (5, 6, 4),
    (3, 9, 4), (6, 6, 4), (7, 7, 5), (4, 12, 5), (9, 9, 5), (8, 8, 6), (20, 20, 7), (3, 20, 8),
]  # fmt: skip
RENJU_SHAPES = [
    (5, 5, 5), (6, 6, 5), (7, 7, 5), (8, 8, 5), (9, 9, 5), (2, 20, 5), (8, 20, 5), (15, 15, 5),
]  # fmt: skip


def crowded(rule, empties, rng, shape=None):
    """An unfinished position with no win at once, whose empty cells lie among runs of stones."""
    while True:
        rows, cols, k = shape or rng.choice(RENJU_SHAPES if rule == "renju" else EXACT_SHAPES)
        row, col, blur = rng.randrange(rows), rng.randrange(cols), rng.choice([3, 8, 20])
        cells = sorted(
            range(rows * cols),
            key=lambda c: abs(c // cols - row) + abs(c % cols - col) + blur * rng.random(),
        )
        share = rng.choice([0.35, 0.5, 0.6, 0.7, 0.8])
        # Far from the empty cells, a pattern with no run longer than two fills the board.
        grid = [1 if (cell // cols + cell % cols // 2) % 2 else -1 for cell in range(rows * cols)]
        for rank, cell in enumerate(cells[: empties + 45]):
            grid[cell] = 0 if rank < empties else 1 if rng.random() < share else -1
        board = _without_wins(grid, cols, k, rng.choice([X, O]), rule, rng)
        if board is not None:
            return board


def _without_wins(grid, cols, k, turn, rule, rng):
    """Change the colour of stones until neither side has won or can win at once, or give up.

    Now and then the mover is left with a four to block.
    """
    may_face_four = rng.random() < 0.15
    for _ in range(40):
        array = [grid[start : start + cols] for start in range(0, len(grid), cols)]
        runs = []
        for mover in turn, turn.opponent:
            try:
                board = Board.from_array(array, k, mover, rule=rule)
            except InvalidBoardError:  # The mover has a winning run, which the other turn shows.
                continue
            if board.winning_moves() and (mover is turn or not may_face_four):
                board.push(board.winning_moves()[0])
            runs += [cell for cell in board.winning_line if grid[cell]]
        if not runs:
            try:
                board = Board.from_array(array, k, turn, rule=rule)
            except InvalidBoardError:  # Both sides have one.
                return None
            return None if board.is_over else board
        cell = rng.choice(runs)
        grid[cell] = -grid[cell]
    return None


def melee(rule, rng, side=15, span=7, stones=16):
    """Stones in a patch of an open board, most of them X's, with no win at once."""
    while True:
        top, left = rng.randint(0, side - span), rng.randint(0, side - span)
        grid, share = [0] * (side * side), rng.choice([0.5, 0.65, 0.8])
        for spot in rng.sample(range(span * span), stones):
            grid[(top + spot // span) * side + left + spot % span] = (rng.random() < share) * 2 - 1
        board = _without_wins(grid, side, 5, rng.choice([X, O]), rule, rng)
        if board is not None:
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
