import pytest
from proving import journal_of

from tictactoe.proofs import _prove
from tictactoe.proofs._journal import Journal


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.proof"


@pytest.fixture
def small_jobs(monkeypatch, path):
    """Makes the next proof at `path` all of jobs, with so many nodes for each search.

    Its journal is kept afterwards, for a look at what the jobs were.
    """

    def small_jobs(nodes):
        monkeypatch.setattr(_prove, "SEARCH_NODES", nodes)
        monkeypatch.setattr(Journal, "remove", lambda _: None)
        journal_of(path).unlink(missing_ok=True)
        journal_of(path).touch()

    return small_jobs
