"""The file of an opening book: the top of X's winning strategy on one square board.

An *entry* has a move of X's, and *answers* to O's replies. An answer names the next entry, and a
symmetry in which to read it and all below it. Or it is an *exit*: X still has a forced win, which
is left to the threat search. An entry's first answer is the default one, for each reply that no
other answer lists. An entry with no answers has an exit after every reply. The game starts at
entry 0.

    byte 0          8         10        12     14           18           22         26         30
         | magic: 8 | version | side: 2 | k: 2 | entries: 4 | answers: 4 | jumps: 4 | listed: 4 |

The header is little-endian. One zlib stream follows, with these columns of unsigned numbers. Each
has the lowest bytes of all its numbers, then their next bytes, and so on, which compresses better.

    Column   One for each   Bytes  Meaning
    moves    entry          2      X's cell, counted row by row from 0
    counts   entry          2      How many answers it has. They follow those of the entry before
    kinds    answer         1      0 is an exit; the nth 1 names entry n; 2 takes the next jump
    images   answer         1      An index in `Board.symmetry_maps`. The map takes the next entry's
                                   cells to this entry's
    lengths  answer         2      How many replies it lists. They follow those of the answer before
    jumps    answer of 2    4      The number of an entry
    listed   listed reply   2      Its cell, less that of the answer's reply before, if there is one

So a reader finds anything by sums, and need not parse the rest. `training/book.py` writes them.
"""

from __future__ import annotations

import itertools
import struct
import zlib
from typing import NamedTuple

MAGIC, VERSION = b"TTT-BOOK", 1
HEADER = struct.Struct("<8s3H4I")
EXIT, NEXT, JUMP = range(3)
MAX_BYTES = 1 << 26  # Unpacked.


class Edge(NamedTuple):
    entry: int | None  # None at an exit.
    symmetry: int


class Entry(NamedTuple):
    move: int
    default: Edge
    answers: dict[int, Edge]  # By reply.


def column_shapes(entries: int, answers: int, jumps: int, listed: int) -> list[tuple[int, int]]:
    """For each column in order, how many numbers it has, and of how many bytes."""
    per_answer = [(answers, 1), (answers, 1), (answers, 2)]
    return [(entries, 2), (entries, 2), *per_answer, (jumps, 4), (listed, 2)]


class _Column:
    def __init__(self, planes: list[bytes]) -> None:
        self.planes = planes

    def __getitem__(self, index: int) -> int:
        return int.from_bytes([plane[index] for plane in self.planes], "little")


class _Counts(_Column):
    """A column of lengths: number i says how many rows of another column belong to row i."""

    STRIDE = 256  # A running sum is stored once for every STRIDE numbers.

    def __init__(self, planes: list[bytes]) -> None:
        super().__init__(planes)
        starts = range(0, len(planes[0]), self.STRIDE)
        self._sums = [0, *itertools.accumulate(self._sum(at, at + self.STRIDE) for at in starts)]

    def _sum(self, start: int, end: int) -> int:
        low, high = self.planes
        return sum(low[start:end]) + (sum(high[start:end].strip(b"\0")) << 8)

    def rows(self, index: int) -> range:
        block = index // self.STRIDE
        first = self._sums[block] + self._sum(block * self.STRIDE, index)
        return range(first, first + self[index])


class BookFile:
    """Reads single entries of a book. Raises `ValueError` if the data is no book."""

    def __init__(self, data: bytes) -> None:
        if len(data) < HEADER.size or not data.startswith(MAGIC):
            raise ValueError("this is no opening book")
        _, version, side, k, *counts = HEADER.unpack_from(data)
        if version != VERSION:
            raise ValueError(f"the opening book has version {version}, not {VERSION}")
        self.side: int = side
        self.k: int = k
        shapes = column_shapes(*counts)
        body = _unpacked(data[HEADER.size :], sum(count * width for count, width in shapes))
        columns, start = [], 0
        for count, width in shapes:
            columns.append(
                [body[start + count * i : start + count * (i + 1)] for i in range(width)]
            )
            start += count * width
        moves, answers, (self._kinds,), (self._images,), lengths, jumps, listed = columns
        self._moves, self._jumps, self._listed = _Column(moves), _Column(jumps), _Column(listed)
        self._counts, self._lengths = _Counts(answers), _Counts(lengths)

    def move(self, number: int) -> int:
        """An entry's move, which is far quicker to read than the whole entry."""
        return self._moves[number]

    def entry(self, number: int) -> Entry:
        rows = self._counts.rows(number)
        seen = [self._kinds.count(kind, 0, rows.start) if kind else 0 for kind in range(3)]
        default, answers = Edge(None, 0), {}
        for row in rows:
            kind, target = self._kinds[row], None
            seen[kind] += 1
            if kind != EXIT:
                target = seen[NEXT] if kind == NEXT else self._jumps[seen[JUMP] - 1]
            answer = Edge(target, self._images[row])
            if row == rows.start:
                default = answer
            for reply in itertools.accumulate(self._listed[at] for at in self._lengths.rows(row)):
                answers[reply] = answer
        return Entry(self.move(number), default, answers)


def _unpacked(data: bytes, size: int) -> bytes:
    stream = zlib.decompressobj()
    try:
        body = stream.decompress(data, min(size, MAX_BYTES) + 1)
    except zlib.error as error:
        raise ValueError(f"the opening book is damaged: {error}") from None
    if len(body) != size or not stream.eof or stream.unused_data:
        raise ValueError("the opening book is damaged: it is not as long as its header says")
    return body
