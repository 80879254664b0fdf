"""Writes files so that nobody's work is lost. Every path that is written goes through `guard`."""

from __future__ import annotations

import contextlib
import errno
import itertools
import os
import stat
import sys
import threading
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

from .. import _checks as checks
from .._checks import Path
from ..errors import RecordError
from .reading import MAX_FILE_BYTES

NEW_FILE_MODE = 0o666  # Less the umask.
PRIVATE_MODE = 0o600
ANY_WRITE_BIT = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
MAX_STEM = 50  # Of the files that we name: a name has at most 255 bytes, and a letter up to 4.

# By real path, the thread that may enter the guard of that path again.
_owners: dict[str, int] = {}
_lock_descriptors: set[int] = set()


class Output:
    """A guarded path, which may be written any number of times.

    `old_amount` says how much work of the same kind the file held, such as its number of games.
    While the file holds less than that, the old one is kept beside it, under the name in `copy`.
    """

    def __init__(self, name: str, old_amount: float = 0) -> None:
        self.name, self.old_amount = name, old_amount
        self.copy: str | None = None
        self._path = os.path.abspath(name)  # A player may change the working folder.

    def write(self, data: bytes, amount: float = 0) -> None:
        """Replace the file with `data`, which holds `amount` of work."""
        if len(data) > MAX_FILE_BYTES:  # It could not be read again.
            cause = f"a file has at most {MAX_FILE_BYTES >> 20} MB: write several"
            raise RecordError(cause, self.name)
        with self.replacing(amount) as file:
            file.write(data)

    def keep_old(self) -> None:
        """Have `replacing` keep a copy of the file that is there."""
        self.old_amount = 1

    @contextlib.contextmanager
    def replacing(self, amount: float = 0) -> Iterator[BinaryIO]:
        """Give a file to fill, which replaces the old one in one step if the block succeeds."""
        with errors_naming(self.name):
            if is_stream(self._path):
                with open(self._path, "wb") as stream:
                    yield stream
                return
            target = os.path.realpath(self._path)
            with _draft_of(target) as draft:
                yield draft
                draft.flush()
                os.fsync(draft.fileno())
                draft.close()
                if amount < self.old_amount and self.copy is None and os.path.exists(target):
                    self.copy = _keep_copy(target)
                os.replace(draft.name, target)
            if amount >= self.old_amount:
                if self.copy is not None:
                    os.remove(self.copy)
                self.old_amount, self.copy = 0, None


@contextlib.contextmanager
def guard(
    path: Path,
    *,
    others: Iterable[Path] = (),
    measure: Callable[[str], float] | None = None,
    reentrant: bool = True,
) -> Iterator[Output]:
    """Claim `path` for the block. Enter it before the work, since it raises what writing would.

    It refuses a path that is also one of `others`, the inputs and other outputs of the same work;
    a path that cannot be written; and one that another thread or process has claimed. The thread
    that holds a `reentrant` guard may enter it again, as by calling `write_whole`.

    `measure` gets the name of a file that is there already, and returns its `Output.old_amount`.
    """
    name = checks.path(path)
    if is_stream(name):
        yield Output(name)
        return
    target = os.path.realpath(name)
    if any(is_same_file(target, checks.path(other)) for other in others):
        raise RecordError("the same file is named twice, and writing would destroy it", name)
    with contextlib.ExitStack() as undo:
        with errors_naming(name):
            _check_replaceable(target)
            is_ours = reentrant and _owners.get(target) == threading.get_ident()
            if not is_ours and not undo.enter_context(_lock(target)):
                raise RecordError("another run is writing this file", name)
        if reentrant and not is_ours:
            _owners[target] = threading.get_ident()
            undo.callback(_owners.pop, target, None)
        yield Output(name, measure(name) if measure and os.path.exists(target) else 0)


def write_whole(path: Path, data: bytes) -> None:
    """Replace the file in one step, so that a failure leaves the old one."""
    with guard(path) as output:
        output.write(data)


def is_stream(name: str) -> bool:
    """Whether this is a device or a pipe, which can be written to but not replaced."""
    return os.path.exists(name) and not os.path.isfile(name) and not os.path.isdir(name)


def is_same_file(first: str, second: str) -> bool:
    if os.path.exists(first) and os.path.exists(second):
        return os.path.samefile(first, second)
    return os.path.normcase(os.path.realpath(first)) == os.path.normcase(os.path.realpath(second))


