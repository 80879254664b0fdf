"""The parts of standard-1: what each asks of a position, and how it finds one in a game."""

from __future__ import annotations

import functools
import random
from collections.abc import Callable
from typing import NamedTuple

import varied_play
from confirmation import PlayedOut, certify, confirm_scores
from varied_play import engine, hoarder, line_counter, monte_carlo, wanderer

from tictactoe import Board, Engine, LimitReached, O, X, analysis, solve
from tictactoe._checks import RULES
from tictactoe.suites import Case
from tictactoe.suites._case import solve_case
from tictactoe.suites._difficulty import reference_search

DANGEROUS_FOURS = 3


class Kind(NamedTuple):
    """A part has equally many cases of each kind, so that no kind's look gives its value away."""

    value: int
    turn: int | None = None  # None for either side.
    is_sharp: bool = False  # Whether the loser must have a dangerous attack.

    def fits(self, board, value):
        return (
            self.value == value
            and self.turn in (None, board.turn)
            and (not self.is_sharp or loser_has_attack(board, value))
        )


class Source(NamedTuple):
    """Where a part's cases come from. No two sources of a part have the same start."""

    starts: list[Board]
    kinds: list[Kind]
    quota: int  # Cases for each start and kind.
    players: list[Callable]
    # From a game's positions and the wanted kinds, to a confirmed case or None.
    find: Callable


def loser_has_attack(board, value):
    """The loser would win by fours if it were to move; or is to move, and has several in a row."""
    if value == 1:
        return analysis.vcf(board._passed()) is not None
    return has_fours(board, DANGEROUS_FOURS)


def has_fours(board, count):
    """Whether the side to move can make so many fours in a row."""
    if count == 0:
        return True
    for move in board._forcing_candidates():
        after = board._after(move)
        blocks = [cell for cell in after.winning_moves(board.turn) if after.is_legal(cell)]
        if blocks and not after.winning_moves() and has_fours(after._after(blocks[0]), count - 1):
            return True
    return False


def is_quiet(board):
    return not board.winning_moves() and not board.winning_moves(board.turn.opponent)


def is_wanted(board, value, kinds):
    return any(kind.fits(board, value) for kind in kinds)


def solved(board, nodes):
    try:
        return solve(board, nodes=nodes)
    except LimitReached:
        return None


def confirmed(board, value, certificate_nodes=1_000_000):
    """Return the case, or `None` if confirming it would take too long."""
    if board.rule != "freestyle":
        is_confirmed = PlayedOut(by_fours=False, budget=1500).confirms(board, value)
        return Case(board, value) if is_confirmed else None
    try:
        certify(board, value, certificate_nodes)
    except LimitReached:
        return None
    return Case(board, value)


def find_endgame(empties, reference_nodes, min_plies, game, kinds, rng):
    """A case with every move's score. Unless it is lost, some move throws its value away."""
    boards = [board for board in game if board._empties() in empties and not board.winning_moves()]
    for board in rng.sample(boards, len(boards)):
        value, nodes = reference_search(board, reference_nodes[-1])
        if nodes not in reference_nodes or not is_wanted(board, value, kinds):
            continue
        case = solve_case(board, None)
        if case.plies >= min_plies and (value == -1 or len(case.best_moves) < len(case.moves)):
            try:
                confirm_scores(board, case.moves)
            except LimitReached:
                continue
            certify(board, case.value)
            return case
    return None


MIDDLE_STONES = {7: range(8, 22), 8: range(14, 34), 9: range(24, 50), 10: range(34, 66)}
MIDDLE_NODES = range(100, 30_000)
MIDDLE_REFERENCE_NODES = 100_000


def find_middle_game(game, kinds, rng):
    """The walk goes back from the end, while the positions grow harder. No fours win in a case."""
    found = []
    for board in reversed(game):
        if len(board.moves) not in MIDDLE_STONES[board.rows] or not is_quiet(board):
            continue
        # Only a draw takes long to find, so the others get less if none is wanted.
        wants_draw = any(kind.value == 0 for kind in kinds)
        if (solution := solved(board, MIDDLE_NODES[-1] if wants_draw else 5000)) is None:
            break
        if solution.nodes in MIDDLE_NODES and is_wanted(board, solution.value, kinds):
            found.append((board, solution.value))
    # Wins and losses are the rarer, and the earliest is the hardest.
    for board, value in sorted(found, key=lambda each: (each[1] == 0, len(each[0].moves))):
        is_deep = value == 0 or not PlayedOut(by_fours=True, budget=100).confirms(board, value)
        if is_deep and reference_search(board, MIDDLE_REFERENCE_NODES)[0] is None:
            return confirmed(board, value)
    return None


FOURS_NODES = 10_000
LEAST_FOURS = {1: 4, -1: 3}  # By value. A loss has the defences to go through as well.


