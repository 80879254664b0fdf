"""Several moves of one position: one search scores them, and the provers settle what they can."""

from __future__ import annotations

import contextlib
from typing import NamedTuple

from .._game import Game
from .._kernel.alphabeta.search import DECISIVE_SCORE, DEEPEST, WIN_SCORE, AlphaBetaSearch
from .._kernel.base.limits import Limits
from .._kernel.base.outcome import Outcome
from .._kernel.base.table import TableMemory
from .._kernel.enumerate.terni_solver import score_moves
from ..errors import LimitReached
from ..results import SearchResult, merit, sign
from . import engine_schedule
from .networks import weights_for
from .proven_play import ProvenPlay
from .threads import SearchThreads

MAX_COUNT = 1_000_000
LONGEST_DRAWN_LINE = 16  # In plies, for terni lapilli, where drawn play never ends.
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
) -> Findings:
    """Score the `count` best moves of an unfinished game, and `wanted`, and prove what it can."""
    if board._rules.slides:
        return _analyse_terni(board, threads.limits)
    analysis = Analysis(board, count, threads, scores, proofs)
    if wanted is not None:
        analysis.include(wanted)
    return analysis.run(depth)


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
        self._limits = threads.limits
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

    def run(self, depth: int) -> Findings:
        """With no depth asked for, the provers get all that the search cannot use."""
        main, has_depth_limit = self._searches[0], depth < DEEPEST
        searched, proved = 0, 0  # The provers' slices are shares of `searched`, the search's nodes.
        with contextlib.suppress(LimitReached):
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
        spent = self._limits.nodes, self._limits.seconds
        results = [
            SearchResult(each.moves[0], each.score, each.value, each.moves, main.depth, *spent)
            for each in self._lines()
        ]
        return Findings(results, self._value, self._plies)

    def _is_finished(self) -> bool:
        """Whether the best moves are all proven. If one does not win, another may be better."""
        if self._open_moves():
            return False
        last_listed = self._lines()[: self._count][-1]
        return (
            last_listed.value == self._value  # Then no other move can have a higher value.
            or len(self._proven) == len(self._board.legal_moves())
            or self._searches[0].depth == DEEPEST
        )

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
        ceiling = BEST_SCORES[self._value]
        opinions = [
            _Line(min(score, ceiling), None, moves)
            for score, moves in self._opinions
            if moves[0] not in self._proven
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

    def _open_moves(self) -> dict[int, int]:
        """The moves that are wanted but not proven, with their scores.

        Where all can be solved, one that the search overlooks may be among the best.
        """
        lines = self._lines()
        scores = {each.moves[0]: each.score for each in lines}
        wanted = [each.moves[0] for each in lines[: self._count]] + sorted(self._pinned)
        if self._play.is_solvable:
            wanted += self._board.legal_moves()
        return {move: scores.get(move, 0) for move in wanted if move not in self._proven}

    def _prove_position(self, searched: int, proved: int) -> None:
        score, is_solvable = self._lines()[0].score, self._play.is_solvable
        nodes = engine_schedule.proof_nodes(score, is_solvable, searched, proved)
        if self._value is None and nodes:
            found = self._play.verdict(self._board, nodes, score)
            if found is not None and found.move is not None:
                self._settle(found.move, found.value)
                self._value = found.value

    def _prove_moves(self, searched: int, is_exhausted: bool) -> None:
        """On an open board, only those that the search believes to win or lose."""
        takes_all = is_exhausted or self._play.is_solvable
        hopeful = {
            move: score
            for move, score in self._open_moves().items()
            if takes_all or abs(score) >= DECISIVE_SCORE
        }
        for move, score in hopeful.items():
            if self._limits.reached:
                break
            if self._value == -1:
                self._settle(move, -1)
                continue
            nodes = engine_schedule.move_proof_nodes(self._play.is_solvable, searched, len(hopeful))
            if (found := self._play.verdict(self._board._after(move), nodes, -score)) is not None:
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


def _analyse_terni(board: Game, limits: Limits) -> Findings:
    """Every move is solved, which takes too little time for a limit to matter."""
    positions, scores = score_moves(board._snapshot())
    lines = {move: (move, *_perfect_line(board._after(move))) for move in scores}
    spent = min(positions, limits.nodes_left), limits.seconds
    results = [
        SearchResult(
            move,
            sign(score) * WIN_SCORE - score,
            sign(score),
            lines[move],
            max(abs(score), 1),
            *spent,
        )
        for move, score in sorted(scores.items(), key=lambda item: -merit(item[1]))
    ]
    return Findings(results, results[0].value, {m: abs(s) for m, s in scores.items() if s})


def _perfect_line(board: Game) -> list[int]:
    line: list[int] = []
    while not board.is_over:
        move, score = max(
            score_moves(board._snapshot())[1].items(), key=lambda item: merit(item[1])
        )
        if not score and len(line) == LONGEST_DRAWN_LINE - 1:
            break
        board.push(move)
        line.append(move)
    return line
