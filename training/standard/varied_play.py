"""Games between players of several kinds and strengths, of which our engine is only one."""

import functools

import numpy as np

from tictactoe import Engine, mcts


@functools.cache
def windows(rows, cols, k):
    """The cells of each `k` in a row, as an array (windows, k)."""
    return np.array(
        [
            [(row + step * down) * cols + col + step * across for step in range(k)]
            for row in range(rows)
            for col in range(cols)
            for down, across in [(0, 1), (1, 0), (1, 1), (1, -1)]
            if row + (k - 1) * down < rows and 0 <= col + (k - 1) * across < cols
        ]
    )


def wanderer(rng):
    """Plays at random, within two cells of a stone. Its first stone is near the centre."""

    def choose(board):
        centre = board.cell((board.rows // 2, board.cols // 2))
        row, col = board.coords(rng.choice(board.moves) if board.moves else centre)
        near = [
            (row + down) * board.cols + col + across
            for down in range(-2, 3)
            for across in range(-2, 3)
            if 0 <= row + down < board.rows and 0 <= col + across < board.cols
        ]
        return rng.choice([cell for cell in near if board.is_legal(cell)] or board.legal_moves())

    return choose


def line_counter(rng, saves_fours=False):
    """Looks nothing ahead. A window that one side can still fill weighs growth ** stones."""
    growth, caution, noise = rng.uniform(2, 6), rng.uniform(0.5, 2), rng.uniform(0.05, 0.5)
    numbers = np.random.default_rng(rng.getrandbits(64))

    def choose(board):
        cells = windows(board.rows, board.cols, board.k)
        stones = board.to_numpy().ravel()[cells] * int(board.turn)
        own, other = (stones > 0).sum(axis=1), (stones < 0).sum(axis=1)
        is_own = (other == 0) & ~(saves_fours & (own == board.k - 2))
        weights = is_own * growth**own + (own == 0) * caution * growth**other
        scores = np.bincount(cells.ravel(), weights.repeat(board.k), board.rows * board.cols) + 1
        scores *= numbers.lognormal(0, noise, len(scores))
        return int(np.argmax(scores * board.legal_mask().ravel()))

    return choose


def hoarder(rng):
    """Builds threats and does not cash them, so that it often has an attack in hand."""
    return line_counter(rng, saves_fours=True)


def monte_carlo(rng):
    """Tree search with random playouts."""
    simulations = rng.choice([100, 300, 1000])
    return lambda board: int(
        mcts.search(board, simulations=simulations, seed=rng.getrandbits(32)).moves[0]
    )


def engine(rng, levels=range(3, 9)):
    return Engine(level=rng.choice(levels), seed=rng.getrandbits(32), memory_mb=4).move


def play(start, rng, players):
    """Return each position of a game between two of the `players`, after a random opening.

    Every player takes a win and blocks a loss.
    """
    board, positions = start.copy(), []
    opener, opening = wanderer(rng), rng.randint(2, rng.choice([6, 2 * start.rows]))
    sides = [make(rng) for make in rng.choices(players, k=2)]
    while not board.is_over:
        positions.append(board.copy())
        urgent = board.winning_moves() or board.winning_moves(board.turn.opponent)
        urgent = [move for move in urgent if board.is_legal(move)]
        player = opener if len(board.moves) < opening else sides[len(board.moves) % 2]
        board.push(rng.choice(urgent) if urgent else player(board))
    return positions
