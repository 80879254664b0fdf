import io
import sys

import pytest

from tictactoe.cli import main


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])

    def run(*arguments, typed="", status=0):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        try:
            code = main(list(arguments))
        except SystemExit as leaving:
            code = leaving.code
        out, err = capsys.readouterr()
        assert code == status, err
        assert "\x1b" not in out + err
        return err if status == 2 else out

    return run
