"""Writes the top of a strategy in the format that tictactoe/engine/_book_file.py describes."""

from __future__ import annotations

import itertools
import zlib

from exits import answers_to
from strategy import Move

from tictactoe import Board
from tictactoe.engine._book import Symmetries
from tictactoe.engine._book_file import (
    EXIT,
    HEADER,
    JUMP,
    MAGIC,
    NEXT,
    VERSION,
    Edge,
    column_shapes,
)

# X's move and the answers with their replies, the usual one first.
Row = tuple[int, tuple[tuple[Edge, tuple[int, ...]], ...]]
NO_ENTRY = Edge(None, 0)


def pack(kept: list[Move], board: Board) -> bytes:
    """The file for moves as `moves_to_keep` lists them."""
    rows = _distinct_rows(kept, Symmetries(board))
    moves, counts, kinds, images, lengths, jumps, listed = columns = [[] for _ in range(7)]
    order, numbers = [len(rows) - 1], {}
    for row in order:  # It grows meanwhile.
        move, answers = rows[row]
        moves.append(move)
        counts.append(len(answers))
        for (target, symmetry), replies in answers:
            if target is None:
                kinds.append(EXIT)
            elif target in numbers and rows[target][1]:  # A bare move is shorter than a jump to it.
                kinds.append(JUMP)
                jumps.append(numbers[target])
            else:
                kinds.append(NEXT)
                numbers[target] = len(order)
                order.append(target)
            images.append(symmetry)
            lengths.append(len(replies))
            listed += [cell - before for before, cell in itertools.pairwise((0, *replies))]
    sizes = len(moves), len(kinds), len(jumps), len(listed)
    stream, parts = zlib.compressobj(9, memLevel=9), []
    for column, (_, width) in zip(columns, column_shapes(*sizes), strict=True):
        for byte in range(width):
            parts.append(stream.compress(bytes(number >> 8 * byte & 255 for number in column)))
            parts.append(stream.flush(zlib.Z_BLOCK))  # So that each gets codes of its own.
    header = HEADER.pack(MAGIC, VERSION, board.rows, board.k, *sizes)
    return b"".join([header, *parts, stream.flush()])


def _distinct_rows(kept: list[Move], symmetries: Symmetries) -> list[Row]:
    """Moves that differ only past the exit share a row. The game's first move has the last."""
    rows: dict[Row, int] = {}
    row_of: dict[Move, int] = {}
    for move in reversed(kept):
        usual, by_reply = NO_ENTRY, {}
        for place, (lemma, cells) in enumerate(answers_to(move, symmetries)):
            is_kept = isinstance(lemma.step, Move) and lemma.step in row_of
            answer = Edge(row_of[lemma.step], lemma.symmetry) if is_kept else NO_ENTRY
            usual = usual if place else answer
            by_reply.update(dict.fromkeys(cells, answer))
        groups: dict[Edge, list[int]] = {}
        for cell, answer in sorted(by_reply.items()):
            if answer != usual:
                groups.setdefault(answer, []).append(cell)
        answers = ((usual, ()), *((answer, tuple(cells)) for answer, cells in groups.items()))
        row = move.cell, answers if groups or usual != NO_ENTRY else ()
        row_of[move] = rows.setdefault(row, len(rows))
    return list(rows)
