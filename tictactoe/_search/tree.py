"""The top of a long proof: the positions that were too hard for one job.

It is a proof-number search whose leaves are jobs. The next job always lies under the hero's
cheapest move, so a move that turns out poor is given up. The lemma of each closed node is cached,
and tried wherever else the hero has the same stones. Where it does not fit, its moves may still
save the work of finding them.

A tree that outgrows its memory forgets the moves that it has given up, and the cached lemmas that
took the least work. That can only make it repeat work: a node is still closed only by a lemma.
"""

from __future__ import annotations

import heapq
import itertools
import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from .._kernel.lemmas.lemma import Lemma
from ..board import Board
from ..player import Player
from . import costs
from .derivations import Derivation, Log, no_log
from .jobs import HERE, PASS, Goal, Job, JobLimits, JobResult, after
from .nodes import FoeNode, HeroNode, Node, Proven, closed_share
from .precedents import Precedents

BYTES_PER_NODE = 5000  # Measured on 20×20, with a lemma, a board and the cache's entries.
PRUNED_SHARE = 0.35  # Pruning keeps this share of a tree in open nodes, and as much in closed.
NODES_PER_CHECK = 500  # A larger tree is measured less often, so that this costs little per job.


class CachedLemma(NamedTuple):
    """A closed node under a symmetry. `zone` is that of its lemma, with a bit for each cell."""

    closed: HeroNode
    symmetry: int
    zone: int


class TreeMemory:
    """The memory that all the trees of one call share."""

    def __init__(self, size_bytes: float = math.inf) -> None:
        self._capacity = size_bytes / BYTES_PER_NODE
        self.trees: list[ProofTree] = []
        self._results_until_check = 0

    def keep_within_limit(self) -> None:
        """Call this after each result. It prunes the largest tree if they are too large."""
        self._results_until_check -= 1
        if self._results_until_check < 0:
            total = sum(tree.size for tree in self.trees)
            if total > self._capacity:
                largest = max(self.trees, key=lambda tree: tree.size)
                largest.prune(int(PRUNED_SHARE * min(largest.size, self._capacity)))
            self._results_until_check = total // NODES_PER_CHECK