def find_fours(game, kinds, rng):
    """The winner needs at least LEAST_FOURS fours in a row, and no other threat."""
    for board in rng.sample(game, len(game)):
        value = 1 if board.turn is game[-1].turn else -1
        if not is_quiet(board) or not analysis.vcf(board if value == 1 else board._passed()):
            continue
        proof = PlayedOut(by_fours=True, budget=60)
        if (
            is_wanted(board, value, kinds)
            and proof.confirms(board, value)
            and proof.most_fours >= LEAST_FOURS[value]
            and solved(board, FOURS_NODES)
        ):
            return confirmed(board, value)
    return None


THREATS_NODES = range(5000, 50_000)


def find_threats(game, kinds, rng):
    """Fours alone do not win."""
    for board in reversed(game):
        value = 1 if board.turn is game[-1].turn else -1  # If the winner never let it slip.
        if not is_quiet(board) or not is_wanted(board, value, kinds):
            continue
        if (solution := solved(board, THREATS_NODES[-1])) is None:
            return None
        if (
            solution.nodes in THREATS_NODES
            and solution.value == value
            and not PlayedOut(by_fours=True, budget=2000).confirms(board, value)
        ):
            return confirmed(board, value)
    return None


FRONTIER_NODES = range(900_000, 3_000_000)
FRONTIER_CERTIFICATE_NODES = 8_000_000
# By value, the engine's scores at which a proof is likely to take FRONTIER_NODES.
FRONTIER_SCORES = {1: range(630, 830), -1: range(-760, -540)}
SCORE_NODES = 30_000


def find_hard_opening(game, kinds, rng):
    boards = [board for board in game[4:20] if is_quiet(board)]
    for board in rng.sample(boards, min(len(boards), 3)):
        values = {kind.value for kind in kinds if kind.turn == board.turn}
        score = values and Engine(seed=1, book=False).search(board, nodes=SCORE_NODES).score
        if any(score in FRONTIER_SCORES[value] for value in values):
            solution = solved(board, FRONTIER_NODES[-1])
            if solution and solution.nodes in FRONTIER_NODES and solution.value in values:
                return confirmed(board, solution.value, FRONTIER_CERTIFICATE_NODES)
            break
    return None


def take_start(game, kinds, rng):
    """For a landmark, whose value is published. It is certified however long that takes."""
    certify(game[0], kinds[0].value, memory_mb=2048)
    return Case(game[0], kinds[0].value)


VALUES = (1, 0, -1)
ANY_TURN = [Kind(value) for value in VALUES]
EACH_TURN = [Kind(value, turn) for value in VALUES for turn in (X, O)]
DECIDED = [kind for kind in EACH_TURN if kind.value != 0]
SHARP = [kind._replace(is_sharp=True) for kind in DECIDED]
EACH_RULE = [Board(15, rule=rule) for rule in RULES]
# Playouts say little on a large board, and random moves lose there at once.
SMALL_PLAYERS = [wanderer, line_counter, hoarder, monte_carlo, engine]
LARGE_PLAYERS = [line_counter, hoarder, engine]

SMALL_BOARDS = [Board(3), Board(3, 4), Board(4), Board(4, 5, 4), Board(4, 6, 4), Board(5, k=4)]
ENDGAME_BOARDS = [
    *(Board(*shape, k=4) for shape in [(4, 6), (4, 7), (5, 5), (5, 6), (4, 8), (6, 6)]),
    Board(7),
]
find_small = functools.partial(find_endgame, range(4, 10), range(8, 200), 3)
find_long_endgame = functools.partial(find_endgame, range(10, 26), range(200, 10_000), 5)

PARTS = {
    "small": [Source(SMALL_BOARDS, ANY_TURN, 13, SMALL_PLAYERS, find_small)],
    "endgames": [Source(ENDGAME_BOARDS, ANY_TURN, 14, SMALL_PLAYERS, find_long_endgame)],
    "middle": [
        Source([*map(Board, MIDDLE_STONES)], EACH_TURN, 12, SMALL_PLAYERS, find_middle_game)
    ],
    "fours": [Source(EACH_RULE, SHARP + DECIDED, 15, LARGE_PLAYERS, find_fours)],
    "threats": [Source(EACH_RULE, SHARP + DECIDED, 12, LARGE_PLAYERS, find_threats)],
    "frontier": [
        Source([Board(15)], DECIDED, 7, LARGE_PLAYERS, find_hard_opening),
        Source([Board(13)], [Kind(1)], 1, [wanderer], take_start),
        Source([Board.from_moves("h8", 15)], [Kind(-1)], 1, [wanderer], take_start),
        Source([Board(8), Board(7, 9)], [Kind(0)], 1, [wanderer], take_start),
    ],
}


def attempt(source, start, kinds, seed):
    """Play one game, and return a confirmed case of one of these kinds from it, or `None`."""
    rng = random.Random(seed)
    return source.find(varied_play.play(start, rng, source.players), kinds, rng)
