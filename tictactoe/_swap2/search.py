"""The engine's decisions in Swap2: it offers a balanced position, and takes the better side."""

from __future__ import annotations

import contextlib
import itertools
import math
import random
import time as clock
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from .. import _checks as checks
from .._checks import MAX_LEVEL, StopEvent
from .._game import Game
from .._search.random_moves import random_nearby_move
from .._search.value import is_solvable
from ..engine import Engine
from ..errors import LimitReached
from ..player import Player, X
from ..results import SearchResult
from ..solver import Solver
from . import rules

DEFAULT_NODES = 50_000  # For a decision with no limit, and the most for one below level 10.
MEMORY_MB = 16

# An offer is found by successive halving. Many random positions get a shallow search, and each
# later round searches the most even of them more deeply. Then the solver takes a second look.
MAX_CANDIDATES = 200
FIRST_ROUND_NODES = 100
FIRST_ROUND_SHARE = 0.3  # Of the limits.
THINNING = 3  # Each round keeps 1 / THINNING of the candidates.
EVEN_SCORE = 10  # Scores within this count as equal, so that a long search still varies by seed.
SOLVER_SHARES = {True: 0.8, False: 0.1}  # For its second look, by whether the board is solvable.
TIME_SHARE = 0.95  # The rest is for the work between the searches.

# In an opening the network sees only part of what X's forbidden moves will cost.
# This is fitted to the games of tests/long/swap2_balance.py.
RENJU_HANDICAP = 80


def fair_score(board: Game, result: SearchResult) -> int:
    """The score of an opening for the side to move, with X's handicap counted."""
    if board._rules.game != "renju" or result.value is not None:
        return result.score
    return result.score + (-RENJU_HANDICAP if board.turn is X else RENJU_HANDICAP)


@dataclass
class Candidate:
    board: Game
    score: float

    def imbalance(self) -> float:
        return max(abs(self.score), EVEN_SCORE)


class Allowance:
    """What is left of one decision's limits, which many searches share."""

    def __init__(self, time: float | None, nodes: int | None, stop: StopEvent | None) -> None:
        self.deadline = math.inf if time is None else clock.perf_counter() + TIME_SHARE * time
        self.nodes = math.inf if nodes is None else nodes
        self.stop = stop

    @property
    def seconds(self) -> float:
        return self.deadline - clock.perf_counter()

    @property
    def is_spent(self) -> bool:
        return self.seconds <= 0 or self.nodes <= 0 or bool(self.stop and self.stop.is_set())

    @contextlib.contextmanager
    def keeping_back(self, share: float) -> Iterator[None]:
        seconds, nodes = (0 if math.isinf(x) else share * x for x in (self.seconds, self.nodes))
        self.deadline, self.nodes = self.deadline - seconds, self.nodes - nodes
        yield
        self.deadline, self.nodes = self.deadline + seconds, self.nodes + nodes

    def score(self, engine: Engine, board: Game, share: float, max_nodes: float = math.inf) -> int:
        """Search with this share of what is left."""
        result = engine.search(board, **self._limits(share, max_nodes))
        self.nodes -= max(result.nodes, 1)
        return fair_score(board, result)

    def solve(self, solver: Solver, board: Game) -> tuple[int | None, int]:
        """Return the value if all that is left proves it, and the nodes that were spent."""
        try:
            solution = solver.solve(board, **self._limits(1))
            value: int | None = solution.value
            nodes = solution.nodes
        except LimitReached as limit:
            value, nodes = None, limit.nodes
        self.nodes -= max(nodes, 1)
        return value, nodes

    def _limits(self, share: float, max_nodes: float = math.inf) -> dict[str, Any]:
        seconds, nodes = max(share * self.seconds, 1e-6), min(share * self.nodes, max_nodes)
        return {
            "time": None if math.isinf(seconds) else seconds,
            "nodes": None if math.isinf(nodes) else max(int(nodes), 1),
            "stop": self.stop,
        }


