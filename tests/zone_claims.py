"""Checks the claims of the search for X's defence under renju. `defence.pyx` says what they mean.

A position's value hardly shows a fault there, since X mostly has other moves that hold. So here X
gets only what a claim asks for, and O all the rest.
"""

import itertools
from collections import Counter, defaultdict
from functools import cache

import numpy as np
from far_replies import run
from reference import model_of, windows
from sampling import crowded, melee

from tictactoe import Board, InvalidBoardError
from tictactoe._kernel.base.outcome import Outcome
from tictactoe._kernel.base.table import TableMemory
from tictactoe._kernel.fullwidth.defence import DefenceSearch

SLICES, SLICE_NODES = 6, 50
PAIR_STATES = 27  # How many of the ways to share out a pairing's cells are tried.


def sample(rng):
    """A position in which O has windows left, and X has shapes that may come to forbid a move."""
    kind = rng.random()
    if kind < 0.35:
        shape = rng.choice([(7, 7, 5), (8, 8, 5), (9, 9, 5), (15, 15, 5)])
        return crowded("renju", rng.randint(9, 30), rng, shape)
    side = 7 if kind > 0.8 else rng.randint(6, 12)
    board = melee("renju", rng, side, span=side, stones=side * side * rng.randint(25, 45) // 100)
    if kind > 0.8:  # Make it its own mirror image, if that leaves the game open.
        grid = board.to_numpy()
        grid[:, 4:] = grid[:, 2::-1]
        if all(abs(grid.ravel()[list(window)].sum()) < 5 for window in windows(7, 7, 5)):
            return Board.from_array(grid, 5, board.turn, rule="renju")
    return board


def claims_of(board):
    """Those of a short search. It has several slices, so that proofs come back from the table."""
    search = DefenceSearch(board._snapshot(), TableMemory(1 << 20), SLICES * SLICE_NODES)
    for _ in range(SLICES):
        if run(search, SLICE_NODES) is not Outcome.PAUSED:
            break
    return search.claims()


def check_empty_board(rows, cols, rng):
    """Check the whole proof that O cannot win. Return how many claims it has."""
    board = Board(rows, cols, 5, rule="renju")
    search = DefenceSearch(board._snapshot(), TableMemory(1 << 26), 100_000)
    assert run(search) is Outcome.DISPROVEN
    claims = search.claims()
    crosses, _, walls, _ = claims[-1]
    assert crosses == {search.move} and not walls
    return check_claims(board, claims, rng).total()


def weakest_position(board, crosses, zone, walls):
    """Return its model, and the gaps that O's windows have in the zone.

    All other cells count towards O's windows, but do not help to make X's moves legal.
    """
    model = model_of(board)
    assert not any(model.grid[cell] for cell in crosses | zone | walls)
    assert not (crosses & zone or crosses & walls or zone & walls)
    for cell in crosses | walls:
        model.grid[cell] = 1 if cell in crosses else -1
    xs = {cell for cell, stone in enumerate(model.grid) if stone == 1}
    return model, {
        zone.intersection(w) for w in windows(board.rows, board.cols, 5) if xs.isdisjoint(w)
    }


def check_claims(board, claims, rng):
    """Each must have a safe pairing, or follow from earlier ones. Return how many of each kind."""
    cells = np.arange(board.rows * board.cols).reshape(board.rows, board.cols)
    images = [np.rot90(each, turns) for each in (cells, cells.T) for turns in range(4)]
    stones = board.to_numpy()
    images = [each.ravel() for each in images if np.array_equal(stones.ravel()[each], stones)]
    known, kinds = defaultdict(list), Counter()
    for *claim, pairs in claims:
        if pairs:
            assert is_safe_pairing(board, *claim, pairs, rng), (board, claim, pairs)
        else:
            assert follows(board, *claim, known), (board, claim)
        kinds["pairing" if pairs else "choice", "walls" if claim[2] else "no walls"] += 1
        for image in images:
            crosses, zone, walls = (frozenset(image[list(each)].tolist()) for each in claim)
            known[crosses].append((zone, walls))
    return kinds


def is_safe_pairing(board, crosses, zone, walls, pairs, rng):
    """Whichever cells X has of some pairs, the board must allow every cell of the others."""
    model, o_windows = weakest_position(board, crosses, zone, walls)
    if sorted(cell for pair in pairs for cell in pair) != sorted(zone):
        return False
    if not all(any(pair <= window for pair in pairs) for window in o_windows):
        return False
    options = [(None, *pair) for pair in pairs]
    states = itertools.product(*options)
    if 3 ** len(pairs) > PAIR_STATES:
        states = ([rng.choice(each) for each in options] for _ in range(PAIR_STATES))
    for state in states:
        grid = np.array(model.grid)
        grid[[cell for cell in state if cell is not None]] = 1
        try:
            later = Board.from_array(grid.reshape(board.rows, -1), 5, "X", rule="renju")
        except InvalidBoardError:  # X has made five.
            continue
        forbidden = set(later.forbidden_moves())
        if any(cell is None and pair & forbidden for pair, cell in zip(pairs, state, strict=True)):
            return False
    return True


def follows(board, crosses, zone, walls, known):
    """After each move of O's in the zone, or a pass, X must win or reach a known claim."""
    model, o_windows = weakest_position(board, crosses, zone, walls)
    fives = {cell for cell in zone if model.completes(cell, 1)}

    def is_answer(reply, move):
        if not any(
            next_zone <= zone - move - {reply} and next_walls <= walls | move
            for next_zone, next_walls in known[crosses | {reply}]
        ):
            return False
        for cell in move:
            model.grid[cell] = -1
        is_legal = not model.foul(reply, depth=0)  # A stone of O's could make a false three real.
        for cell in move:
            model.grid[cell] = 0
        return is_legal

    replies = {cell for cell in zone if known[crosses | {cell}]}
    return not o_windows or all(
        all(window - move for window in o_windows)
        and (fives - move or any(is_answer(reply, move) for reply in replies - move))
        for move in [set(), *({cell} for cell in zone)]
    )


def holds_by_minimax(board, crosses, zone, walls):
    """Whether X holds by legal moves in the zone, against every line of O's, passes included."""
    model, o_windows = weakest_position(board, crosses, zone, walls)
    grid = model.grid

    def holds_after(cell, stone, holds_from, xs, os):
        grid[cell] = stone
        holds = holds_from(xs, os)
        grid[cell] = 0
        return holds

    @cache
    def o_moves(xs, os):
        if all(window & xs for window in o_windows):
            return True
        return x_moves(xs, os) and all(
            holds_after(cell, -1, x_moves, xs, os | {cell}) for cell in zone - xs - os
        )

    @cache
    def x_moves(xs, os):
        left = [window - os for window in o_windows if not window & xs]
        if not all(left):
            return False
        free = sorted(zone - xs - os, key=lambda c: -sum(4 ** -len(w) for w in left if c in w))
        return any(model.completes(cell, 1) for cell in free) or any(
            not model.foul(cell) and holds_after(cell, 1, o_moves, xs | {cell}, os) for cell in free
        )

    return o_moves(frozenset(), frozenset())
