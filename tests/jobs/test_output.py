"""A file that is replaced stays as open, or as closed, as it was."""

import os
import stat

import pytest

from tictactoe._files import writing

pytestmark = pytest.mark.skipif(os.name != "posix", reason="POSIX permissions")
NOBODY = 65534


@pytest.fixture
def path(tmp_path):
    (tmp_path / "kept.txt").write_text("old")
    return tmp_path / "kept.txt"


def mode_of(file):
    return stat.S_IMODE(os.stat(file).st_mode)


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o666, 0o755])
def test_the_mode_stays_and_the_draft_is_never_more_open(path, mode, monkeypatch):
    path.chmod(mode)
    drafts, real_open = [], os.open

    def spy(*arguments):
        descriptor = real_open(*arguments)
        if arguments[0].endswith(".tmp"):
            drafts.append(mode_of(descriptor))
        return descriptor

    monkeypatch.setattr(os, "open", spy)
    writing.write_whole(path, b"new")
    assert (path.read_text(), mode_of(path)) == ("new", mode)
    assert [draft & ~mode for draft in drafts] == [0]


@pytest.mark.parametrize("may_give_away", [True, False])
def test_the_owner_stays(path, may_give_away, monkeypatch):
    if os.getuid() != 0:
        pytest.skip("only root can make a file of another user")
    os.chown(path, NOBODY, NOBODY)

    def refuse(*_):
        raise PermissionError

    if not may_give_away:
        monkeypatch.setattr(os, "fchown", refuse)
    writing.write_whole(path, b"new")
    assert (path.read_text(), path.stat().st_uid, path.stat().st_gid) == ("new", NOBODY, NOBODY)
    assert os.listdir(path.parent) == [path.name]


@pytest.mark.parametrize(
    "use",
    [lambda path: writing.guard(path).__enter__(), lambda path: writing.write_whole(path, b"")],
)
def test_what_cannot_be_written_is_refused_and_left_alone(path, use):
    path.chmod(0o444)
    with pytest.raises(PermissionError, match=r"read-only.*kept\.txt"):
        use(path)
    with pytest.raises(IsADirectoryError):
        use(path.parent)
    with pytest.raises(FileNotFoundError, match="folder does not exist"):
        use(path.parent / "absent" / "new.txt")
    assert (path.read_text(), os.listdir(path.parent)) == ("old", [path.name])
