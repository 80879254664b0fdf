from collections.abc import Iterable

from typing_extensions import Self, disjoint_base

from .._game import Game, _Move
from ..player import Player

@disjoint_base
class Pente(Game):
    def __init__(self, *, tournament: bool = False) -> None: ...
    @classmethod
    def from_string(cls, text: str, turn: Player | None = None) -> Self: ...
    @classmethod
    def from_moves(cls, moves: Iterable[_Move] | str, *, tournament: bool = False) -> Self: ...
    @property
    def tournament(self) -> bool: ...
    def pairs(self, player: Player) -> int: ...
