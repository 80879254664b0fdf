"""Checks a certificate: a proof of who wins a position of k in a row.

    python checker.py FILE [MEMORY_MB [SECONDS]]

It exits with 0 only if the proof is sound. This file needs nothing but Python's standard library,
and it is all that you have to trust: it believes nothing that the certificate says.

A certificate is text, compressed with gzip. It states a position and its value, and then derives
lemmas, one on each line, from earlier ones. The last line applies them to the position. A line
only says how its lemma is derived. What the lemma then says is worked out here.

A *window* is k cells in a row, and whoever first fills one wins. Its empty cells are its *gaps*.
A lemma speaks of two players, the *hero* and the *foe*, and either may be X. It *fits* a position
if the right one is to move, the hero has a stone on each cell of `stones`, and the foe has none in
`zone`. A window is *guarded* there if it has a stone of the hero's, or at least as many gaps as the
lemma `needs` for it. The lemma says:

    The hero has one strategy for all the positions that fit. It plays only in `zone`, and looks
    only at the foe's moves from now on. No window that is guarded now is full of the foe's stones,
    and none will be until the hero has filled a window. If `wins` is true, the hero does fill one.

So wherever a lemma fits and all the windows are guarded, the hero cannot lose.

In a lemma's game either player may pass, and to name a cell that one has already is to pass. That
proves no less. The foe only gains a choice. And an extra stone never harms its owner, so where the
strategy passes, the real hero plays anywhere.
"""

from __future__ import annotations

import gzip
import io
import itertools
import os
import sys
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

__all__: list[str] = []  # From Python, call `tictactoe.proofs.check`.

FIRST_LINES = ["tictactoe certificate 1", "tictactoe certificate 2"]  # Version 2 adds hubs.
MAX_SIDE = 20
MAX_LINE_BYTES = 1 << 20
MAX_LINES = 1_000_000_000
MAX_LEMMAS = 2_000_000  # At one time. Each takes up to 1.5 KB.
# A small file can unpack to a great deal of work. So by default a file gets a base, plus an amount
# for each of its bytes, which is many times what a real proof needs.
BASE_MEMORY_MB, MEMORY_MB_PER_BYTE = 128, 0.002
BASE_SECONDS, SECONDS_PER_BYTE = 1.0, 0.001

# A set of cells is an integer, with one bit for each.
Cells = int
# One integer also holds a number for every window, from 0 to k + 1. Each window has a field of
# k + 2 bits, where n is written in tally marks, as n ones. So with k = 3, the numbers 2, 0 and 4
# are 00011 00000 01111, and `|` takes the greater of two numbers for all the windows at once.
Tallies = int
# A set of windows has k + 1 for each of its members and 0 for the rest. So `tallies & windows`
# keeps the numbers of the members, and sets all the others to 0.
Windows = int


class Refusal(Exception):
    """The certificate is no proof."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Refusal(complaint)


def members(cells: Cells) -> Iterator[int]:
    while cells:
        last = cells.bit_length() - 1
        yield last
        cells ^= 1 << last


def set_of(cells: Iterable[int]) -> Cells:
    bits = 0
    for cell in cells:
        bits |= 1 << cell
    return bits


def one_more(tallies: Tallies, windows: Windows) -> Tallies:
    """Add one to the number of each of the windows, unless it is 0 or k + 1."""
    return tallies | ((tallies << 1) & windows)


# The board.


class Grid:
    """The cells of a board, which are numbered row by row, and its windows."""

    def __init__(self, rows: int, cols: int, k: int) -> None:
        self.rows, self.cols, self.k = rows, cols, k
        places = list(itertools.product(range(rows), range(cols)))
        self.cell_at = {place: cell for cell, place in enumerate(places)}
        self.names = [f"{chr(ord('a') + col)}{row + 1}" for row, col in places]
        self.cell_named = {name: cell for cell, name in enumerate(self.names)}
        self.all_cells: Cells = (1 << len(places)) - 1

        found = set()
        for row, col in places:
            for down, right in (0, 1), (1, 0), (1, 1), (1, -1):
                run = [(row + i * down, col + i * right) for i in range(k)]
                if run[-1] in self.cell_at:
                    found.add(set_of(self.cell_at[place] for place in run))
        # For the cells of each window, the bit at which its field starts.
        self.field_of = {cells: number * (k + 2) for number, cells in enumerate(sorted(found))}
        self.full_field = (1 << (k + 1)) - 1
        self.all_ones: Tallies = sum(1 << field for field in self.field_of.values())
        self.all_windows: Windows = self.all_ones * self.full_field
        # For each cell, the windows that have it, and those that do not.
        self.through: list[Windows] = [0] * len(places)
        for cells, field in self.field_of.items():
            for cell in members(cells):
                self.through[cell] |= self.full_field << field
        self.beside: list[Windows] = [self.all_windows ^ windows for windows in self.through]

    def meeting(self, cells: Cells) -> Windows:
        """The windows that have any of the cells."""
        windows = 0
        for cell in members(cells):
            windows |= self.through[cell]
        return windows

    def nonzero(self, tallies: Tallies) -> Windows:
        """The windows whose number is not 0."""
        return (tallies & self.all_ones) * self.full_field

    def short_of(self, needs: Tallies, cells: Cells) -> Windows:
        """The windows that have fewer of the cells than they need."""
        for cell in members(cells):
            needs &= (needs >> 1) | self.beside[cell]  # Each window through it loses a mark.
        return self.nonzero(needs)


# The rules of proof. Each says why it is sound.


class Lemma(NamedTuple):
    """The top of this file says what it means."""

    wins: bool
    hero_to_move: bool  # Or else the foe is to move.
    stones: Cells
    zone: Cells
    needs: Tallies  # No window has k + 1 gaps. One that needs so many must have a hero's stone.


def line(grid: Grid, cells: Cells) -> Lemma:
    """The hero has filled a window. One that still has a gap is not full of the foe's stones."""
    require(cells in grid.field_of, "these cells are not a window")
    return Lemma(wins=True, hero_to_move=False, stones=cells, zone=0, needs=grid.all_ones)


