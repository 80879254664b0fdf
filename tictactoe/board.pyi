from collections.abc import Iterable
from typing import Any

from typing_extensions import Self, disjoint_base

from ._game import Game, _Move
from .player import Player

__all__ = ["Board"]

@disjoint_base
class Board(Game):
    def __init__(
        self,
        rows: int = 3,
        cols: int | None = None,
        k: int | None = None,
        *,
        turn: Player = ...,
        rule: str = "freestyle",
    ) -> None: ...
    @classmethod
    def from_string(
        cls, text: str, k: int | None = None, turn: Player | None = None, *, rule: str | None = None
    ) -> Self: ...
    @classmethod
    def from_array(
        cls,
        array: Any,
        k: int | None = None,
        turn: Player | None = None,
        *,
        rule: str = "freestyle",
    ) -> Self: ...
    @classmethod
    def from_moves(
        cls,
        moves: Iterable[_Move] | str,
        rows: int = 3,
        cols: int | None = None,
        k: int | None = None,
        *,
        turn: Player = ...,
        rule: str = "freestyle",
    ) -> Self: ...
    @property
    def rule(self) -> str: ...
    def forbidden_moves(self) -> list[int]: ...
    def _central_move(self) -> int: ...
    def _own_symmetry_maps(self) -> list[tuple[int, ...]]: ...

def restore_board(text: str) -> Board: ...
