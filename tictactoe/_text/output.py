"""Writes files so that a failure loses nothing."""

from __future__ import annotations

import contextlib
import os
import stat

from ..errors import RecordError
from .files import MAX_FILE_BYTES, Path, name_of


def write_whole(path: Path, data: bytes) -> None:
    """Replace the file in one step, so that a failure leaves the old one."""
    name = name_of(path)
    if len(data) > MAX_FILE_BYTES:
        raise RecordError(f"a file has at most {MAX_FILE_BYTES >> 20} MB: write several", name)
    if os.path.exists(name) and not os.path.isfile(name):  # A device or a pipe is not replaced.
        with open(name, "wb") as file:
            file.write(data)
        return
    target = os.path.realpath(name)
    draft = os.path.join(os.path.dirname(target), f".tictactoe-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(FileNotFoundError):
            os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
        os.replace(draft, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), name) from None
    finally:
        with contextlib.suppress(OSError):
            os.remove(draft)
