"""Several moves of one position.

The engine's usual search and proof come first, and choose the leading move. With what is left, one
search scores the others, and the provers settle what they can.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterable
from typing import Any, NamedTuple

from .._game import Game
from .._kernel.alphabeta.search import DECISIVE_SCORE, DEEPEST, WIN_SCORE, AlphaBetaSearch
from .._kernel.base.limits import Limits
from .._kernel.base.outcome import Outcome
from .._kernel.base.table import TableMemory
from .._kernel.base.threads import SearchThreads
from .._kernel.enumerate.retrograde import is_tiny
from ..errors import LimitReached
from ..results import SearchResult, as_dict, sign
from . import engine_schedule
from .driver import Driver, random_for
from .networks import weights_for
from .proven_play import ProvenPlay
from .resources import keeping_back
from .tiny_games import perfect_line, ranked_moves

MAX_COUNT = 1_000_000
BEST_SCORES = {None: WIN_SCORE, 1: WIN_SCORE, 0: 0, -1: -DECISIVE_SCORE}  # By a position's value.


class Wanted(NamedTuple):
    """A move that gets a score even if it is not among the best."""

    line: tuple[int, ...]  # It starts with the move.
    value: int | None = None  # If the caller has proven it, and the line keeps it.


class Findings(NamedTuple):
    """All that an analysis has found.

    `moves` has each move that got a score, the best first. `value` is that of the position, if it
    is proven. `plies` has, by move, the length of perfect play where that is proven.

    >>> Engine().examine(Board.from_string("XX./OO./...")).value
    1
    """

    moves: list[SearchResult]
    value: int | None
    plies: dict[int, int]

    def of(self, move: int) -> SearchResult:
        """Return the result of one of `moves`."""
        return next(each for each in self.moves if each.move == move)

    @property
    def proven_best(self) -> SearchResult | None:
        """The first move that is proven to keep the position's value."""
        keeping = (each for each in self.moves if each.value == self.value)
        return None if self.value is None else next(keeping, None)

    def to_dict(self) -> dict[str, Any]:
        """Return the fields and `proven_best` in plain JSON types."""
        return as_dict(self, "proven_best")

    def with_proof(self, value: int, line: tuple[int, ...]) -> Findings:
        """These and a proof from elsewhere: the position has `value`, and `line` keeps it."""
        if self.proven_best is not None:
            return self
        score = value * (WIN_SCORE - len(line))
        proven = self.moves[0]._replace(move=line[0], score=score, value=value, line=line)
        others = [
            each._replace(score=min(each.score, BEST_SCORES[value]))
            for each in self.moves
            if each.move != proven.move
        ]
        return Findings(sorted([proven, *others], key=lambda each: -each.score), value, self.plies)


def analyse(
    board: Game,
    count: int,
    threads: SearchThreads,
    scores: TableMemory,
    proofs: TableMemory,
    depth: int = DEEPEST,
    wanted: Wanted | None = None,
    seed: int = 0,
) -> Findings:
    """Score the `count` best moves of an unfinished game, and `wanted`, and prove what it can."""
    if is_tiny(board._rules):
        return _analyse_tiny(board, threads.limits)
    analysis = Analysis(board, count, threads, scores, proofs)
    if wanted is not None:
        analysis.include(wanted)
    return analysis.run(depth, seed)


class _Line(NamedTuple):
    score: int
    value: int | None
    moves: tuple[int, ...]


