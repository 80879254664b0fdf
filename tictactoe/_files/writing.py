"""Writes files so that a failure loses nothing."""

from __future__ import annotations

import contextlib
import errno
import os
import stat
from collections.abc import Iterator
from typing import BinaryIO

from .. import _checks as checks
from .._checks import Path
from ..errors import RecordError
from .reading import MAX_FILE_BYTES

NEW_FILE_MODE = 0o666  # The umask takes its part from this.
ANY_WRITE_BIT = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def write_whole(path: Path, data: bytes) -> None:
    """Replace the file in one step, so that a failure leaves the old one.

    The file keeps its owner and its permissions, and one that is read-only is refused.
    """
    name = checks.path(path)
    check_size(len(data), name)
    if is_stream(name):
        with errors_naming(name), open(name, "wb") as stream:
            stream.write(data)
    else:
        with replacing(name) as file:
            file.write(data)


@contextlib.contextmanager
def replacing(name: str) -> Iterator[BinaryIO]:
    """As `write_whole`, for a file of any size that is written piece by piece."""
    target = os.path.realpath(name)
    with errors_naming(name):
        old = replaceable_status(target)
        with _draft_beside(target, old) as draft:
            yield draft
            draft.flush()
            looks_like_old = old is None or _copy_access(target, old, draft.fileno())
            os.fsync(draft.fileno())
            draft.close()
            if looks_like_old:
                os.replace(draft.name, target)
            else:
                # Only root can give a file away, so somebody else's file is written where it is.
                # The draft has at least shown that there is room.
                import shutil

                shutil.copyfile(draft.name, target)


def check_writable(path: Path) -> None:
    """Raise now what `write_whole` would raise after the work. Nothing is changed."""
    name = checks.path(path)
    if is_stream(name):
        return
    target = os.path.realpath(name)
    with errors_naming(name), _draft_beside(target, replaceable_status(target)):
        pass


def check_size(size: int, name: str) -> None:
    """Refuse to write a file that could not be read again."""
    if size > MAX_FILE_BYTES:
        raise RecordError(f"a file has at most {MAX_FILE_BYTES >> 20} MB: write several", name)


def is_stream(name: str) -> bool:
    """Whether this is a device or a pipe, which can be written to but not replaced."""
    return os.path.exists(name) and not os.path.isfile(name) and not os.path.isdir(name)


def replaceable_status(name: str) -> os.stat_result | None:
    """The file's status, or `None` if there is no file. Raises unless it may be changed."""
    try:
        status = os.stat(name)
    except FileNotFoundError:
        if not os.path.isdir(os.path.dirname(name) or "."):
            raise FileNotFoundError(errno.ENOENT, "its folder does not exist", name) from None
        return None
    if stat.S_ISDIR(status.st_mode):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), name)
    # The system lets root write anything, and lets anyone rename over a read-only file.
    if not status.st_mode & ANY_WRITE_BIT or not os.access(name, os.W_OK):
        raise PermissionError(errno.EACCES, "the file is read-only", name)
    return status


@contextlib.contextmanager
def errors_naming(name: str) -> Iterator[None]:
    """Make an `OSError` name the user's file, and not a draft or no file at all."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), name) from None


@contextlib.contextmanager
def _draft_beside(target: str, old: os.stat_result | None) -> Iterator[BinaryIO]:
    """A new file that is gone afterwards. If it is to replace one, it starts out private."""
    name = os.path.join(os.path.dirname(target), f".tictactoe-{os.urandom(6).hex()}.tmp")
    mode = NEW_FILE_MODE if old is None else old.st_mode & (stat.S_IRUSR | stat.S_IWUSR)
    try:
        with open(name, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as draft:
            yield draft
    finally:
        with contextlib.suppress(OSError):
            os.remove(name)


def _copy_access(target: str, old: os.stat_result, draft: int) -> bool:
    """Give the draft the old file's owner and permissions, and say whether that was allowed."""
    if os.name != "posix":
        return True
    new = os.fstat(draft)
    try:
        if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
            os.fchown(draft, old.st_uid, old.st_gid)
        _copy_access_list(target, draft)
        os.fchmod(draft, stat.S_IMODE(old.st_mode))
    except OSError:
        return False
    return True


def _copy_access_list(target: str, draft: int) -> None:
    """Linux keeps the permissions of further users and groups in an extended attribute."""
    if not hasattr(os, "getxattr"):
        return
    attribute = "system.posix_acl_access"
    try:
        access_list = os.getxattr(target, attribute)
    except OSError:
        with contextlib.suppress(OSError):  # The draft may have inherited one from its folder.
            os.removexattr(draft, attribute)
    else:
        os.setxattr(draft, attribute, access_list)
