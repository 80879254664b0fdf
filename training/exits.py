"""Chooses a book's exits: wherever a cold threat search soon finds a win of its own.

Many positions lead to one move of a strategy, far too many to search. So a sample is, and the move
stays in the book if any of those takes too long. The first samples are spread over all the answers.
The rest come from games, which find the positions that are likely, and in the last of which O
searches, as a strong opponent would. Everything is seeded and counted in nodes.
"""

from __future__ import annotations

import heapq
import itertools
import random
from collections.abc import Callable, Iterator
from typing import NamedTuple

from strategy import Lemma, Move, Replies

from tictactoe import Board, Engine
from tictactoe._kernel.base.limits import Limits
from tictactoe._kernel.base.outcome import Outcome
from tictactoe._kernel.base.table import TableMemory
from tictactoe._kernel.base.threads import SearchThreads
from tictactoe._search.provers import ThreatProver, Workspace
from tictactoe.engine._book import Symmetries

# A lemma's weight is a loose guide. A search takes a tenth as many nodes at the median, but it may
# overlook the first move of a very light one.
LIGHTEST = 32  # A lemma lighter than min(LIGHTEST, nodes) is an exit, untried.
HEAVIEST_SHARE = 2  # A lemma heavier than HEAVIEST_SHARE * nodes stays in the book, untried.

# Short games are the likeliest, so their positions get the most samples.
EVERY_POSITION_STONES = 4  # With no more stones, every position is tried.
SAMPLES_BY_STONES = {6: 4, 8: 2}  # For each answer. With more stones, one.
ANSWERS_TRIED = 4  # The most answers that are sampled, of those that lead to one move.
NEAR = 3  # Half of the sampled replies are within this distance of X's move, if they can be.
TABLE_BYTES = 1 << 17

GAMES_PER_MOVE = 4  # For each move that the first samples have kept.
# O's unforced moves in those games:
IDLE_SHARE = 0.15  # The share that is played anywhere.
NEARBY_SHARE = 0.15  # The share that is played near X's move.
MEAN_RANK = 3  # The others are the network's choices, with about this mean rank.
FORCED_CHOICES = 10  # With fewer choices, O must stop a threat.

# The stubborn defences are rare among those, but hardest for the threat search.
MAX_SEARCHED_GAMES = 2_000  # Up to this, there is one for each move that has been kept.
SEARCHED_SHARE = 0.85  # The share of O's moves that is searched, after the first.
SEARCHED_NODES = (1_000, 8_000)  # The range of each search's limit.


Defender = Callable[[Board, int], int]  # Gives O's reply to X's move on a cell.


class Sample(NamedTuple):
    moves: tuple[int, ...]
    symmetry: int  # It takes the cells of the strategy's move to the board's.


def lightest(nodes: int) -> int:
    return max(1, min(LIGHTEST, nodes))


def cold_nodes(board: Board, most: int) -> int | None:
    """What a new threat search needs to prove the mover's win, or None if `most` are too few."""
    limits = Limits()
    space = Workspace(SearchThreads(1, limits), TableMemory(TABLE_BYTES))
    outcome = ThreatProver(board, True, space).run(most)
    return limits.nodes if outcome is Outcome.PROVEN else None


def answers_to(move: Move, symmetries: Symmetries) -> Iterator[tuple[Lemma, list[int]]]:
    """The usual answer and then the others, each with its replies, as `move` sees them."""
    _, replies, symmetry = move.after
    if isinstance(replies, Replies):
        for lemma, cells in zip(replies.lemmas, replies.cells(symmetries.board), strict=True):
            image = lemma._replace(symmetry=symmetries.combined(symmetry, lemma.symmetry))
            yield image, [symmetries.maps[symmetry][cell] for cell in cells]


def moves_to_keep(root: Lemma, board: Board, nodes: int) -> list[Move]:
    """Each comes before all that it leads to. The first move of the game is always kept."""
    kept: dict[Move, int] = {}
    _Chooser(board, nodes, kept).keep(root, Sample((), root.symmetry))
    games = _Games(board, nodes, kept)
    games.play(root, GAMES_PER_MOVE * len(kept), games.quick_reply)
    games.play(root, min(len(kept), MAX_SEARCHED_GAMES), games.searched_reply)
    return sorted(kept, key=lambda move: -kept[move])