def pairs(grid: Grid, cells: list[int]) -> Lemma:
    """The hero answers either cell of a pair with the other, so the foe never gets both.

    A window that includes a pair needs no gaps. Nothing is promised for the others.
    """
    require(len(cells) % 2 == 0, "a cell has no partner")
    require(len(set(cells)) == len(cells), "the pairs overlap")
    paired = 0
    for one, other in zip(cells[::2], cells[1::2], strict=True):
        paired |= grid.through[one] & grid.through[other]
    needs = grid.all_windows ^ paired
    return Lemma(wins=False, hero_to_move=False, stones=0, zone=set_of(cells), needs=needs)


def hub(grid: Grid, one: list[int], other: list[int]) -> Lemma:
    """Each list is a cell of the *hub*, p or q, and then pairs, which are that cell's *spokes*.

    A spoke of p may share cells with those of q. Call a window p's if it has p and a spoke of p.
    If the foe's first move on these cells is in p's list, the hero takes q, which stops all of q's
    windows. The hero then keeps to the spokes of p. If the foe has just taken a cell of one, p
    takes that cell's place: it is in each of p's windows, and the foe does not have it. If the
    first move is only in q's list, the same holds with p and q swapped. The foe never gets both.
    """
    require(one and other, "a cell of a hub is missing")
    p, q = one[0], other[0]
    require(not {p, q} & {*one[1:], *other[1:]}, "a spoke has a cell of its hub")
    needs = pairs(grid, [p, q]).needs
    for anchor, *spokes in one, other:
        needs &= pairs(grid, spokes).needs | grid.beside[anchor]
    return Lemma(wins=False, hero_to_move=False, stones=0, zone=set_of(one + other), needs=needs)


def move(grid: Grid, after: Lemma, cells: Cells) -> Lemma:
    """The hero takes a cell, or with none passes, and then follows the lemma `after`.

    The cell joins the zone, so the foe does not have it. Its stone guards every window through it.
    """
    require(not after.hero_to_move, "after a move, the foe must be to move")
    require(cells.bit_count() <= 1, "a move takes at most one cell")
    needs = after.needs & (grid.all_windows ^ grid.meeting(cells))
    return Lemma(after.wins, True, after.stones & ~cells, after.zone | cells, needs)


def widen(grid: Grid, lemma: Lemma, cells: Cells) -> Lemma:
    """With more cells in its zone, a lemma fits fewer positions, and so is still true.

    Each cell of the zone is a gap or has a stone of the hero's. So a window with as many cells in
    the zone as it needs gaps is guarded wherever the lemma fits, and may as well need none.
    """
    zone = lemma.zone | cells
    needs = lemma.needs & grid.short_of(lemma.needs, zone)
    return Lemma(lemma.wins, lemma.hero_to_move, lemma.stones, zone, needs)


