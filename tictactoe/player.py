"""The two players."""

from __future__ import annotations

from enum import IntEnum

__all__ = ["O", "Player", "X"]


class Player(IntEnum):
    """X is 1 and O is -1, as in `Board.to_numpy`.

    >>> str(X.opponent), int(O)
    ('O', -1)
    """

    X = 1
    O = -1

    @property
    def opponent(self) -> Player:
        """The other player."""
        return O if self is X else X

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"Player.{self.name}"

    def __format__(self, spec: str) -> str:
        as_number = spec[-1:].isalpha() and spec[-1] != "s"
        return format(int(self) if as_number else self.name, spec)


X = Player.X
O = Player.O