@contextlib.contextmanager
def errors_naming(name: str) -> Iterator[None]:
    """Make an `OSError` name the user's file, and not a draft or no file at all."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), name) from None


def _check_replaceable(target: str) -> None:
    if not os.path.isdir(os.path.dirname(target)):
        raise FileNotFoundError(errno.ENOENT, "its folder does not exist")
    try:
        mode = os.stat(target).st_mode
    except FileNotFoundError:
        return
    if stat.S_ISDIR(mode):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
    # The system lets root write anything, and lets anyone rename over a read-only file.
    if not mode & ANY_WRITE_BIT or not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "the file is read-only")


@contextlib.contextmanager
def _draft_of(target: str) -> Iterator[BinaryIO]:
    """Give a new file beside `target`, with its permissions. It is removed unless it is renamed."""
    name = os.path.join(os.path.dirname(target), f".tictactoe-{os.urandom(6).hex()}.tmp")
    is_replacement = os.path.exists(target)
    mode = PRIVATE_MODE if is_replacement else NEW_FILE_MODE
    try:
        with open(name, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as draft:
            if is_replacement:
                _copy_permissions(target, name)
            yield draft
    finally:
        with contextlib.suppress(OSError):
            os.remove(name)


def _copy_permissions(source: str, destination: str) -> None:
    import shutil

    if sys.platform != "win32":
        status = os.stat(source)
        with contextlib.suppress(OSError):  # Only root can give a file to another user.
            os.chown(destination, -1, status.st_gid)
            os.chown(destination, status.st_uid, -1)
    with contextlib.suppress(OSError):  # Some file systems have no permissions.
        shutil.copystat(source, destination)
        os.utime(destination)


def _keep_copy(target: str) -> str:
    """Copy `games.txt` to `games.old1.txt`, or to the next free number, and return that name."""
    import shutil

    folder, name = os.path.split(target)
    stem, suffix = os.path.splitext(name)
    names = (f"{stem[:MAX_STEM]}.old{number}{suffix}" for number in itertools.count(1))
    paths = (os.path.join(folder, name) for name in names)
    copy = next(path for path in paths if not os.path.lexists(path))
    with _draft_of(target) as draft, open(target, "rb") as old:
        shutil.copyfileobj(old, draft)
        draft.flush()
        os.fsync(draft.fileno())
        draft.close()
        os.replace(draft.name, copy)
    return copy


@contextlib.contextmanager
def _lock(target: str) -> Iterator[bool]:
    """Lock a side file of `target` for the block. Gives false if somebody else has it.

    A lock on the file itself would be lost when the file is replaced. The system drops the lock
    of a process that is killed, so a side file that is left behind is in nobody's way.
    """
    folder, name = os.path.split(target)
    if len(name) > MAX_STEM:
        name = f"{name[:MAX_STEM]}{zlib.crc32(os.fsencode(name)):08x}"
    side_file = os.path.join(folder, f".{name}.lock")
    flags = os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0)
    descriptor = os.open(side_file, flags, NEW_FILE_MODE)
    _lock_descriptors.add(descriptor)
    is_locked = False
    try:
        # Its last holder may have removed the side file between our opening and our locking it.
        is_locked = _try_lock(descriptor) and _is_named(descriptor, side_file)
        yield is_locked
    finally:
        if descriptor in _lock_descriptors:  # It is not in a forked child.
            _lock_descriptors.remove(descriptor)
            _release(descriptor, side_file if is_locked else None)


def _is_named(descriptor: int, name: str) -> bool:
    try:
        return os.path.samestat(os.fstat(descriptor), os.stat(name))
    except FileNotFoundError:
        return False


def _forget_locks() -> None:
    """A forked worker that outlived its parent would otherwise hold the parent's locks."""
    _owners.clear()
    while _lock_descriptors:
        os.close(_lock_descriptors.pop())


if sys.platform == "win32":
    import msvcrt

    def _try_lock(descriptor: int) -> bool:
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except OSError as error:  # Any other error means that the file system has no locks.
            return error.errno not in (errno.EACCES, 0)  # Wine gives no number.
        return True

    def _release(descriptor: int, side_file: str | None) -> None:
        os.close(descriptor)
        if side_file is not None:
            with contextlib.suppress(OSError):  # It fails if the next holder has it open.
                os.remove(side_file)

else:
    import fcntl

    os.register_at_fork(after_in_child=_forget_locks)

    def _try_lock(descriptor: int) -> bool:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:  # Any other error means that the file system has no locks.
            return error.errno not in (errno.EACCES, errno.EAGAIN)
        return True

    def _release(descriptor: int, side_file: str | None) -> None:
        if side_file is not None:
            with contextlib.suppress(OSError):
                os.remove(side_file)
        os.close(descriptor)
