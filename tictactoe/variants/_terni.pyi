from collections.abc import Iterable

from typing_extensions import Self, disjoint_base

from .._game import Game, _Move
from ..player import Player

OPTIONS: dict[str, str]

@disjoint_base
class TerniLapilli(Game):
    def __init__(self, *, centre_opening: bool = True, adjacent: bool = True) -> None: ...
    @classmethod
    def from_string(cls, text: str, turn: Player | None = None) -> Self: ...
    @classmethod
    def from_moves(
        cls, moves: Iterable[_Move] | str, *, centre_opening: bool = True, adjacent: bool = True
    ) -> Self: ...
    @property
    def centre_opening(self) -> bool: ...
    @property
    def adjacent(self) -> bool: ...
