"""The positions in a tree of jobs, and how each follows from its children.

The hero needs one move that works, so a position with the hero to move costs as much as its
cheapest move. Every reply of the foe's needs an answer, so a position with the foe to move costs
the sum of its *hard* replies: those that one job could not answer. Costs only steer the search. A
position is *closed* by a lemma that fits it, and by nothing else.
"""

from __future__ import annotations

import math
from typing import NamedTuple, TypeAlias

from .._kernel.lemmas.lemma import Lemma
from ..board import Board
from . import costs
from .derivations import Derivation, Log, Move, Replies
from .jobs import PASS, Unsolved

OPEN_REPLIES_PER_UNIT = 32  # In a set, they take as much memory as a node.


class Proven(NamedTuple):
    lemma: Lemma
    derivation: Derivation

    def mirrored(self, symmetry: int) -> Proven:
        if symmetry == 0:
            return self
        job, place, mirrors = self.derivation
        return Proven(self.lemma.mirrored(symmetry), Derivation(job, place, (*mirrors, symmetry)))


class _Position:
    def __init__(self, board: Board, path: tuple[int, ...], cost: float) -> None:
        self.board, self.path = board, path
        self.cost = self.first_cost = cost
        self.proven: Proven | None = None
        self.parents: list[Node] = []
        self.spent = 0.0  # The work done on it and below it, in units of cost.
        self.hero_stones = 0  # A bit for each cell: its key in the cache of lemmas.
        self.is_visited = False
        self.lemmas_tried = 0  # How many of the cached lemmas under that key it has tried.

    def close(self, proven: Proven) -> None:
        if not proven.lemma.fits(self.board._snapshot(), isinstance(self, HeroNode)):
            raise AssertionError(f"a lemma does not fit {self.board!r}: this is a bug")
        self.proven, self.cost = proven, 0.0

    @property
    def weight(self) -> float:
        """Its weight in its parent's progress, which grows if it takes longer than expected."""
        return min(max(self.first_cost, self.spent), costs.HOPELESS_COST)


class HeroNode(_Position):
    """The hero is to move."""

    def __init__(self, board: Board, path: tuple[int, ...], cost: float) -> None:
        super().__init__(board, path, cost)
        self.guesses: dict[int, float] = {}  # The estimated cost of each move that is worth a try.
        self.children: dict[int, FoeNode] = {}  # By move, once it is tried.
        self.has_choice = False  # Whether a job has chosen moves.
        self.patience = 0.0  # By how much a borrowed move may exceed its estimated cost.
        self.spent_on_pruned = 0.0  # The work on children that were dropped to save memory.
        self.is_busy = False
        self.move: int | None = None  # The move that closed it, where that is known.

    @property
    def size(self) -> int:
        """Its memory, in units of one node with one lemma."""
        return 1

    def close(self, proven: Proven) -> None:
        super().close(proven)
        self.children = {}

    def drop_child(self, move: int) -> None:
        """Forget a move's subtree, but not what it cost."""
        child = self.children.pop(move)
        # The estimate grows each time, or two moves could take turns at being forgotten for ever.
        grown = min(costs.PRUNED_GROWTH * max(child.cost, child.first_cost), costs.MAX_MOVE_COST)
        self.guesses[move] = max(grown, child.cost)
        self.spent_on_pruned += child.spent

    def cost_after(self, move: int) -> float:
        return self.children[move].cost if move in self.children else self.guesses[move]

    @property
    def choosing_cost(self) -> float:
        """At this cost a borrowed move is put aside, and a job chooses others."""
        return math.inf if self.has_choice else self.first_cost + self.patience

    def cheapest_move(self) -> int | None:
        """Return `None` if a job should choose moves first."""
        move = min(self.guesses, key=self.cost_after, default=None)
        is_worthwhile = move is not None and self.cost_after(move) <= self.choosing_cost
        return move if is_worthwhile else None

    def slack(self, move: int) -> float:
        """Return how much the cheapest move's cost may grow before another is preferred."""
        others = [self.cost_after(other) for other in self.guesses if other != move]
        return min([*others, self.choosing_cost]) * costs.OVERSHOOT - self.cost_after(move)

    def take_choice(self, hard: Unsolved) -> None:
        """Take the moves that a job has chosen, less those that are mirror images of others."""
        if self.has_choice or (hard.moves is None and hard.cost < math.inf):
            return
        self.has_choice, images = True, set()
        for move, cost in hard.moves or ():
            if (image := self.board._after(move).key(symmetric=True)) not in images:
                images.add(image)
                self.guesses.setdefault(move, cost)

    def try_lemma(self, proven: Proven, move: int | None) -> None:
        """Close the node if the lemma fits. If it nearly fits, try its first `move` first."""
        position = self.board._snapshot()
        if proven.lemma.fits(position, True):
            self.close(proven)
        elif move is not None and proven.lemma.nearly_fits(position):
            self.borrow(move, costs.NEAR_MISS_PATIENCE)

    def borrow(self, move: int, patience: float) -> None:
        """Start with a move that has worked in a position much like this one."""
        is_legal = move != PASS and self.board.is_legal(move)
        if is_legal and not self.children and not self.patience:
            self.patience = patience
            for other in self.guesses:
                self.guesses[other] += patience
            self.guesses[move] = self.first_cost

    def settle(self, log: Log) -> None:
        """Close the node if a child is closed, or else work out its cost again."""
        for move, child in self.children.items():
            if child.proven is not None:
                lemma, derivation = child.proven
                self.move = move
                self.close(Proven(lemma.preceded_by(move), log(Move(derivation, move))))
                return
        if self.guesses or self.has_choice:
            self.cost = min([*map(self.cost_after, self.guesses), self.choosing_cost])
            # The engine can stay hopeful along a line that never ends, with a fresh move to try at
            # every turn. Only the work that was lost on the others shows that.
            best = self.cheapest_move()
            wasted = sum(child.spent for move, child in self.children.items() if move != best)
            self.cost += costs.WASTE_WEIGHT * (wasted + self.spent_on_pruned)


