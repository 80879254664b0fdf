"""Two relatives of the m,n,k game, with `Board`'s names wherever they mean the same."""

from .._public import publish
from ._pente import Pente
from ._terni import TerniLapilli

__all__ = ["Pente", "TerniLapilli"]

publish(__name__)
