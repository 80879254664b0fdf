"""Each Yes and No in the docs' table of what works on which game is true."""

import contextlib
import pickle
from pathlib import Path

import pytest
from sampling import first_legal

import tictactoe as ttt
from tictactoe import Board, analysis, arena, mcts, proofs, records, suites
from tictactoe.variants import Pente, TerniLapilli

PAGE = Path(__file__).parents[2] / "docs" / "rules.md"
GAMES = [
    *(Board.from_moves("c3 a1", 5, rule=rule) for rule in ["freestyle", "exact", "renju"]),
    Pente.from_moves("j10 k11"),
    TerniLapilli.from_moves("b2 a1"),
]


def store(board):
    assert type(board).from_string(board.to_string()).key() == board.key()
    assert pickle.loads(pickle.dumps(board)) == board
    assert "<svg" in board.to_svg()


def count(board):
    assert ttt.perft(board, 1) == len(board.legal_moves())
    assert sum(ttt.playouts(board, 3, seed=1)[:3]) == 3


def search_tree(board):
    assert mcts.search(board, simulations=5, seed=1).visits.sum() > 0


def play(board):
    assert board.is_legal(ttt.Engine(seed=1).search(board, nodes=100).move)


def analyse(board):
    assert len(ttt.Engine().analyse(board, 2, nodes=100)) == 2
    assert all(board.is_legal(each.move) for each in analysis.threats(board))
    assert analysis.hint(board, nodes=100).reason in analysis.REASONS
    assert len(analysis.review(board, nodes=100)) == len(board.moves)


def grow_tree(board):
    assert analysis.vcf(board) is None and analysis.winning_tree(board) is None


def play_match(board):
    result = arena.match(first_legal, first_legal, board=board, games=2, seed=1)
    assert result.wins + result.draws + result.losses == 2


def solve(board):
    with contextlib.suppress(ttt.LimitReached):
        assert board.is_legal(ttt.solve(board, nodes=1000).move)


def put_in_batch(board):
    rule = getattr(board, "rule", "freestyle")
    batch = ttt.Batch(1, board.rows, board.cols, rule=rule)
    batch[0] = board
    assert batch[0] == board


def write_suite(board):
    case = suites.Case(board, 0, board._empties(), dict.fromkeys(board.legal_moves(), 0))
    suites.write([case], "suite.tsv")
    assert suites.read("suite.tsv")[0].board == board


def write_game(board, name, **told):
    records.write(board, name)
    assert records.read(name, **told)[0].board == board


def write_gomoku_files(board):
    write_game(board, "game.sgf")
    write_game(board, "game.psq", rule=board.rule)


def prove(board):
    assert proofs.prove(board, "game.proof").value == proofs.check("game.proof").value


USES = {
    "Strings, pickles and pictures": store,
    "`perft`, `playouts`": count,
    "`mcts.search`": search_tree,
    "`best_move`, `Engine`": play,
    "`Engine.analyse`, threats, hints, reviews": analyse,
    "`arena.match`": play_match,
    "Move lists": lambda board: write_game(board, "game.txt"),
    "`solve`, `solve_moves`": solve,
    "`analysis.winning_tree`, `vcf`": grow_tree,
    "`Batch`": put_in_batch,
    "Suites": write_suite,
    "SGF and Gomocup's `.psq`": write_gomoku_files,
    "`proofs.prove`": prove,
}


def table_rows():
    lines = PAGE.read_text("utf-8").splitlines()
    rows = [line.strip("| ").split(" | ") for line in lines if "| Yes |" in line]
    return {row[0]: row[1:] for row in rows}


def test_every_row_is_tried():
    assert list(table_rows()) == list(USES)


@pytest.mark.parametrize("row", USES)
def test_a_row_is_true(row, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for board, answer in zip(GAMES, table_rows()[row], strict=True):
        if answer == "Yes":
            USES[row](board.copy())
        else:
            with pytest.raises((TypeError, ValueError), match=board._rules.title):
                USES[row](board.copy())
