"""Confirms a value without taking the solver's word for anything."""

import collections
import tempfile
from pathlib import Path

from tictactoe import LimitReached, Solver, analysis, proofs
from tictactoe._kernel.enumerate.difficulty import measure
from tictactoe.player import O

KEPT_LINES = 4
ADVICE_NODES = 100_000
MOST_REFERENCE_NODES = 1 << 18


class WrongValue(Exception):
    """Two methods disagree, so one has a fault. That must never be passed over."""


def certify(board, value, nodes=None, memory_mb=256):
    """Make and check a certificate. Raises `LimitReached` if that takes over `nodes`."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "case.proof")
        proofs.prove(board, path, nodes=nodes, memory_mb=memory_mb)
        theorem = proofs.check(path)
    if theorem.board != board or theorem.value != value:
        raise WrongValue(f"the certificate of {board!r} does not prove the value {value}")


def confirm_scores(board, scores):
    """Check each move's value and distance by the search that measures difficulty."""
    for move, score in scores.items():
        after = board._after(move)
        if after.is_over:
            is_right = score == (1 if after.winner else 0)
        elif score == 0:
            is_right = _value_within(after, after._empties()) == 0
        else:
            values = _value_within(after, abs(score) - 2), _value_within(after, abs(score) - 1)
            is_right = values == (0, -1 if score > 0 else 1)
        if not is_right:
            raise WrongValue(f"{board.name(move)} in {board!r} does not have the score {score}")


def _value_within(board, plies):
    cells = (board.to_numpy() * int(board.turn)).tobytes()
    rules = {"rules": board._rules, "o_moves": board.turn is O}
    value, nodes = measure(
        cells, board.cols, board.k, MOST_REFERENCE_NODES, plies=plies, sharp=True, **rules
    )
    if value is None:
        raise LimitReached(nodes, 0)
    return value


class PlayedOut:
    """Plays a win out against every legal defence, on a board that knows only the rules.

    The solver and `vcf` suggest the winner's moves, and a bad suggestion can only make this fail.
    The one shortcut: whoever faces a four and has none must block it. With `by_fours`, each of
    the winner's moves is a four or blocks one. It gives up after `budget` positions.
    """

    def __init__(self, *, by_fours, budget):
        self.most_fours = 0  # In a row, in any line that was needed.
        self._solver = None if by_fours else Solver()
        self._budget = budget
        self._lines = collections.deque(maxlen=KEPT_LINES)  # The winner's moves of recent wins.
        self._lost = set()

    def confirms(self, board, value):
        try:
            return (self._is_won if value == 1 else self._is_lost)(board.copy())
        except LimitReached:
            return False

    def _is_won(self, board):
        if board.is_over:
            return False
        if board.winning_moves():
            return True
        for line in self._lines:
            if wins_by(line, board.copy()):
                self._lines.remove(line)
                self._lines.appendleft(line)
                return True
        if line := analysis.vcf(board, nodes=ADVICE_NODES):
            self._lines.appendleft(line[::2])
            self.most_fours = max(self.most_fours, len(line) // 2)
            return wins_by(line[::2], board.copy())
        if threats := board.winning_moves(board.turn.opponent):
            move = threats[0]
        elif self._solver is not None:
            move = self._solver.solve(board, nodes=ADVICE_NODES).move
        else:
            return False
        return board.is_legal(move) and self._is_lost(board._after(move))

    def _is_lost(self, board):
        if board.is_over:
            return board.winner is board.turn.opponent
        if (position := board.to_string()) in self._lost:
            return True
        self._budget -= 1
        if board.winning_moves() or self._budget < 0:
            return False
        if threats := board.winning_moves(board.turn.opponent):
            defences = [move for move in threats if board.is_legal(move)]
        else:  # If any move holds, it is likely to be on the line that is threatened.
            line = analysis.vcf(board._passed(), nodes=ADVICE_NODES) or ()
            defences = sorted(board.legal_moves(), key=lambda move: move not in line)
        if not all(self._is_won(board._after(move)) for move in defences):
            return False
        self._lost.add(position)
        return True


def wins_by(fours, board):
    """Whether the side to move wins by these moves, each of which leaves at most one defence."""
    winner = board.turn
    for move in fours:
        if not board.is_legal(move):
            return False
        board.push(move)
        if board.is_over:
            return board.winner is winner
        threats = board.winning_moves(winner)
        if not threats or board.winning_moves():
            return False
        if not board.is_legal(threats[0]):
            return True
        board.push(threats[0])
        if board.is_over:
            return False
        if board.winning_moves():
            return True
    return False
