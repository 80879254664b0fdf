"""Monte Carlo tree search on many boards in step, with your own network or random playouts."""

from .._public import publish
from ._search import Result, search

__all__ = ["Result", "search"]

publish(__name__)