class ProofTree:
    def __init__(
        self, board: Board, goal: Goal, memory: TreeMemory | None = None, log: Log = no_log
    ) -> None:
        self._memory, self._log = memory or TreeMemory(), log
        self._memory.trees.append(self)
        self.goal = goal
        self._hero = board.turn if goal.hero_to_move else board.turn.opponent
        self._maps = board.symmetry_maps()
        self._nodes: dict[int, Node] = {}
        self._cache: defaultdict[int, list[CachedLemma]] = defaultdict(list)  # By `hero_stones`.
        self._precedents = Precedents()
        self._first_opinion = 0.0  # The highest cost that a job has found at the root.
        self._has_changed = False
        self.root = self._node(board, (), 1.0)

    @property
    def closed(self) -> float:
        """The estimated share of the proof that is done. It falls when a move is given up."""
        return closed_share(self.root, {})

    @property
    def size(self) -> int:
        return sum(node.size for node in self._nodes.values())

    @property
    def is_promising(self) -> bool:
        """Whether the engine liked the root, and the proof is within reach or getting somewhere."""
        if self._first_opinion > costs.PROMISING_COST or self.root.cost == math.inf:
            return False
        return self.root.cost < costs.HOPELESS_TREE_COST or self.closed >= costs.REAL_PROGRESS

    # Jobs.

    def next_job(self, most: JobLimits) -> Job | None:
        """Return the most urgent job that no worker has. Give it back with `release`."""
        if (needy := self.catch_up()) is None:
            return None
        node, slack = needy
        replies = []
        if isinstance(node, HeroNode):
            node.is_busy = True
        else:
            replies = node.unassigned()[: None if self.goal.is_guided else costs.EXACT_REPLIES]
            node.busy.update(alike[0] for alike in replies)
        return Job(
            self.root.board, self.goal, node.path, tuple(replies), most, node.first_cost, slack
        )

    def catch_up(self) -> tuple[Node, float] | None:
        """Close nodes by cached lemmas until one needs a job. Return it with its slack."""
        needy, self._has_changed = None, True
        while needy is None and self._has_changed:
            self._has_changed = False
            needy = self._needy(self.root, math.inf, set())
        return needy

    def release(self, job: Job) -> None:
        node = self._line(job.path)[-1]
        if isinstance(node, HeroNode):
            node.is_busy = False
        else:
            node.busy.difference_update(alike[0] for alike in job.replies)

    def _needy(self, node: Node, slack: float, seen: set[Node]) -> tuple[Node, float] | None:
        """Find a node that needs a job, at or below this one. Return it with its `slack`.

        That is how much its cost may grow before a move above it is given up.
        """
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
        for child in node.hardest_first():
            if needy := self._needy(child, slack, seen):
                return needy
        return None

    # Results.

    def take(self, path: tuple[int, ...], result: JobResult, number: int) -> None:
        """Take in what a job has found. Derivations refer to the result by its `number`."""
        *_, node = line = self._line(path)
        for each in line:
            each.spent += result.nodes / costs.NODES_PER_COST if self.goal.is_guided else 0
        for place, (reply, parts) in enumerate(result.lemmas):
            position = after(node.board, reply)._snapshot()
            proven = Proven(Lemma.restore(position, *parts), Derivation(number, place))
            if not proven.lemma.fits(position, reply != HERE or isinstance(node, HeroNode)):
                raise ValueError("a lemma does not fit its position")
            if node.proven is None and reply != HERE:
                node.try_lemma(proven, None)
            elif node.proven is None:
                node.close(proven)
                if isinstance(node, HeroNode):
                    node.move = result.move
                self._remember(node)
        for reply, hard in result.unsolved if node.proven is None else ():
            child = node if reply == HERE else self._child(node, reply, hard.cost)
            if not isinstance(child, HeroNode):
                raise ValueError("only a position with the hero to move can be hard")
            if not path:
                self._first_opinion = max(self._first_opinion, hard.cost)
            child.take_choice(hard)
            self._update(child)
        self._update(node)
        self._memory.keep_within_limit()

    def _update(self, node: Node) -> None:
        """Update a node from its children, and then all the nodes above it."""
        if node.proven is None:
            node.settle(self._log)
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
        """Return the nodes from the root to the end of the path, making any that are missing."""
        line = [self.root]
        for move in path:
            known = line[-1].children.get(move) or self._nodes.get(
                after(line[-1].board, move).key()
            )
            line.append(known or self._child(line[-1], move))
        return line

    # What was found elsewhere.

    def _remember(self, node: Node) -> None:
        """Note the moves and the lemma of a node that has been closed."""
        if isinstance(node, FoeNode):
            self._precedents.note(node.board, node.hard_replies)
        elif node.path:
            self._precedents.note(node.board, [] if node.move is None else [node.move])
            assert node.proven is not None
            stones, zone = _stones(node.board, self._hero), node.proven.lemma.parts[1]
            for symmetry, cells in enumerate(self._maps):
                cached = CachedLemma(node, symmetry, _bits(cells[cell] for cell in zone))
                self._cache[_bits(cells[cell] for cell in stones)].append(cached)

    def _use_experience(self, node: Node) -> bool:
        """Use the lemmas and precedents that are new to the node. Return whether there were any."""
        cached = self._cache.get(node.hero_stones, [])
        fresh, node.lemmas_tried = cached[node.lemmas_tried :], len(cached)
        moves = [] if node.is_visited or not self.goal.wins else self._precedents.recall(node.board)
        node.is_visited = True
        if isinstance(node, FoeNode):
            node.expected.update(dict.fromkeys(moves, costs.MIN_COST))
        elif moves:
            node.borrow(moves[0], costs.PRECEDENT_PATIENCE)
        # A quick filter: most cached lemmas need a cell that the foe has here.
        taken = _bits(_stones(node.board, self._hero.opponent)) if fresh else 0
        for closed, symmetry, zone in fresh:
            if not zone & taken and node.proven is None:
                self._try_cached(node, closed, symmetry)
        has_new_children = isinstance(node, FoeNode) and self._add_expected(node)
        return bool(fresh or moves or has_new_children)

    def _try_cached(self, node: Node, closed: HeroNode, symmetry: int) -> None:
        assert closed.proven is not None
        cells, proven = self._maps[symmetry], closed.proven.mirrored(symmetry)
        node.try_lemma(proven, None if closed.move is None else cells[closed.move])
        if isinstance(node, FoeNode) and closed.move is not None and closed.path[-1] != PASS:
            reply = cells[closed.path[-1]]
            is_legal = node.board.is_legal(reply)
            if is_legal and proven.lemma.nearly_fits(node.board._after(reply)._snapshot()):
                node.expected.setdefault(reply, closed.first_cost)

    def _add_expected(self, node: FoeNode) -> bool:
        """Make children of the replies that were hard in a similar position, without a job."""
        due = sorted(node.expected.keys() & node.open)
        for reply in due:
            cost = node.expected.pop(reply, None)
            is_new = reply in node.open and node.children.keys().isdisjoint(node.alike(reply))
            if cost is not None and is_new:
                self._child(node, reply, cost)
        return bool(due)

    # Memory.

    def prune(self, room: int) -> None:
        """Keep about `room` units of open nodes, and as many closed ones."""
        # Nodes that cached lemmas would close stay open until they are visited, and are large. A
        # tree that is read from a journal has many. The newest come first, being the deepest.
        for node in reversed(list(self._nodes.values())):
            if node.proven is None and self._use_experience(node):
                self._update(node)
        closed = [node for node in self._nodes.values() if node.proven is not None]
        newest = closed[len(closed) - room // 2 :] if room > 1 else []
        costliest = heapq.nlargest(room // 2, closed, key=lambda node: node.spent)
        kept = self._open_nodes_to_keep(room).union(newest, costliest)
        self._nodes = {key: node for key, node in self._nodes.items() if node in kept}
        # Each node will try the cached lemmas again, which is harmless.
        self._cache.clear()
        self._precedents = Precedents()
        for node in self._nodes.values():
            node.lemmas_tried = 0
            node.parents = [parent for parent in node.parents if parent in kept]
            if node.proven is not None:
                node.children = {}
                self._remember(node)
            elif isinstance(node, HeroNode):
                for move in [move for move, child in node.children.items() if child not in kept]:
                    node.drop_child(move)

    def _open_nodes_to_keep(self, room: int) -> set[Node]:
        """First those under the cheapest moves, in the order of search; then by the work in them.

        A `FoeNode` keeps all its children, since it needs them all.
        """
        kept: set[Node] = {self.root}
        expanded: set[Node] = set()
        stack, ties = [self.root], itertools.count()
        given_up: list[tuple[float, int, Node]] = []  # A heap.
        is_first_line = True  # It is always kept, since the search must be able to go on there.
        while (stack or given_up) and (room > 0 or is_first_line):
            node = stack.pop() if stack else heapq.heappop(given_up)[-1]
            waiting = len(stack)
            if node in expanded or node.proven is not None:
                continue
            expanded.add(node)
            kept.add(node)
            room -= node.size
            if isinstance(node, FoeNode):
                kept.update(node.children.values())
                stack += reversed(node.hardest_first())
            else:
                best = node.cheapest_move()
                for move, child in node.children.items():
                    if move == best:
                        stack.append(child)
                    else:
                        heapq.heappush(given_up, (-child.spent, next(ties), child))
            is_first_line = is_first_line and len(stack) > waiting
        return kept


def _stones(board: Board, player: Player) -> list[int]:
    return [cell for cell, stone in enumerate(board._grid().stones) if stone == player]


def _bits(cells: Iterable[int]) -> int:
    return sum(1 << cell for cell in cells)
