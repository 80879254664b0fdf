"""The top of a long proof: the positions that were too hard for one job.

It is a proof-number search whose leaves are jobs. The next job is always found under the hero's
cheapest move, and so a move that turns out poor is given up. The lemma of each hard position is
shelved, and tried wherever else the hero has the same stones. Where it does not fit, its moves may
still save the work of finding them.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from .._kernel.lemmas.lemma import Lemma
from ..board import Board
from ..player import Player
from . import costs
from .derivations import Imported
from .jobs import HERE, PASS, Goal, Job, JobLimits, JobResult, after
from .nodes import FoeNode, HeroNode, Node, Proven, closed_share
from .precedents import Precedents


class Shelved(NamedTuple):
    """A closed node as a symmetry shows it, with the zone of its lemma, one bit for each cell."""

    closed: HeroNode
    symmetry: int
    zone: int


class ProofTree:
    def __init__(self, board: Board, goal: Goal) -> None:
        self.goal = goal
        self._hero = board.turn if goal.hero_moves else board.turn.opponent
        self._maps = board.symmetry_maps()
        self._nodes: dict[int, Node] = {}
        self._shelves: defaultdict[int, list[Shelved]] = defaultdict(list)  # By the hero's stones.
        self._precedents = Precedents()
        self._first_opinion = 0.0  # The highest cost that a job has found at the root.
        self._has_changed = False
        self.root = self._node(board, (), 1.0)

    @property
    def closed(self) -> float:
        """A guess at the share of the proof that is done. It can fall when a move is given up."""
        return closed_share(self.root, {})

    @property
    def is_promising(self) -> bool:
        """Whether the engine liked the root, and the proof is within reach or getting somewhere."""
        if self._first_opinion > costs.PROMISING_COST or self.root.cost == math.inf:
            return False
        return self.root.cost < costs.HOPELESS_TREE_COST or self.closed >= costs.REAL_PROGRESS

    # Jobs.

    def next_job(self, effort: JobLimits) -> Job | None:
        """The most pressing job that nobody has. Give it back with `release`."""
        needy, self._has_changed = None, True
        while needy is None and self._has_changed:  # Lemmas on the way may close what lies above.
            self._has_changed = False
            needy = self._needy(self.root, math.inf, set())
        if needy is None:
            return None
        node, slack = needy
        replies = []
        if isinstance(node, HeroNode):
            node.is_busy = True
        else:
            replies = node.unassigned()[: None if self.goal.is_guided else costs.EXACT_REPLIES]
            node.busy.update(alike[0] for alike in replies)
        return Job(
            self.root.board, self.goal, node.path, tuple(replies), effort, node.first_cost, slack
        )

    def release(self, job: Job) -> None:
        node = self._line(job.path)[-1]
        if isinstance(node, HeroNode):
            node.is_busy = False
        else:
            node.busy.difference_update(alike[0] for alike in job.replies)

    def _needy(self, node: Node, slack: float, seen: set[Node]) -> tuple[Node, float] | None:
        """`slack` is how much dearer the node may get before a move above it is given up."""
        if node in seen:
            return None
        seen.add(node)
        if node.proven is None and self._use_experience(node):
            self._has_changed = True
            self._update(node)
        if node.proven is not None or node.cost == math.inf:
            return None
        if isinstance(node, HeroNode):
            move = node.cheapest_move()
            if move is None:
                return None if node.is_busy else (node, slack)
            return self._needy(self._child(node, move), min(slack, node.slack(move)), seen)
        if node.unassigned():
            return node, slack
        # The hardest first, since it is the likeliest to refute the move. First costs never change,
        # so the work stays in one place, where the workers' lemmas are of use.
        for child in sorted(node.children.values(), key=lambda child: -child.first_cost):
            if needy := self._needy(child, slack, seen):
                return needy
        return None

    # Reports.

    def take(self, path: tuple[int, ...], report: JobResult, number: int) -> None:
        """Take in what a job has found. The derivations will know the report by its `number`."""
        *_, node = line = self._line(path)
        for each in line:
            each.spent += report.nodes / costs.NODES_PER_COST if self.goal.is_guided else 0
        for place, (reply, parts) in enumerate(report.lemmas):
            position = after(node.board, reply)._snapshot()
            proven = Proven(Lemma.restore(position, *parts), Imported(number, place))
            if not proven.lemma.fits(position, reply != HERE or isinstance(node, HeroNode)):
                raise ValueError("a lemma does not fit its position")
            if node.proven is None and reply != HERE:
                node.try_lemma(proven, None)
            elif node.proven is None:
                node.close(proven)
                if isinstance(node, HeroNode):
                    node.move = report.move
                self._remember(node)
        for reply, hard in report.hard if node.proven is None else ():
            child = node if reply == HERE else self._child(node, reply, hard.cost)
            if not isinstance(child, HeroNode):
                raise ValueError("only a position with the hero to move can be hard")
            if not path:
                self._first_opinion = max(self._first_opinion, hard.cost)
            child.take_choice(hard)
            self._update(child)
        self._update(node)

    def _update(self, node: Node) -> None:
        """Bring a node into line with its children, and then all those above it."""
        if node.proven is None:
            node.settle()
            if node.proven is not None:
                self._remember(node)
        for parent in node.parents[:]:
            if parent.proven is None:
                self._update(parent)

    # Nodes.

    def _node(self, board: Board, path: tuple[int, ...], cost: float) -> Node:
        """Each position has one node, by whichever path it is reached."""
        key = board.key()
        if key not in self._nodes:
            kind = HeroNode if board.turn == self._hero else FoeNode
            self._nodes[key] = kind(board, path, cost)
            self._nodes[key].hero_stones = _bits(_stones(board, self._hero))
        return self._nodes[key]

    def _child(self, node: Node, move: int, cost: float = 1.0) -> Node:
        if move not in node.children:
            if isinstance(node, HeroNode):
                cost = node.guesses.setdefault(move, node.first_cost)
            child = self._node(after(node.board, move), (*node.path, move), cost)
            node.children[move] = child  # type: ignore[assignment]  # The turns alternate.
            child.parents.append(node)
            if child.cost != cost:  # It was known by another path.
                self._has_changed = True
                self._update(node)
            return child
        return node.children[move]

    def _line(self, path: tuple[int, ...]) -> list[Node]:
        """The nodes from the root to the end of the path."""
        line = [self.root]
        for move in path:
            known = line[-1].children.get(move) or self._nodes.get(
                after(line[-1].board, move).key()
            )
            line.append(known or self._child(line[-1], move))
        return line

    # Experience.

    def _remember(self, node: Node) -> None:
        """The node has just been closed."""
        if isinstance(node, FoeNode):
            self._precedents.note(node.board, node.hard_replies)
        elif node.path:
            self._precedents.note(node.board, [] if node.move is None else [node.move])
            assert node.proven is not None
            stones, zone = _stones(node.board, self._hero), node.proven.lemma.parts[1]
            for symmetry, cells in enumerate(self._maps):
                shelved = Shelved(node, symmetry, _bits(cells[cell] for cell in zone))
                self._shelves[_bits(cells[cell] for cell in stones)].append(shelved)

    def _use_experience(self, node: Node) -> bool:
        """Use what was found elsewhere since the node was last visited. Returns whether any was."""
        shelf = self._shelves.get(node.hero_stones, [])
        fresh, node.lemmas_tried = shelf[node.lemmas_tried :], len(shelf)
        moves = [] if node.is_visited or not self.goal.wins else self._precedents.recall(node.board)
        node.is_visited = True
        if isinstance(node, FoeNode):
            node.expected.update(dict.fromkeys(moves, costs.LEAST_COST))
        elif moves:
            node.borrow(moves[0], costs.PRECEDENT_PATIENCE)
        # On a large board a shelf grows long, and most of its lemmas need a cell that the foe has.
        taken = _bits(_stones(node.board, self._hero.opponent)) if fresh else 0
        for closed, symmetry, zone in fresh:
            if not zone & taken and node.proven is None:
                self._try_shelved(node, closed, symmetry)
        has_new_children = isinstance(node, FoeNode) and self._add_expected(node)
        return bool(fresh or moves or has_new_children)

    def _try_shelved(self, node: Node, closed: HeroNode, symmetry: int) -> None:
        assert closed.proven is not None
        cells, proven = self._maps[symmetry], closed.proven.mirrored(symmetry)
        node.try_lemma(proven, None if closed.move is None else cells[closed.move])
        if isinstance(node, FoeNode) and closed.move is not None and closed.path[-1] != PASS:
            reply = cells[closed.path[-1]]
            is_legal = node.board.is_legal(reply)
            if is_legal and proven.lemma.nearly_fits(node.board._after(reply)._snapshot()):
                node.expected.setdefault(reply, closed.first_cost)

    def _add_expected(self, node: FoeNode) -> bool:
        """A reply that was hard in a position much like this needs no job to show that again."""
        due = sorted(node.expected.keys() & node.open)
        for reply in due:
            cost = node.expected.pop(reply, None)
            is_new = reply in node.open and node.children.keys().isdisjoint(node.alike(reply))
            if cost is not None and is_new:
                self._child(node, reply, cost)
        return bool(due)


def _stones(board: Board, player: Player) -> list[int]:
    return [cell for cell, stone in enumerate(board._grid().stones) if stone == player]


def _bits(cells: Iterable[int]) -> int:
    return sum(1 << cell for cell in cells)