class _Chooser:
    """Adds moves to `kept`, with their weights."""

    def __init__(self, board: Board, nodes: int, kept: dict[Move, int]) -> None:
        self._board, self._nodes, self._kept = board, nodes, kept
        self._symmetries, self._rng = Symmetries(board), random.Random(0)
        self._samples: dict[Move, list[Sample]] = {}
        # Heaviest first, so a move has its samples from all the moves above it when its turn comes.
        self._waiting: list[tuple[int, int, Move]] = []
        self._arrivals = itertools.count()

    def keep(self, lemma: Lemma, sample: Sample) -> None:
        """Keep the lemma's move, and those below it that are hard."""
        self._add(lemma, [sample])
        while self._waiting:
            minus_weight, _, move = heapq.heappop(self._waiting)
            positions = self._choose_positions(self._samples.pop(move))
            if move is lemma.step or self._is_hard(-minus_weight, list(positions.values())):
                self._kept[move] = -minus_weight
                self._pass_on(move, list(positions))

    def _add(self, lemma: Lemma, samples: list[Sample]) -> None:
        assert isinstance(lemma.step, Move)
        if lemma.step not in self._samples:
            heapq.heappush(self._waiting, (-lemma.weight, next(self._arrivals), lemma.step))
        self._samples.setdefault(lemma.step, []).extend(samples)

    def _choose_positions(self, samples: list[Sample]) -> dict[Sample, Board]:
        """Those of the shortest games, without mirror images of each other."""
        self._rng.shuffle(samples)
        positions, keys = {}, set()
        for sample in sorted(samples, key=lambda sample: len(sample.moves)):
            stones = len(sample.moves)
            most = ANSWERS_TRIED * SAMPLES_BY_STONES.get(stones, 1)
            if stones > EVERY_POSITION_STONES and len(positions) >= most:
                break
            board = self._unfinished_position(sample.moves)
            if board is not None and (key := board.key(symmetric=True)) not in keys:
                keys.add(key)
                positions[sample] = board
        return positions

    def _unfinished_position(self, moves: tuple[int, ...]) -> Board | None:
        board = self._board.copy()
        for move in moves:
            board.push(move)
            if board.is_over:
                return None
        return board

    def _is_hard(self, weight: int, boards: list[Board]) -> bool:
        if weight >= self._nodes * HEAVIEST_SHARE:
            return True
        return any(cold_nodes(board, self._nodes) is None for board in boards)

    def _pass_on(self, move: Move, samples: list[Sample]) -> None:
        """Give each answer some positions that come from these."""
        answers = list(answers_to(move, self._symmetries))
        listed = {cell for _, cells in answers for cell in cells}
        for place, (lemma, replies) in enumerate(answers):
            if lemma.step is None or lemma.step in self._kept:
                continue
            if place == 0:
                replies = [c for c in range(len(self._symmetries.maps[0])) if c not in listed]
            found = []
            for (moves, symmetry), reply in self._pairs(samples, replies, move.cell):
                images = self._symmetries.maps[symmetry]
                image = self._symmetries.combined(symmetry, lemma.symmetry)
                if images[move.cell] in moves:
                    # X has the cell already, and goes straight on to the usual answer.
                    found += [Sample(moves, image)] * (place == 0)
                elif reply != move.cell and images[reply] not in moves:
                    found.append(Sample((*moves, images[move.cell], images[reply]), image))
            self._add(lemma, found)

    def _pairs(
        self, samples: list[Sample], replies: list[int], cell: int
    ) -> Iterator[tuple[Sample, int]]:
        """Samples, of which the shortest come first, with replies to X's move on `cell`."""
        if not samples or not replies:
            return
        stones = len(samples[0].moves) + 2
        if stones <= EVERY_POSITION_STONES:
            yield from itertools.product(samples, replies)
            return
        near = [reply for reply in replies if _is_near(self._board, reply, cell)] or replies
        for turn in range(SAMPLES_BY_STONES.get(stones, 1)):
            sample = self._rng.choice(samples) if turn else samples[0]
            yield sample, self._rng.choice(replies if turn % 2 else near)


class _Games:
    """Plays games to their exits, and keeps the move wherever the search is slow."""

    def __init__(self, board: Board, nodes: int, kept: dict[Move, int]) -> None:
        self._board, self._nodes, self._kept = board, nodes, kept
        self._symmetries, self._rng = Symmetries(board), random.Random(1)
        self._chooser, self._engine = _Chooser(board, nodes, kept), Engine(memory_mb=1, seed=0)
        self._answers: dict[Move, tuple[Lemma, dict[int, Lemma]]] = {}
        self._tried: set[int] = set()

    def play(self, root: Lemma, games: int, defender: Defender) -> None:
        for _ in range(games):
            # The search breaks ties by cell, so mirror images can take it very different times.
            lemma, symmetry = root, self._rng.randrange(len(self._symmetries.maps))
            board = self._board.copy()
            while not board.is_over and self._is_in_book(lemma, board, symmetry):
                lemma = self._play_on(lemma.step, board, symmetry, defender)
                symmetry = self._symmetries.combined(symmetry, lemma.symmetry)

    def _is_in_book(self, lemma: Lemma, board: Board, symmetry: int) -> bool:
        if lemma.step is not None and lemma.step not in self._kept:
            if board.key() not in self._tried and cold_nodes(board, self._nodes) is None:
                self._chooser.keep(lemma, Sample(board.moves, symmetry))
            else:
                self._tried.add(board.key())
        return lemma.step in self._kept

    def _play_on(self, move: Move, board: Board, symmetry: int, defender: Defender) -> Lemma:
        """Play X's move and a reply, and return the answer to that."""
        if move not in self._answers:
            answers = list(answers_to(move, self._symmetries)) or [(Lemma(0), [])]
            by_reply = {cell: lemma for lemma, cells in answers for cell in cells}
            self._answers[move] = answers[0][0], by_reply
        usual, by_reply = self._answers[move]
        cell = self._symmetries.maps[symmetry][move.cell]
        if board[cell] is None:
            board.push(cell)
            if not board.is_over:
                board.push(reply := defender(board, cell))
                return by_reply.get(self._symmetries.inverses[symmetry][reply], usual)
        return usual

    def searched_reply(self, board: Board, cell: int) -> int:
        if len(board.moves) == 1 or self._rng.random() >= SEARCHED_SHARE:
            return self.quick_reply(board, cell)
        return self._engine.move(board, nodes=self._rng.randint(*SEARCHED_NODES))

    def quick_reply(self, board: Board, cell: int) -> int:
        choices, draw = self._engine._candidates(board), self._rng.random()
        if len(choices) < FORCED_CHOICES:
            return self._rng.choice(choices)
        if draw >= IDLE_SHARE + NEARBY_SHARE:
            return choices[int(self._rng.expovariate(1 / MEAN_RANK)) % len(choices)]
        legal = board.legal_moves()
        near = [reply for reply in legal if draw >= IDLE_SHARE and _is_near(board, reply, cell)]
        return self._rng.choice(near or legal)


def _is_near(board: Board, one: int, other: int) -> bool:
    side = board.cols
    return max(abs(one // side - other // side), abs(one % side - other % side)) <= NEAR
