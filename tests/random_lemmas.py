"""Derives lemmas at random by the checker's rules, and tests each against plain search."""

import functools
import random

from reference import windows

SHAPES = [
    (1, 4, 2), (1, 5, 3), (5, 1, 2), (2, 2, 2), (2, 3, 2), (1, 7, 2), (1, 7, 3), (2, 3, 3),
    (1, 1, 1), (2, 2, 1), (2, 4, 3), (3, 3, 3), (3, 3, 2), (8, 1, 4), (4, 2, 4),
]  # fmt: skip


def bits(cells):
    return [1 << cell for cell in range(cells.bit_length()) if cells >> cell & 1]


def fills(stones, some_windows):
    return any(not window & ~stones for window in some_windows)


class Minimax:
    def __init__(self, rows, cols, k):
        self.windows = {sum(1 << cell for cell in window) for window in windows(rows, cols, k)}
        self.cells = (1 << rows * cols) - 1
        self.value = functools.cache(self._value)

    def _value(self, mover, other):
        if fills(other, self.windows):
            return -1
        empties = bits(self.cells & ~mover & ~other)
        return max((-self.value(other, mover | cell) for cell in empties), default=0)

    def keeps_its_word(self, lemma, guarded, hero, foe):
        """What a lemma says: the hero stays in the zone, and only guarded windows count."""

        @functools.cache
        def succeeds(hero, foe, hero_to_move):
            if fills(foe, guarded):
                return False
            if fills(hero, self.windows):
                return True
            empty = self.cells & ~hero & ~foe
            if not empty:
                return not lemma.wins
            if hero_to_move:
                moves = bits(empty & lemma.zone) or [0]
                return any(succeeds(hero | cell, foe, False) for cell in moves)
            return all(succeeds(hero, foe | cell, True) for cell in bits(empty))

        return succeeds(hero, foe, lemma.hero_to_move)


def random_hub(checker, grid, rng, careless):
    """Unless it is `careless`, each spoke lies in a window through its anchor, beside that."""
    lists = []
    for anchor in rng.choices(bits(grid.all_cells), k=2):
        passing = [window for window in grid.field_of if careless or window & anchor]
        cells = [anchor]
        for window in rng.sample(passing, min(rng.randint(1, 2), len(passing))):
            others = bits(window if careless else window & ~anchor)
            cells += rng.sample(others, min(2, len(others)))
        lists.append([cell.bit_length() - 1 for cell in cells])
    return checker.hub(grid, *lists)


def derive(checker, grid, known, rng):
    """One step. Most are well formed, and the rest try the checker's demands."""

    def some(cells, most):
        return sum(rng.sample(bits(cells), min(rng.randint(0, most), cells.bit_count())))

    def lemma(suits=lambda lemma: True):
        """Small lemmas are preferred, since they fit more positions."""
        tried = rng.choices(known, k=30)
        suited = [each for each in tried if careless or suits(each)] or tried
        suited = [each for each in suited if not (holding and each.stones)] or suited
        return min(suited[:2], key=lambda each: (each.zone | each.stones).bit_count())

    careless = rng.random() < 0.2
    holding = rng.random() < 0.4  # Or else lemmas that stop the foe would be few.
    rules = ["line", "widen", "mirror", "hub", *["pairs", "move", "replies", "join"] * 3]
    rule = rng.choice(rules) if known else "line"
    if rule == "line":
        return checker.line(grid, rng.choice(list(grid.field_of)))
    if rule == "pairs":
        chosen = rng.choices(list(grid.field_of), k=rng.choice([0, 1, 1, 2, 3]))
        cells = [cell for window in chosen for cell in rng.sample(bits(window), min(2, grid.k))]
        return checker.pairs(grid, [cell.bit_length() - 1 for cell in cells])
    if rule == "hub":
        return random_hub(checker, grid, rng, careless)
    if rule == "move":
        after = lemma(lambda each: not each.hero_to_move)
        cells = rng.choice([after.stones, after.stones, grid.all_cells])
        return checker.move(grid, after, rng.choice([0, *bits(cells), *bits(cells)]))
    if rule == "widen":
        return checker.widen(grid, lemma(), some(grid.all_cells, 2))
    if rule == "join":
        one = lemma()
        other = lemma(lambda each: not each.hero_to_move and not each.zone & one.zone)
        return checker.join(grid, one, other)
    if rule == "mirror":
        flips = rng.choices(["rows", "columns", "diagonal"], k=rng.randint(0, 3))
        return checker.mirror(grid, lemma(), flips)
    wins = rng.random() < 0.5

    def answer(cell):
        return lemma(lambda each: each.hero_to_move and each.wins >= wins and not each.zone & cell)

    usual = answer(0)
    listed = bits(usual.zone | some(grid.all_cells, 1))
    answers = [(answer(cell), cell) for cell in listed if rng.random() < 0.97]
    return checker.replies(grid, usual, answers)


def is_true(checker, grid, minimax, lemma, rng):
    """On one position, which most often fits the lemma, with few stones of the hero's to spare."""

    def some(cells, share):
        return sum(cell for cell in bits(cells) if rng.random() < share)

    hero = lemma.stones | some(grid.all_cells, rng.choice([0, 0, 0.2, 0.4]))
    foe = some(grid.all_cells & ~hero & ~some(lemma.zone, 0.95), rng.choice([0, 0.3, 0.6, 1]))
    guarded = [
        window
        for window, field in grid.field_of.items()
        if window & hero
        or (window & ~foe).bit_count() >= (lemma.needs >> field & grid.full_field).bit_count()
    ]
    if not foe & lemma.zone and not minimax.keeps_its_word(lemma, guarded, hero, foe):
        return False
    try:
        checker.apply(grid, lemma, hero, foe, lemma.hero_to_move)
    except checker.Refusal:
        return True
    if fills(foe, minimax.windows):
        return False
    if fills(hero, minimax.windows):
        return True
    value = minimax.value(hero, foe) if lemma.hero_to_move else -minimax.value(foe, hero)
    return value >= lemma.wins


def first_false_lemma(checker, shape, seed, count, positions=6):
    """Try `count` steps with the module `checker`. Return a false lemma, if it allows one."""
    rng, grid, minimax = random.Random(seed), checker.Grid(*shape), Minimax(*shape)
    assert set(grid.field_of) == minimax.windows
    known = []
    for _ in range(count):
        try:
            lemma = derive(checker, grid, known, rng)
        except checker.Refusal:
            continue
        if lemma not in known:
            known.append(lemma)
            if not all(is_true(checker, grid, minimax, lemma, rng) for _ in range(positions)):
                return lemma
    return None
