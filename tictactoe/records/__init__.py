"""Game files: Piskvork's `.psq`, SGF, plain move lists and pente.org's game text."""

from .._public import publish
from ._files import iterate, read, to_bytes, write
from ._record import Record

__all__ = ["Record", "iterate", "read", "to_bytes", "write"]

publish(__name__)