def replies(grid: Grid, usual: Lemma, answers: list[tuple[Lemma, Cells]]) -> Lemma:
    """The foe moves. Each answer is a lemma for the cells that are listed with it. `usual`, widened
    by all of those, is the lemma for any other move, and for a pass.

    The new lemma asks for all that any of them asks for, and the foe's stone must not spoil that.
    So the stone must lie outside the zone of the lemma that answers it, and each window that it
    could lie in needs one more gap. But one that needs none is guarded whatever it loses.
    """
    listed = 0
    for _, cells in answers:
        listed |= cells
    if unanswered := usual.zone & ~listed:
        raise Refusal(f"the reply {grid.names[min(members(unanswered))]} has no answer")
    wins, hero_to_move, stones, zone, needs = widen(grid, usual, listed)
    require(hero_to_move, "after a reply, the hero must be to move")
    needs = one_more(needs, grid.all_windows)
    for answer, cells in answers:
        require(answer.hero_to_move, "after a reply, the hero must be to move")
        require(not cells & answer.zone, "a reply lies in the zone of its answer")
        wins, stones, zone = wins and answer.wins, stones | answer.stones, zone | answer.zone
        needs |= one_more(answer.needs, grid.meeting(cells))
    return Lemma(wins, False, stones, zone, needs)


def join(grid: Grid, one: Lemma, other: Lemma) -> Lemma:
    """The hero plays two games side by side, and answers in the zone where the foe has moved.

    Each strategy is shown only the moves in its own zone. Had the foe's other stones been there
    from the start, its lemma would still fit and it would play the same. So it still stops each
    window for which it needs no gaps. Nothing is promised for the other windows, and no win. A hero
    who is to move starts in the first game.
    """
    require(not other.hero_to_move, "the foe must be to move in the second lemma")
    require(not one.zone & other.zone, "the zones overlap")
    needs = grid.nonzero(one.needs) & grid.nonzero(other.needs)
    return Lemma(False, one.hero_to_move, one.stones | other.stones, one.zone | other.zone, needs)


def mirror(grid: Grid, lemma: Lemma, flips: list[str]) -> Lemma:
    """A mirror image of the board has the same windows, so the image of a lemma is a lemma."""
    places = list(grid.cell_at)
    require(len(flips) <= 3, "no image takes more than three flips")
    for flip in flips:
        if flip == "rows":
            places = [(grid.rows - 1 - row, col) for row, col in places]
        elif flip == "columns":
            places = [(row, grid.cols - 1 - col) for row, col in places]
        else:
            require(flip == "diagonal" and grid.rows == grid.cols, "the board has no such flip")
            places = [(col, row) for row, col in places]

    def image(cells: Cells) -> Cells:
        return set_of(grid.cell_at[places[cell]] for cell in members(cells))

    needs = 0
    for cells, field in grid.field_of.items():
        needs |= ((lemma.needs >> field) & grid.full_field) << grid.field_of[image(cells)]
    return Lemma(lemma.wins, lemma.hero_to_move, image(lemma.stones), image(lemma.zone), needs)


def apply(grid: Grid, lemma: Lemma, hero: Cells, foe: Cells, hero_to_move: bool) -> None:
    """Refuse the lemma unless it shows that the hero cannot lose with these stones on the board."""
    require(lemma.hero_to_move == hero_to_move, "the lemma has the wrong side to move")
    require(not lemma.stones & ~hero, "the lemma counts on a stone that is not there")
    require(not lemma.zone & foe, "the foe has a stone in the lemma's zone")
    gaps = grid.all_cells & ~hero & ~foe
    unguarded = grid.short_of(lemma.needs, gaps) & ~grid.meeting(hero)
    require(not unguarded, "the lemma leaves a window unguarded")


# The file.


class Theorem(NamedTuple):
    """`rows` have X, O and dots. `value` is 1, 0 or -1 for the side whose `turn` it is."""

    rows: list[str]
    k: int
    turn: str
    value: int
    steps: int = 0

    def stones_of(self, symbols: str) -> Cells:
        return set_of(cell for cell, mark in enumerate("".join(self.rows)) if mark in symbols)

    def __str__(self) -> str:
        other = "O" if self.turn == "X" else "X"
        result = {1: f"{self.turn} wins", 0: "A draw", -1: f"{other} wins"}[self.value]
        return f"{result} with {self.k} in a row and {self.turn} to move in {'/'.join(self.rows)}"


