"""Turns self-play games into examples: what the network sees, and what it should say."""

from typing import NamedTuple

import numpy as np
from games import NOT_SEARCHED, RULES
from tictactoe._probe import CANDIDATE, CELL_FIELDS, describe

from tictactoe import Board
from tictactoe._kernel.alphabeta.search import DECISIVE_SCORE
from tictactoe.results import SCORE_UNIT

ROLES = ("freestyle", "exact", "renju-x", "renju-o")  # Each has a network.
SMOOTHING = 0.7  # How much of a position's target is that of the next position: λ, in TD(λ).
NO_BEST = -1

CELL = np.dtype(CELL_FIELDS)
POSITION = np.dtype(
    [
        ("first", "i8"),  # Where its cells start,
        ("count", "i4"),  # and how many they are.
        ("best", "i4"),  # The best move's place among its candidates, or NO_BEST.
        ("chance", "f4"),  # The mover's chance to win.
        ("role", "i2"),
        ("candidates", "i2"),  # How many of its cells are candidate moves.
    ]
)


class Examples(NamedTuple):
    positions: np.ndarray
    cells: np.ndarray


def chances(plies):
    """For each ply, the search's opinion blended with those that follow in its game."""
    opinions = 1 / (1 + np.exp(-plies["score"].clip(-3000, 3000) / SCORE_UNIT))
    blended, ahead = [], None
    for ply, now in zip(plies[::-1].tolist(), opinions[::-1].tolist(), strict=True):
        *_, number, played, best, score = ply
        if best != NOT_SEARCHED:
            # What follows a slip says nothing of this position, and a win needs no second opinion.
            is_final = ahead is None or played != best or abs(score) >= DECISIVE_SCORE
            ahead = now if is_final else now + SMOOTHING * (ahead - now)
        blended.append(ahead or 0.0)
        ahead = None if ahead is None or number == 0 else 1 - ahead
    return np.array(blended[::-1])


def descriptions(plies):
    for rule, side, number, played, best, _ in plies.tolist():
        if number == 0:
            board = Board(side, rule=RULES[rule])
        if best != NOT_SEARCHED:
            yield describe(board._snapshot())
        board.push(played)


def examples_of(plies):
    """One example for each position that was searched."""
    described, is_searched = list(descriptions(plies)), plies["best"] != NOT_SEARCHED
    cells, searched = np.frombuffer(b"".join(described), CELL), plies[is_searched]
    positions = np.zeros(len(described), POSITION)
    positions["count"] = [len(each) // CELL.itemsize for each in described]
    positions["first"] = positions["count"].cumsum() - positions["count"]
    owners = np.repeat(np.arange(len(positions)), positions["count"])
    is_candidate = cells["flags"] & CANDIDATE != 0
    positions["candidates"] = np.bincount(owners[is_candidate], minlength=len(positions))
    positions["best"] = best_places(cells[is_candidate], owners[is_candidate], searched)
    positions["chance"] = chances(plies)[is_searched]
    is_renju_o = (searched["rule"] == RULES.index("renju")) & (searched["number"] % 2 == 1)
    positions["role"] = np.where(is_renju_o, ROLES.index("renju-o"), searched["rule"])
    return Examples(positions, cells)


def best_places(moves, owners, plies):
    """In a lost position the search's move is only the last to fail, so none is called best."""
    numbers = moves["row"].astype(int) * plies["side"][owners] + moves["col"]
    bests = np.flatnonzero(numbers == plies["best"][owners])
    places = np.full(len(plies), NO_BEST)
    places[owners[bests]] = bests - np.searchsorted(owners, owners[bests])
    return np.where(plies["score"] > -DECISIVE_SCORE, places, NO_BEST)


def joined(parts):
    """Cells take gigabytes, so with a generator of `parts` they are held only once."""
    all_positions, all_cells = bytearray(), bytearray()
    for part in parts:
        all_positions += part.positions.tobytes()
        all_cells += part.cells.tobytes()
    positions = np.frombuffer(all_positions, POSITION)
    positions["first"] = positions["count"].cumsum() - positions["count"]
    return Examples(positions, np.frombuffer(all_cells, CELL))
