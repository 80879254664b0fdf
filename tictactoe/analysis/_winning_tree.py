"""Grows the tree of a forced win, with only the defences that call for a new answer."""

from __future__ import annotations

from collections.abc import Iterable

from .. import _checks as checks
from .._checks import ProgressCallback, StopEvent
from .._game import Game, base_copy
from .._kernel.alphabeta.search import DECISIVE_SCORE
from .._kernel.base.threads import SearchThreads
from .._search.proven_play import ProvenPlay
from .._search.resources import Resources
from .._search.value import require_provable
from .._trees import Branch, WinningTree
from ..board import Board
from ..errors import LimitReached
from ..results import winner_of

MEMORY_MB = 256
MAX_POSITIONS = 100_000  # In which the winner is to move.
THREAT_NODES = 100_000  # To find what the winner threatens.
ANSWER_NODES = 20_000  # To prove that an answer serves another defence too.


def winning_tree(
    board: Game,
    *,
    time: float | None = None,
    nodes: int | None = None,
    stop: StopEvent | None = None,
    progress: ProgressCallback | None = None,
) -> WinningTree | None:
    """Return how either side forces a win, or `None` if the game is a draw.

    Each of the winner's moves is proven. A defence is left out if it only delays, or if it loses
    to the winner's threat or to the answer to another defence. As `solve` does, this raises
    `LimitReached` at a limit, and also if the tree needs over 100,000 positions.

    >>> tree = winning_tree(Board.from_moves("b2 b1"))
    >>> tree.winner, [len(line) for line in tree.lines()]
    (Player.X, [5])
    """
    board = base_copy(board, "winning_tree")
    if not board._rules.slides:
        require_provable(board, "winning_tree")
    if not isinstance(board, Board):
        raise TypeError(f"winning_tree does not apply to {board._rules.title}")
    limits = checks.limits(time, nodes, stop, progress)
    resources = Resources("winning_tree", MEMORY_MB, 1)
    with SearchThreads(1, limits) as threads:
        play = ProvenPlay(board, threads, resources.new_table(2), resources.new_table(2))
        value = play.value(board)
        winner = winner_of(value, board.turn)
        if winner is None:
            return None
        grower = _Grower(play)
        return WinningTree(
            board, winner, (grower.attack(board),) if value == 1 else grower.defences(board)
        )


class _Grower:
    def __init__(self, play: ProvenPlay) -> None:
        self._play = play
        self._attacks: dict[int, Branch] = {}  # By the key of the position.

    def attack(self, board: Board) -> Branch:
        """The subtree of a position in which the winner is to move."""
        key, limits = board.key(), self._play.limits
        if key not in self._attacks:
            if limits.reached or len(self._attacks) >= MAX_POSITIONS:
                raise LimitReached(limits.nodes, limits.seconds)
            move = self._play.winning_move(board)
            self._attacks[key] = Branch(move, self.defences(board._after(move)))
        return self._attacks[key]

    def defences(self, board: Board) -> tuple[Branch, ...]:
        """The subtrees of a position in which the loser is to move, longest first."""
        if board.is_over:
            return ()
        moves = list(dict.fromkeys(self._play.defences(board) + board.legal_moves()))
        if board.winning_moves(board.turn.opponent):
            return (self._answered(board, moves[0]),)
        fours = [move for move in moves if _makes_four(board, move)]
        quiet = [move for move in moves if move not in fours]
        threat = self._threat(board)
        found = self._needing_new_answers(board, quiet, threat)
        found += [
            self._answered(board, four)
            for four in fours
            if threat is None or not self._only_delays(board, four, threat, found)
        ]
        if not found:  # Nothing stops the threat, so one try shows how it goes on.
            found = [self._answered(board, (quiet or fours)[0])]
        return tuple(sorted(found, key=lambda branch: -branch.plies))

    def _needing_new_answers(
        self, board: Board, moves: list[int], threat: Branch | None
    ) -> list[Branch]:
        """The subtrees of the moves that neither the threat nor an earlier answer refutes."""
        plans, found = [] if threat is None else [threat], []
        for move in moves:
            child = board._after(move)
            if not any(self._serves(plan, child) for plan in plans):
                found.append(self._answered(board, move))
                plans += found[-1].replies
        return found

    def _answered(self, board: Board, defence: int) -> Branch:
        return Branch(defence, (self.attack(board._after(defence)),))

    def _threat(self, board: Board) -> Branch | None:
        """How the winner would win if the loser could pass, if that is soon found."""
        passed = board._passed()
        verdict = self._play.verdict(passed, THREAT_NODES, DECISIVE_SCORE)
        return self.attack(passed) if verdict is not None and verdict.value == 1 else None

    def _serves(self, plan: Branch, board: Board) -> bool:
        """Whether the winner, to move, can follow a plan that was made for another position."""
        if not _can_follow(plan, board):
            return False
        # The plan's lines show nothing of new defences, so its first move must be proven again.
        return self._is_lost(board._after(plan.move))

    def _is_lost(self, board: Board) -> bool:
        verdict = self._play.verdict(board, ANSWER_NODES, -DECISIVE_SCORE)
        return verdict is not None and verdict.value == -1

    def _only_delays(
        self, board: Board, four: int, threat: Branch, defences: Iterable[Branch]
    ) -> bool:
        """Whether the winner can block a four, and keeps the threat and each defence's answer."""
        child = board._after(four)
        block = child.winning_moves(board.turn)[0]
        if not child.is_legal(block) or (blocked := child._after(block)).is_over:
            return False
        return (
            _can_follow(threat, blocked._passed())
            and self._is_lost(blocked)
            and all(
                self._serves(defence.replies[0], blocked._after(defence.move))
                for defence in defences
                if blocked.is_legal(defence.move)
            )
        )


def _makes_four(board: Board, move: int) -> bool:
    return bool(board._after(move).winning_moves(board.turn))


def _can_follow(plan: Branch, board: Board) -> bool:
    """Whether all the plan's lines can be played, with no win at once for the loser on the way."""
    if not board.is_legal(plan.move):
        return False
    child = board._after(plan.move)
    if child.is_over:
        return child.winner is not None
    return (
        bool(plan.replies)
        and not child.winning_moves()
        and all(
            child.is_legal(defence.move)
            and _can_follow(defence.replies[0], child._after(defence.move))
            for defence in plan.replies
        )
    )