class FoeNode(_Position):
    """The foe is to move."""

    def __init__(self, board: Board, path: tuple[int, ...], cost: float) -> None:
        super().__init__(board, path, cost)
        self.usual: Proven | None = None  # The first lemma, which serves for all replies but a few.
        self.answers: list[tuple[Proven, list[int]]] = []
        self.open = {PASS}  # The replies that no lemma answers.
        self.busy: set[int] = set()  # The replies that a running job has.
        self.children: dict[int, HeroNode] = {}  # By hard reply.
        self.closed_weight = 0.0  # The total weight of the hard replies that are answered.
        self.hard_replies: list[int] = []  # Those of them that needed a proof of their own.
        self.expected: dict[int, float] = {}  # Replies that were hard elsewhere, with their costs.
        # The position's own symmetries, but for the identity.
        own = board._own_symmetry_maps()[1:]
        self.maps = {board.symmetry_maps().index(cells): cells for cells in own}

    @property
    def size(self) -> int:
        """Its memory, in units of one node with one lemma."""
        return 1 + len(self.answers) + len(self.open) // OPEN_REPLIES_PER_UNIT

    def close(self, proven: Proven) -> None:
        super().close(proven)
        self.usual, self.answers, self.expected, self.children = None, [], {}, {}
        self.open = set()  # A set keeps its memory when it is emptied.

    def alike(self, reply: int) -> tuple[int, ...]:
        """Return the reply and its mirror images."""
        if reply == PASS or not self.maps:
            return (reply,)
        return tuple(sorted({reply, *(cells[reply] for cells in self.maps.values())}))

    def untried(self) -> list[tuple[int, ...]]:
        """The open replies that are not known to be hard, in sets of mirror images."""
        hard = {image for reply in self.children for image in self.alike(reply)}
        return sorted({self.alike(reply) for reply in self.open - hard})

    def hardest_first(self) -> list[HeroNode]:
        """Return the children in the order of search.

        The hardest reply is the most likely to refute the hero's move. Ordering by the first
        estimate, which never changes, keeps the work in one place, where the workers' caches help.
        """
        return sorted(self.children.values(), key=lambda child: -child.first_cost)

    def unassigned(self) -> list[tuple[int, ...]]:
        return [alike for alike in self.untried() if alike[0] not in self.busy]

    def try_lemma(self, proven: Proven, move: int | None = None) -> None:
        """Answer as many open replies as the lemma and its mirror images can."""
        position = self.board._snapshot()
        for image in map(proven.mirrored, [0, *self.maps]):
            left = image.lemma.unanswered(position)
            if left is None:
                return
            if self.usual is None:
                self.usual, self.open = image, set(left)
            elif answered := self.open.difference(left):
                self.answers.append((image, sorted(answered)))
                self.open -= answered

    def settle(self, log: Log) -> None:
        """Close the node if every reply has an answer, or else work out its cost again."""
        for child in self.children.values():
            if child.proven is not None:
                self.try_lemma(child.proven)
        for reply in self.children.keys() - self.open:
            if self.usual is None and self.children[reply].cost == math.inf:
                continue  # It refutes the hero, though no reply is open until the pass is answered.
            child = self.children.pop(reply)
            child.parents.remove(self)
            self.closed_weight += child.weight
            if child.proven is not None:
                self.hard_replies.append(reply)
        if self.usual is not None and not self.open:
            lemmas = [(answer.lemma, cells) for answer, cells in self.answers]
            derivations = [(answer.derivation, cells) for answer, cells in self.answers]
            lemma = self.usual.lemma.with_answers(lemmas)
            self.close(Proven(lemma, log(Replies(self.usual.derivation, derivations))))
            return
        hard = sum(child.cost for child in self.children.values())
        self.cost = hard * (costs.PASS_WEIGHT if PASS in self.children else 1)
        if untried := len(self.untried()):
            self.cost = max(self.cost + untried * costs.UNTRIED_COST, self.first_cost)


Node: TypeAlias = HeroNode | FoeNode


def closed_share(node: Node, known: dict[Node, float]) -> float:
    """Estimate the share of a node's proof that is done. `known` caches the estimates."""
    if node.proven is not None:
        return 1.0
    if node in known:
        return known[node]
    known[node] = 0.0
    if isinstance(node, HeroNode):
        if (move := node.cheapest_move()) in node.children:
            known[node] = closed_share(node.children[move], known)
    elif PASS not in node.open:
        hard = node.children.values()
        closed = sum(child.weight * closed_share(child, known) for child in hard)
        whole = node.closed_weight + sum(child.weight for child in hard) + len(node.untried())
        known[node] = (node.closed_weight + closed) / whole
    return known[node]
