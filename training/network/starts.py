"""The positions that self-play starts from.

An engine that is left to itself plays few kinds of game, and its network then misjudges all others.
Each function below makes one kind of start on an empty board.
"""

import itertools
import math
from typing import NamedTuple

from tictactoe import Board, Engine, X
from tictactoe.engine import _book

# The rules and the lengths of a row that networks are trained for.
FREESTYLE, EXACT, RENJU, SIX = VARIANTS = (
    ("freestyle", 5),
    ("exact", 5),
    ("renju", 5),
    ("freestyle", 6),
)
# A variant, the side of the board, and their share of the games.
BOARDS = {
    **{(FREESTYLE, side): 1.5 for side in range(9, 20)},
    **{(variant, side): 0.3 for variant in (EXACT, RENJU) for side in range(9, 20)},
    **{(variant, side): 0.15 for variant in (FREESTYLE, EXACT, RENJU) for side in (7, 8)},
    **{(SIX, side): 0.3 for side in range(10, 21)},
    (FREESTYLE, 11): 3,
    (FREESTYLE, 15): 25,
    (FREESTYLE, 20): 20,
    (EXACT, 15): 9,
    (EXACT, 20): 0.5,
    (RENJU, 15): 17,
    (RENJU, 20): 0.5,
}
OBLONG_SHARE = 0.02
PATCH_SPANS = (3, 4, 5, 6, 7, 9)
WEAK_LEVELS = range(1, 7)
WEAK_PLIES = 5, 30
# A start's score is within one of these. Most are close, since a decided game teaches little.
MARGINS = (100, 150, 150, 250, 400, 700)
LEAST_SCORE_FOR_SIX = 40
MAX_TRIES = 200


def empty_board(rng):
    (rule, k), rows = rng.choices(list(BOARDS), list(BOARDS.values()))[0]
    return Board(rows, rng.randint(7, 20) if rng.random() < OBLONG_SHARE else rows, k, rule=rule)


def scatter(board, span, stones, rng):
    """Up to so many stones in a square anywhere on the board, so that edges are learnt too."""
    span = min(span, board.rows, board.cols)
    top, left = rng.randrange(board.rows - span + 1), rng.randrange(board.cols - span + 1)
    for spot in rng.sample(range(span * span), min(stones, span * span)):
        cell = (top + spot // span) * board.cols + left + spot % span
        if board.is_legal(cell):
            board.push(cell)
            if board.is_over or board.winning_moves(board.turn.opponent):
                board.pop()


def patch(board, rng):
    """A few stones near each other, like a tournament's opening."""
    scatter(board, rng.choice(PATCH_SPANS), rng.randint(2, 8), rng)


def first_moves(board, rng):
    """Up to three stones. They mostly favour X, as they do in a game with no opening rule."""
    scatter(board, rng.choice(PATCH_SPANS), rng.randint(0, 3), rng)


def crowd(board, rng):
    """Random stones on a fifth to a half of a large square."""
    span = rng.randint(6, max(board.rows, board.cols))
    scatter(board, span, int(span * span * rng.uniform(0.2, 0.5)), rng)


def weak_play(board, rng):
    """A game between two of the weak levels, broken off."""
    players = [
        Engine(level=rng.choice(WEAK_LEVELS), seed=rng.getrandbits(64), memory_mb=1)
        for _ in range(2)
    ]
    for player in itertools.islice(itertools.cycle(players), rng.randint(*WEAK_PLIES)):
        if not board.is_over:
            board.push(player.move(board))


def book_line(board, rng):
    """A line of the proof that X wins, against a defender who errs now and then."""
    defender = Engine(level=rng.choice(WEAK_LEVELS[2:]), seed=rng.getrandbits(64), memory_mb=1)
    for _ in range(rng.randint(2, 12)):
        advice = _book.advice(board, rng)
        if board.turn is X and (advice is None or advice.move is None):
            return
        board.push(advice.move if board.turn is X else defender.move(board))


class Kind(NamedTuple):
    share: int  # Of the games.
    is_close: bool  # Whether its score must be within one of the margins.
    shortest: float = math.inf  # A try that is dear to make is also tried cut back to so few moves.


KINDS = {
    patch: Kind(62, is_close=True),
    first_moves: Kind(13, is_close=False),
    crowd: Kind(9, is_close=True),
    weak_play: Kind(12, is_close=True, shortest=WEAK_PLIES[0]),
    book_line: Kind(4, is_close=False),
}


def tries(kind, empty, rng):
    """Yield boards of one kind without end."""
    while True:
        board = empty.copy()
        kind(board, rng)
        yield board
        while len(board.moves) > KINDS[kind].shortest:
            board.pop()
            yield board


def start(score_of, rng):
    """An unfinished game. `score_of` judges a board quickly, for the side to move."""
    empty, margin = empty_board(rng), rng.choice(MARGINS)
    kind = rng.choices(list(KINDS), [each.share for each in KINDS.values()])[0]
    if empty.k > 5:
        kind = rng.choice((crowd, weak_play))
    for board in itertools.islice(tries(kind, empty, rng), MAX_TRIES):
        if board.is_over:
            continue
        score = abs(score_of(board))
        if board.k > 5:  # A close game of six in a row is a dull draw.
            if LEAST_SCORE_FOR_SIX <= score <= max(MARGINS):
                return board
        elif not KINDS[kind].is_close or score <= margin:
            return board
    return empty
