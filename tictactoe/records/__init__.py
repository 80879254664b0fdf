"""Game files: SGF, Piskvork's `.psq`, plain move lists, and the databases and sites of players."""

from .._public import publish
from ._files import iterate, read, to_bytes, write
from ._record import Record

__all__ = ["Record", "iterate", "read", "to_bytes", "write"]

publish(__name__)
