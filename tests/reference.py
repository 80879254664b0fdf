"""Slow, plain models of the rules. They share no code with the package."""

from collections import Counter
from functools import cache
from itertools import product

DIRECTIONS = [(0, 1), (1, 0), (1, 1), (1, -1)]


@cache
def windows(rows, cols, k):
    return [
        tuple((row + i * down) * cols + col + i * across for i in range(k))
        for row in range(rows)
        for col in range(cols)
        for down, across in DIRECTIONS
        if row + (k - 1) * down < rows and 0 <= col + (k - 1) * across < cols
    ]


@cache
def windows_through(rows, cols, k):
    through = [[] for _ in range(rows * cols)]
    for window in windows(rows, cols, k):
        for cell in window:
            through[cell].append(window)
    return through


class Plain:
    """The m,n,k game. X is 1 and O is -1."""

    def __init__(self, rows, cols, k, turn=1):
        self.rows, self.cols, self.k, self.turn = rows, cols, k, turn
        self.grid = [0] * (rows * cols)
        self.winner = None

    @classmethod
    def of(cls, board):
        model = cls(board.rows, board.cols, board.k, int(board.turn))
        model.grid = board.to_numpy().ravel().tolist()
        model.winner = -model.turn if model.line() else None
        return model

    def completes(self, cell, player):
        return any(
            all(other == cell or self.grid[other] == player for other in window)
            for window in windows_through(self.rows, self.cols, self.k)[cell]
        )

    def line(self):
        full = [w for w in windows(self.rows, self.cols, self.k) if self._sum(w) == self.k]
        return tuple(sorted({cell for window in full for cell in window}))

    def _sum(self, window):
        return abs(sum(self.grid[cell] for cell in window))

    def legal(self):
        return [] if self.winner else [cell for cell, stone in enumerate(self.grid) if not stone]

    def wins(self, player):
        return [cell for cell in self.legal() if self.completes(cell, player)]

    def can_win(self, player):
        if self.winner:
            return self.winner == player
        turns = (self.grid.count(0) + (player == self.turn)) // 2
        stones = ([self.grid[cell] for cell in w] for w in windows(self.rows, self.cols, self.k))
        return any(-player not in each and each.count(0) <= turns for each in stones)

    def push(self, cell):
        assert not self.grid[cell] and not self.winner
        self.winner = self.turn if self.completes(cell, self.turn) else None
        self.grid[cell], self.turn = self.turn, -self.turn

    def pop(self, cell):
        self.grid[cell], self.turn, self.winner = 0, -self.turn, None

    def scores(self, known=None):
        """By move: +n wins on the n-th ply, -n loses on it, 0 draws. Minimax, with no pruning."""
        known = {} if known is None else known
        key = tuple(self.grid)
        if key not in known:
            known[key] = {}
            for cell in self.legal():
                self.push(cell)
                known[key][cell] = 1 if self.winner else before(best(self.scores(known)))
                self.pop(cell)
        return known[key]


def best(scores):
    return max(scores.values(), key=lambda score: 1 / score if score else 0, default=0)


def before(score):
    return -score - sign(score)


def sign(score):
    return (score > 0) - (score < 0)


@cache
def flanked_windows_through(rows, cols, length):
    """By cell: each direction, window of that length through it, and the cells beside that."""
    through = [[] for _ in range(rows * cols)]
    for row, col, (down, across) in product(range(rows), range(cols), DIRECTIONS):
        places = [(row + i * down, col + i * across) for i in range(-1, length + 1)]
        cells = [r * cols + c if 0 <= r < rows and 0 <= c < cols else None for r, c in places]
        if None not in cells[1:-1]:
            flanks = [cell for cell in (cells[0], cells[-1]) if cell is not None]
            for cell in cells[1:-1]:
                through[cell].append(((down, across), tuple(cells[1:-1]), flanks))
    return through


class PlainExact(Plain):
    """Only a run of exactly k wins."""

    def wins_with_more(self, player):
        return False

    def live_windows(self, cell, player, gaps):
        """Those through the cell that would win if it and so many other cells were filled."""
        grid, found = self.grid, []
        for way, window, flanks in flanked_windows_through(self.rows, self.cols, self.k)[cell]:
            others = [grid[other] for other in window if other != cell]
            is_too_long = any(grid[flank] == player for flank in flanks)
            fits = -player not in others and others.count(0) == gaps
            if fits and (self.wins_with_more(player) or not is_too_long):
                found.append((way, window))
        return found

    def completes(self, cell, player):
        return bool(self.live_windows(cell, player, 0))

    def line(self):
        stones = enumerate(self.grid)
        return tuple(cell for cell, stone in stones if stone and self.completes(cell, stone))

    def wins(self, player):
        return [cell for cell in Plain.legal(self) if self.completes(cell, player)]

    def can_win(self, player):
        if not self.legal():
            return self.winner == player
        turns = (self.grid.count(0) + (player == self.turn)) // 2
        empty = Plain.legal(self)
        return any(self.live_windows(cell, player, gaps) for cell in empty for gaps in range(turns))


