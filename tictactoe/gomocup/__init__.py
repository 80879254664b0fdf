"""The Gomocup protocol: our engine's side of it, and outside engines as players."""

from .._public import publish
from ._brain import Brain, BrainError
from ._server import main, serve

__all__ = ["Brain", "BrainError", "main", "serve"]

publish(__name__)
