"""The protocol's lines, as both sides read them."""

from __future__ import annotations


def first_word(line: str) -> tuple[str, str]:
    """A line's first word in upper case, and the rest of it."""
    word, rest = [*line.split(None, 1), "", ""][:2]
    return word.upper(), rest