class Analysis:
    """Of an unfinished game. A win or a loss counts as proven only once its line is complete."""

    def __init__(
        self,
        board: Game,
        count: int,
        threads: SearchThreads,
        scores: TableMemory,
        proofs: TableMemory,
    ) -> None:
        self._board, self._count, self._threads = board, count, threads
        self._limits, self._scores, self._proofs = threads.limits, scores, proofs
        self._leader: SearchResult | None = None  # The result of the search for the best move.
        self._refuted: list[int] = []  # Moves that are proven to lose, but may have no line yet.
        game, weights = board._snapshot(), weights_for(board)
        self._searches = [
            AlphaBetaSearch(game, scores, weights, count=count) for _ in range(threads.count)
        ]
        self._opinions = self._searches[0].lines  # From the last depth that was finished.
        self._play = ProvenPlay(board, threads, scores, proofs)
        self._value: int | None = None
        self._proven: dict[int, _Line] = {}
        self._plies: dict[int, int] = {}
        self._pinned: set[int] = set()
        for move in board.winning_moves():
            self._settle(move, 1)

    def include(self, wanted: Wanted) -> None:
        self._pinned.add(wanted.line[0])
        for search in self._searches:
            search.pin(wanted.line[0])
        if wanted.value is not None:
            self._note(wanted.value, wanted.line)

    def run(self, depth: int, seed: int) -> Findings:
        """With no depth asked for, the provers get all that the search cannot use."""
        main, has_depth_limit = self._searches[0], depth < DEEPEST
        searched, proved = 0, 0  # The provers' slices are shares of `searched`, the search's nodes.
        with contextlib.suppress(LimitReached):
            if not self._board.winning_moves():
                self._find_leader(depth, seed)
            while not self._limits.reached and not self._is_finished():
                is_exhausted = main.depth == depth
                if not is_exhausted:
                    searched += self._deepen()
                elif has_depth_limit:
                    break
                else:
                    searched = 2 * searched + engine_schedule.HEAD_START
                before = self._limits.nodes
                self._prove_position(searched, proved)
                proved += self._limits.nodes - before
                self._prove_moves(searched, is_exhausted)
        self._play_out_draws()
        depth = max(main.depth, self._leader.depth if self._leader else 0)
        spent = self._limits.nodes, self._limits.seconds
        results = [
            SearchResult(each.moves[0], each.score, each.value, each.moves, depth, *spent)
            for each in self._lines()
        ]
        return Findings(results, self._value, self._plies)

    def _find_leader(self, depth: int, seed: int) -> None:
        board = self._board
        driver = Driver(board, self._threads, self._scores, random_for(board, seed))
        driver.varies = False
        with keeping_back(self._limits, engine_schedule.KEPT_FOR_OTHERS[self._play.is_solvable]):
            leader = driver.play(self._proofs, depth, hurry=False)
        self._leader, self._refuted = leader, driver.refuted
        for search in self._searches:
            search.pin(leader.move)
            for move in driver.refuted:
                if move not in self._proven:
                    search.fix(move, -DECISIVE_SCORE)
        if leader.value is not None:
            self._value = leader.value
            self._settle(leader.move, leader.value)

    def _is_finished(self) -> bool:
        return not self._unproven(self._listed()) and (
            not self._may_be_outdone() or self._searches[0].depth == DEEPEST
        )

    def _may_be_outdone(self) -> bool:
        """Whether a move that is not proven might be better than the last that is listed."""
        if len(self._proven) == len(self._board.legal_moves()):
            return False
        # Where all can be solved, several wins or losses are put in the order of their lengths.
        by_length = self._play.is_solvable and self._count > 1 and self._value != 0
        return by_length or self._lines()[: self._count][-1].value != self._value

    def _deepen(self) -> int:
        before = self._limits.nodes
        for search in self._searches:
            search.target = search.depth + 1
        outcome, leader = self._threads.run(self._searches, None)
        if outcome is not Outcome.PAUSED:
            self._opinions = leader.lines
            for search in self._searches:
                search.follow(leader)
        return self._limits.nodes - before

    def _lines(self) -> list[_Line]:
        """The best first. No opinion may be better than the position is proven to be."""
        ceiling, leader = BEST_SCORES[self._value], self._leader
        found = {moves[0]: (score, moves) for score, moves in self._opinions}
        if leader is not None and self._leads(leader):
            found.pop(leader.move, None)
            found = {leader.move: (leader.score, leader.line), **found}
            ceiling = min(ceiling, leader.score)
        opinions = [
            _Line(min(score, -DECISIVE_SCORE if move in self._refuted else ceiling), None, moves)
            for move, (score, moves) in found.items()
            if move not in self._proven
        ]
        # Among equals a block comes first, even if it is in vain, and a proven loss comes last.
        blocks = self._board.winning_moves(self._board.turn.opponent)
        return sorted(
            [line for _, line in sorted(self._proven.items())] + opinions,
            key=lambda each: (
                -each.score,
                each.moves[0] not in blocks,
                each.value == -1 and self._value is None,
            ),
        )

    def _leads(self, leader: SearchResult) -> bool:
        """Whether no other opinion may pass the leader's. On an open board, a deeper one may."""
        if leader.move in self._proven:
            return False
        is_deeper = leader.depth > self._searches[0].depth
        return is_deeper or self._play.is_solvable or leader.value is not None

    def _listed(self) -> list[int]:
        return [each.moves[0] for each in self._lines()[: self._count]] + sorted(self._pinned)

    def _unproven(self, moves: Iterable[int]) -> list[int]:
        return [move for move in dict.fromkeys(moves) if move not in self._proven]

    def _prove_position(self, searched: int, proved: int) -> None:
        score, is_solvable = self._lines()[0].score, self._play.is_solvable
        nodes = engine_schedule.verdict_nodes(score, is_solvable, searched, proved)
        if self._value is None and nodes:
            found = self._play.verdict(self._board, nodes, score)
            if found is not None and found.move is not None:
                self._value = found.value
                self._settle(found.move, found.value)

    def _prove_moves(self, searched: int, is_exhausted: bool) -> None:
        """First those that are listed; on an open board, only if they seem to win or lose.

        Where all can be solved, one that the search overlooks may be among the best.
        """
        scores = {each.moves[0]: each.score for each in self._lines()}
        listed, is_solvable = self._unproven(self._listed()), self._play.is_solvable
        if not is_exhausted and not is_solvable:
            listed = [move for move in listed if abs(scores.get(move, 0)) >= DECISIVE_SCORE]
        self._prove_each(listed, scores, searched)
        if is_solvable and self._may_be_outdone():
            others = [move for move in self._board.legal_moves() if move not in listed]
            self._prove_each(self._unproven(others), scores, searched)

    def _prove_each(self, moves: list[int], scores: dict[int, int], searched: int) -> None:
        for move in moves:
            if self._limits.reached:
                break
            if self._value == -1 or move in self._refuted:
                self._settle(move, -1)
                continue
            nodes = engine_schedule.move_proof_nodes(self._play.is_solvable, searched, len(moves))
            found = self._play.verdict(self._board._after(move), nodes, -scores.get(move, 0))
            if found is not None:
                self._settle(move, -found.value)

    def _settle(self, move: int, value: int) -> None:
        if move not in self._proven:
            child = self._board._after(move)
            rest, is_exact = self._play.line(child, -value) if value else ((), False)
            self._note(value, (move, *rest))
            if is_exact:
                self._plies[move] = 1 + len(rest)

    def _note(self, value: int, line: tuple[int, ...]) -> None:
        score = value * (WIN_SCORE - len(line))
        self._proven[line[0]] = _Line(score, value, line)
        for search in self._searches:
            search.fix(line[0], score)
        if value == 1 or len(self._proven) == len(self._board.legal_moves()):
            self._value = max(each.value or 0 for each in self._proven.values())

    def _play_out_draws(self) -> None:
        """Extend the variations of drawn moves. This is optional, so it runs last."""
        for each in self._lines()[: self._count]:
            if each.value == 0:
                move = each.moves[0]
                rest = self._play.drawn_line(self._board._after(move))
                self._proven[move] = each._replace(moves=(move, *rest))


def _analyse_tiny(board: Game, limits: Limits) -> Findings:
    """Every move is solved, which takes too little time for a limit to matter."""
    scores = ranked_moves(board)
    spent = min(len(scores), limits.nodes_left), limits.seconds
    results = [
        SearchResult(
            move,
            sign(score) * WIN_SCORE - score,
            sign(score),
            perfect_line(board, move),
            max(abs(score), 1),
            *spent,
        )
        for move, score in scores.items()
    ]
    return Findings(results, results[0].value, {m: abs(s) for m, s in scores.items() if s})