class Reader:
    """Hands out the words of one line after another, and counts the lines."""

    def __init__(self, file: io.BufferedIOBase) -> None:
        self.file, self.number = file, 0

    def words(self) -> list[str]:
        self.number += 1
        if self.number > MAX_LINES:
            raise Refusal(f"a certificate has at most {MAX_LINES:,} lines")
        text = self.file.readline(MAX_LINE_BYTES)
        if not text.endswith(b"\n"):
            require(len(text) < MAX_LINE_BYTES, f"a line has at most {MAX_LINE_BYTES:,} bytes")
            raise Refusal("the proof ends too soon")
        require(text.isascii(), "this is not ASCII text")
        return text[:-1].decode().split(" ")

    def field(self, name: str) -> str:
        words = self.words()
        require(len(words) == 2 and words[0] == name, f"expected {name!r} and one more word")
        return words[1]


def number_in(word: str, most: int, what: str) -> int:
    if not (word.isdigit() and len(word) < 10 and 1 <= int(word) <= most):
        raise Refusal(f"{what} must be from 1 to {most}, not {word[:20]!r}")
    return int(word)


def groups_of(words: list[str]) -> list[list[str]]:
    """Split at each bar."""
    bars = [-1, *(place for place, word in enumerate(words) if word == "|"), len(words)]
    return [words[start + 1 : end] for start, end in itertools.pairwise(bars)]


def read_theorem(reader: Reader) -> Theorem:
    first = " ".join(reader.words())
    require(first in FIRST_LINES, f"the first line must be {FIRST_LINES[-1]!r}, not {first[:40]!r}")
    rows = reader.field("board").split("/")
    require(all(len(row) == len(rows[0]) for row in rows), "the rows differ in length")
    require(len(rows) <= MAX_SIDE and 1 <= len(rows[0]) <= MAX_SIDE, "a side has 1 to 20 cells")
    require(set("".join(rows)) <= set("XO."), "a cell must be X, O or a dot")
    k = number_in(reader.field("k"), max(len(rows), len(rows[0])), "k")
    turn = reader.field("turn")
    require(turn in ("X", "O"), "the turn must be X or O")
    value = reader.field("value")
    require(value in ("1", "0", "-1"), "the value must be 1, 0 or -1")
    return Theorem(rows, k, turn, int(value))


class Proof:
    """The lemmas so far. A step names one by how far back it is, so 1 is the latest."""

    def __init__(self, theorem: Theorem, memory_mb: float = BASE_MEMORY_MB) -> None:
        self.theorem = theorem
        self.grid = Grid(len(theorem.rows), len(theorem.rows[0]), theorem.k)
        self.lemmas: list[Lemma] = []
        largest = Lemma(True, True, self.grid.all_cells, self.grid.all_cells, self.grid.all_windows)
        lemma_bytes = sum(map(sys.getsizeof, [largest, *largest]))
        self.most_lemmas = int(min(MAX_LEMMAS, memory_mb * 2**20 / lemma_bytes))

    def lemma(self, words: list[str]) -> Lemma:
        """That of the first word. It can only be an earlier one, so no proof goes in a circle."""
        require(words, "a lemma is missing")
        require(self.lemmas, "there is no earlier lemma")
        back = number_in(words[0], len(self.lemmas), "the way back to an earlier lemma")
        return self.lemmas[-back]

    def cell_list(self, names: list[str]) -> list[int]:
        try:
            return [self.grid.cell_named[name] for name in names]
        except KeyError as error:
            raise Refusal(f"{error.args[0][:20]!r} is no cell of this board") from None

    def cells(self, names: list[str]) -> Cells:
        return set_of(self.cell_list(names))

    def derive(self, rule: str, words: list[str]) -> Lemma:
        grid = self.grid
        if rule == "line":
            return line(grid, self.cells(words))
        if rule == "pairs":
            plain, *lists = map(self.cell_list, groups_of(words))
            require(len(lists) % 2 == 0, "a hub takes two lists")
            lemma = pairs(grid, plain)
            for one, other in zip(lists[::2], lists[1::2], strict=True):
                lemma = join(grid, lemma, hub(grid, one, other))
            return lemma
        if rule == "move":
            return move(grid, self.lemma(words), self.cells(words[1:]))
        if rule == "widen":
            return widen(grid, self.lemma(words), self.cells(words[1:]))
        if rule == "replies":
            usual, *groups = groups_of(words)
            require(len(usual) == 1, "the first lemma of `replies` takes no cells")
            answers = [(self.lemma(group), self.cells(group[1:])) for group in groups]
            return replies(grid, self.lemma(usual), answers)
        if rule == "join":
            require(len(words) == 2, "`join` takes two lemmas")
            return join(grid, self.lemma(words), self.lemma(words[1:]))
        if rule == "mirror":
            return mirror(grid, self.lemma(words), words[1:])
        raise Refusal(f"there is no rule {rule[:20]!r}")

    def take_step(self, rule: str, words: list[str]) -> None:
        if rule == "keep":  # Of the latest lemmas, forget all but some. That saves memory.
            require(words, "`keep` takes a count")
            count = number_in(words[0], len(self.lemmas), "the count of lemmas to choose from")
            self.lemmas[-count:] = [self.lemma([word]) for word in words[1:]]
        else:
            self.lemmas.append(self.derive(rule, words))
        if len(self.lemmas) > self.most_lemmas:
            require(len(self.lemmas) <= MAX_LEMMAS, "there are too many lemmas at one time")
            raise Refusal("this takes too much memory: allow more with memory_mb (--memory-mb)")

    def conclude(self, words: list[str]) -> None:
        """A win takes the winner's lemma. A draw takes the mover's, and then the other side's."""
        theorem = self.theorem
        mover = theorem.stones_of(theorem.turn)
        other = theorem.stones_of("XO") & ~mover
        has_won = any(not cells & ~mover for cells in self.grid.field_of)
        require(not has_won, "the side to move has a full window already")
        claims = []  # Each has the hero's stones, the foe's, and whether the hero is to move.
        if theorem.value >= 0:
            claims.append((mover, other, True))
        if theorem.value <= 0:
            claims.append((other, mover, False))
        require(len(words) == len(claims), "a win takes one lemma, and a draw two")
        for word, (hero, foe, hero_to_move) in zip(words, claims, strict=True):
            lemma = self.lemma([word])
            require(lemma.wins or theorem.value == 0, "the lemma does not show a win")
            apply(self.grid, lemma, hero, foe, hero_to_move)