class PlainRenju(PlainExact):
    """O wins with five or more. X wins with exactly five, and has forbidden moves."""

    def wins_with_more(self, player):
        return player == -1

    def legal(self):
        return [cell for cell in super().legal() if self.turn == -1 or not self.foul(cell)]

    def foul(self, cell, depth=99):
        """What forbids X's stone, or None. At `depth` 0, every three is taken for a real one."""
        if self.completes(cell, 1):
            return None
        self.grid[cell] = 1
        try:
            sixes = windows_through(self.rows, self.cols, 6)[cell]
            if any(all(self.grid[other] == 1 for other in six) for six in sixes):
                return "overline"
            if len(self.fours(cell)) >= 2:
                return "double four"
            threes = self.threes(cell)
            if len(threes) >= 2 and depth:
                threes = [ends for ends in threes if any(not self.foul(e, depth - 1) for e in ends)]
            return "double three" if len(threes) >= 2 else None
        finally:
            self.grid[cell] = 0

    def fours(self, cell):
        """For the stones of each four that has the cell, in how many ways it can become five."""
        windows = (window for _, window in self.live_windows(cell, 1, 1))
        return Counter(frozenset(c for c in window if self.grid[c]) for window in windows)

    def threes(self, cell):
        """For each three that has the cell, the moves that make it a straight four and no five."""
        found = {}
        for _, window in self.live_windows(cell, 1, 2):
            stones = frozenset(c for c in window if self.grid[c])
            for gap in set(window) - stones:
                if not self.completes(gap, 1):
                    self.grid[gap] = 1
                    if self.fours(cell)[stones | {gap}] == 2:
                        found.setdefault(stones, set()).add(gap)
                    self.grid[gap] = 0
        return list(found.values())


def model_of(board):
    return {"freestyle": Plain, "exact": PlainExact, "renju": PlainRenju}[board.rule].of(board)


class PlainPente(Plain):
    def __init__(self, tournament=False):
        super().__init__(19, 19, 5)
        self.tournament, self.pairs, self.plies = tournament, {1: 0, -1: 0}, 0

    def legal(self):
        def distance(cell):
            return max(abs(cell // 19 - 9), abs(cell % 19 - 9))

        if self.plies == 0:
            return [180]
        barred = self.plies == 2 and self.tournament
        return [cell for cell in super().legal() if not (barred and distance(cell) <= 2)]

    def captures(self, cell, player):
        taken = []
        for down, across in DIRECTIONS + [(-down, -across) for down, across in DIRECTIONS]:
            ray = [(cell // 19 + i * down, cell % 19 + i * across) for i in (1, 2, 3)]
            if all(0 <= number < 19 for number in ray[2]):
                cells = [19 * row + col for row, col in ray]
                if [self.grid[each] for each in cells] == [-player, -player, player]:
                    taken += cells[:2]
        return taken

    def completes(self, cell, player):
        pairs = self.pairs[player] + len(self.captures(cell, player)) // 2
        return pairs >= 5 or super().completes(cell, player)

    def push(self, cell):
        player, taken = self.turn, self.captures(cell, self.turn)
        super().push(cell)
        for each in taken:
            self.grid[each] = 0
        self.pairs[player] += len(taken) // 2
        self.plies += 1


class PlainTerni(Plain):
    JOINED = frozenset(
        frozenset(pair) for line in windows(3, 3, 3) for pair in (line[:2], line[1:])
    )

    def __init__(self, centre_opening=True, adjacent=True):
        super().__init__(3, 3, 3)
        self.centre_opening, self.adjacent = centre_opening, adjacent
        self.seen = Counter()

    def legal(self):
        empty = super().legal()
        if self.seen[tuple(self.grid), self.turn] == 3:
            return []
        if self.grid.count(self.turn) < 3:
            return [cell for cell in empty if self.centre_opening or cell != 4 or len(empty) < 9]
        return [
            9 + 9 * source + target
            for source in range(9)
            for target in empty
            if self.grid[source] == self.turn
            and (not self.adjacent or frozenset([source, target]) in self.JOINED)
        ]

    def push(self, move):
        if move >= 9:
            self.grid[move // 9 - 1] = 0
        super().push(move % 9)
        self.seen[tuple(self.grid), self.turn] += 1