class Swap2Search:
    """Makes Swap2's decisions, each within the limits. With no `time`, they follow from `seed`.

    A weak level judges at full strength but briefly, since its own scores are mostly noise.
    """

    def __init__(
        self,
        *,
        time: float | None = None,
        nodes: int | None = None,
        level: int = MAX_LEVEL,
        seed: int | None = None,
        memory_mb: int = MEMORY_MB,
        stop: StopEvent | None = None,
    ) -> None:
        if level < MAX_LEVEL or (time is None and nodes is None):
            nodes = min(nodes or DEFAULT_NODES, DEFAULT_NODES)
        self.limits = time, nodes, stop
        self.memory_mb = min(memory_mb, MEMORY_MB)
        self.rng = random.Random(checks.seed(seed))

    def decide(self, board: Game) -> rules.Decision:
        """Offer three stones, or take a side. Adding two stones would give away the choice."""
        return self.better_side(board) if rules.may_choose(board) else self.even_stones(board)

    def better_side(self, board: Game) -> Player:
        score = Allowance(*self.limits).score(self._new_engine(), board, share=1)
        return board.turn if score >= 0 else board.turn.opponent

    def even_stones(self, board: Game) -> list[int]:
        """The stones that are still to be placed, such that the other player gains least."""
        allowance, engine = Allowance(*self.limits), self._new_engine()
        is_small = is_solvable(board)
        with allowance.keeping_back(SOLVER_SHARES[is_small]):
            candidates = self._first_round(board, engine, allowance)
            if not is_small:
                candidates = self._halved(candidates, engine, allowance)
        offer = self._first_to_survive(board, candidates, allowance)
        return list(offer.moves[len(board.moves) :])

    def _halved(
        self, candidates: list[Candidate], engine: Engine, allowance: Allowance
    ) -> list[Candidate]:
        """Return the last few."""
        while len(candidates) > THINNING and not allowance.is_spent:
            candidates = sorted(candidates, key=Candidate.imbalance)[
                : math.ceil(len(candidates) / THINNING)
            ]
            rounds_left = math.ceil(math.log(len(candidates), THINNING) - 1e-9)
            for done, candidate in enumerate(candidates):
                if allowance.is_spent:
                    break
                share = 1 / (rounds_left * len(candidates) - done)
                # Scores swing from one depth to the next, so the earlier ones keep some weight.
                score = allowance.score(engine, candidate.board, share)
                candidate.score = (candidate.score + 2 * score) / 3
        return candidates

    def _first_to_survive(
        self, board: Game, candidates: list[Candidate], allowance: Allowance
    ) -> Game:
        """The most even offer in which the solver finds no win, or else the one it took longest on.

        When the candidates run out, it goes on with random offers.
        """
        ranked = [each.board for each in sorted(candidates, key=Candidate.imbalance)]
        further = (self._random_offer(board) for _ in range(MAX_CANDIDATES))
        solver, hardest, most_nodes = Solver(memory_mb=self.memory_mb), ranked[0], 0
        for offer in itertools.chain(ranked, further):
            if allowance.is_spent or offer.is_over:
                break
            value, nodes = allowance.solve(solver, offer)
            if not value:
                return offer
            if nodes > most_nodes:
                hardest, most_nodes = offer, nodes
        return hardest

    def _first_round(self, board: Game, engine: Engine, allowance: Allowance) -> list[Candidate]:
        """Score random offers: at least one, and no two that are mirror images."""
        candidates: dict[int, Candidate] = {}
        with allowance.keeping_back(1 - FIRST_ROUND_SHARE):
            for _ in range(MAX_CANDIDATES):
                offer = self._random_offer(board)
                if (key := offer.key(symmetric=True)) not in candidates:
                    score = allowance.score(engine, offer, 1, FIRST_ROUND_NODES)
                    candidates[key] = Candidate(offer, score)
                if allowance.is_spent:
                    break
        return list(candidates.values())

    def _random_offer(self, board: Game) -> Game:
        """Add random stones. The first may lie anywhere, since an edge lessens X's advantage."""
        offer = board.copy()
        for _ in range(rules.stones_to_place(board)):
            move = random_nearby_move(offer, self.rng)
            if not offer.moves or offer._after(move).is_over:
                moves = offer.legal_moves()
                move = self.rng.choice([m for m in moves if not offer._after(m).is_over] or moves)
            offer.push(move)
        return offer

    def _new_engine(self) -> Engine:
        return Engine(memory_mb=self.memory_mb, seed=self.rng.getrandbits(64), book=False)
