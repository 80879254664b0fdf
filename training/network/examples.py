"""Turns self-play games into examples: what the network sees, and what it should say."""

from typing import NamedTuple

import numpy as np
from games import NOT_SEARCHED
from starts import VARIANTS
from tictactoe._probe import describe

from tictactoe import Board
from tictactoe._kernel.alphabeta.search import DECISIVE_SCORE
from tictactoe._search.networks import ROLES, roles_for
from tictactoe.results import SCORE_UNIT

SMOOTHING = 0.93  # How much of a position's target is that of the next position: λ, in TD(λ).
SPREAD = 3  # A pass shares each game's positions among so many parts.

# gradient.c has the same fields.
EXAMPLE = np.dtype(
    [
        ("start", "i8"),  # Where its description starts.
        ("score", "f4"),  # The mover's expected score.
        ("opinion", "f4"),  # The same, by this position's search alone.
        ("is_drawn", "u1"),  # Whether its game was.
        ("has_best", "u1"),
        ("role", "i2"),  # An index of ROLES.
    ],
    align=True,
)


class Examples(NamedTuple):
    positions: np.ndarray
    descriptions: np.ndarray  # Bytes, in the form of `describe`.


class Games:
    """Plies of `games.PLY`, and an example for each. Those that were not searched are not used."""

    def __init__(self, plies):
        self.plies, self.is_searched = plies, plies["best"] != NOT_SEARCHED
        self.starts = np.flatnonzero(plies["number"] == 0)
        self.ends = np.append(self.starts[1:], len(plies))
        self.examples = np.zeros(len(plies), EXAMPLE)
        # The last search says how a game ended. One that saw a win earlier may have been wrong.
        last = np.maximum.reduceat(np.arange(len(plies)) * self.is_searched, self.starts)
        is_drawn = np.abs(plies["score"][last]) < DECISIVE_SCORE
        self.examples["is_drawn"] = np.repeat(is_drawn, self.ends - self.starts)
        self.examples["opinion"] = 1 / (1 + np.exp(-plies["score"].clip(-3000, 3000) / SCORE_UNIT))
        self.examples["score"] = self._targets()
        # In a lost position the search's move is only the last to fail, so none is called best.
        self.examples["has_best"] = plies["score"] > -DECISIVE_SCORE
        roles = [[ROLES.index(role) for role in roles_for(*variant)] for variant in VARIANTS]
        self.examples["role"] = np.array(roles)[plies["variant"], plies["number"] % 2]

    def _targets(self):
        """For each ply, the search's opinion blended with those that follow in its game."""
        plies, opinions = self.plies, self.examples["opinion"]
        # What follows a slip says nothing of this position, and a win needs no second opinion.
        is_final = (plies["played"] != plies["best"]) | (np.abs(plies["score"]) >= DECISIVE_SCORE)
        later_share = np.where(self.is_searched, SMOOTHING * ~is_final, 1)
        ahead = np.full(len(self.starts), 0.5)  # That counts only if the game is drawn.
        targets = np.zeros(len(plies), "f4")
        for back in range(1, (self.ends - self.starts).max() + 1):  # All games at once.
            games = np.flatnonzero(self.ends - back >= self.starts)
            at = self.ends[games] - back
            targets[at] = opinions[at] + later_share[at] * (ahead[games] - opinions[at])
            ahead[games] = 1 - targets[at]
        return targets

    def described(self, games, is_wanted):
        """The examples of some games' plies. `is_wanted` is by ply, or one for all."""
        played = np.ascontiguousarray(self.plies["played"])
        bests = np.where(is_wanted, self.plies["best"], np.int16(NOT_SEARCHED))
        descriptions, sizes, chosen = bytearray(), [], []
        for start, end in zip(self.starts[games].tolist(), self.ends[games].tolist(), strict=True):
            variant, rows, cols, *_ = self.plies[start].tolist()
            rule, k = VARIANTS[variant]
            empty = Board(rows, cols, k, rule=rule)
            found = describe(empty._snapshot(), played[start:end], bests[start:end])
            descriptions += b"".join(found)
            sizes += map(len, found)
            chosen.append(start + np.flatnonzero(bests[start:end] != NOT_SEARCHED))
        positions = self.examples[np.concatenate(chosen)]
        positions["start"] = np.cumsum(sizes) - sizes
        return Examples(positions, np.frombuffer(descriptions, np.uint8))

    def all_examples(self):
        return self.described(np.arange(len(self.starts)), True)

    def shuffled(self, size, rng):
        """Yield one pass over the examples, about `size` at a time, since each takes 3 KB.

        Positions of one game are much alike, so a game is spread over several of those parts.
        """
        turns = rng.integers(SPREAD, size=len(self.plies), dtype=np.uint8)
        parts = max(1, round(self.is_searched.sum() / SPREAD / size))
        for turn in range(SPREAD):
            for games in np.array_split(rng.permutation(len(self.starts)), parts):
                yield self.described(games, turns == turn)