def take_steps(proof: Proof, reader: Reader) -> Iterator[int]:
    """Take the steps, and then the conclusion. Yield how many were taken since the last time."""
    while (words := reader.words())[0] != "conclude":
        proof.take_step(words[0], words[1:])
        yield 1
    proof.conclude(words[1:])
    require(not reader.file.read(1), "the file goes on after its conclusion")


def check(
    path: str,
    memory_mb: float | None = None,
    seconds: float | None = None,
    on_step: Callable[[int], object] = lambda steps: None,
    steps_of: Callable[[Proof, Reader], Iterator[int]] = take_steps,
) -> Theorem:
    """Return what the file proves, or raise a `Refusal` that names the line at fault."""
    size = os.path.getsize(path) if os.path.isfile(path) else 1 << 30  # A pipe's is not known.
    memory_mb = memory_mb or BASE_MEMORY_MB + MEMORY_MB_PER_BYTE * size
    seconds = seconds or BASE_SECONDS + SECONDS_PER_BYTE * size
    with gzip.open(path) as file:
        reader = Reader(file)
        try:
            proof = Proof(read_theorem(reader), memory_mb)
            # The processor's time counts. The wall clock is asked first, as it is quicker to read.
            wall_end, processor_end = time.monotonic() + seconds, time.thread_time() + seconds
            steps = 0
            for taken in steps_of(proof, reader):
                steps += taken
                on_step(steps)
                if time.monotonic() > wall_end and time.thread_time() > processor_end:
                    raise Refusal("this takes too long: allow more with time (--time)")
        except Refusal as refusal:
            raise Refusal(f"line {reader.number}: {refusal}") from None
        except MemoryError:
            raise Refusal(f"line {reader.number}: there is too little memory to go on") from None
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise Refusal(f"line {reader.number}: this is not sound gzip data: {error}") from None
    return proof.theorem._replace(steps=steps + 1)


def main(arguments: list[str]) -> int:
    if not 1 <= len(arguments) <= 3 or not all(word.isdecimal() for word in arguments[1:]):
        print("usage: python checker.py FILE [MEMORY_MB [SECONDS]]", file=sys.stderr)
        return 2
    try:
        theorem = check(arguments[0], *map(int, arguments[1:]))  # type: ignore[arg-type]
    except (Refusal, OSError) as error:
        print(f"Not proven: {error}", file=sys.stderr)
        return 1
    print(f"Proven in {theorem.steps:,} steps: {theorem}")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
