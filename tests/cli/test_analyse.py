import json
import xml.etree.ElementTree as ET

import pytest

from tictactoe import Board, records

SVG = "{http://www.w3.org/2000/svg}"


def test_analyse_a_position(run):
    text = run("analyse", "X../.../..O", "--nodes", "100000")
    assert "c1    wins in 5 plies (proven)" in text and "Line: c1 b1" in text
    moves = json.loads(run("analyse", "h8 h7", "--nodes", "5000", "--json"))["moves"]
    assert len(moves) == 5 and not any(move["proven"] for move in moves)
    assert "W5" in run("analyse", "X../.../..O", "--nodes", "100000", "--svg")


def test_analyse_a_game(run):
    records.write(Board.from_moves("b2 b1 a1 c3 a3 a2 c1"), "game.txt")
    assert "Thrown away on move 2, O: b1 loses (proven)" in run(
        "analyse", "game.txt", "--nodes", "9999"
    )
    records.write(Board.from_moves("a15 h3 h8 h7 i8 a1 j8 a3 k8 g8 l8", 15), "game.psq")
    decisive = json.loads(run("analyse", "game.psq", "--nodes", "3000", "--json"))["decisive"]
    assert decisive["player"] == "O" and not decisive["proven"]


def test_the_largest_node_limit_serves_for_each_move_of_a_game(run):
    text = run("analyse", "b2 b1 a1 c3 a3 a2 c1", "--size", "3", "--nodes", str(2**63 - 1))
    assert "Thrown away on move 2" in text


def test_the_winner_of_a_resigned_game_did_not_throw_it_away(run):
    records.write(records.Record(Board.from_moves("b2 b1 b3"), {"RE": "B+R"}), "game.sgf")
    text = run("analyse", "game.sgf", "--nodes", "9999")
    assert "Result: X won" in text and "Thrown away on move 2, O" in text
    assert run("show", "-", typed=text).endswith("O to move.\n")
    assert json.loads(run("analyse", "game.sgf", "--nodes", "9999", "--json"))["winner"] == "X"


def test_a_drawn_board_has_no_winner_whatever_its_record_says(run):
    board = Board.from_moves("b2 a1 c3 a3 a2 c2 b1 b3 c1")
    records.write(records.Record(board, {"RE": "B+R"}), "game.sgf")
    assert json.loads(run("analyse", "game.sgf", "--nodes", "9999", "--json"))["winner"] is None


def test_moves_come_best_first_and_are_marked(run):
    arguments = "analyse", "h8 h7", "--nodes", "5000", "--count", "7"
    scores = [move["score"] for move in json.loads(run(*arguments, "--json"))["moves"]]
    assert len(scores) == 7 and scores == sorted(scores, reverse=True)
    texts = ET.fromstring(run(*arguments, "--svg")).findall(f"{SVG}text")
    assert [each.text for each in texts[-7:]] == list("1234567")
    assert "--count" in run("analyse", "h8", "--count", "0", status=2)


def test_the_length_of_a_win_is_stated_only_where_it_is_proven(run):
    (move,) = json.loads(
        run("analyse", "h8 a1 i9 a15", "--nodes", "99999", "--count", "1", "--json")
    )["moves"]
    assert (move["value"], move["plies"]) == (1, None)
    assert Board.from_moves(["h8", "a1", "i9", "a15", *move["line"]], 15).winner == 1


def test_a_game_gets_a_graph_and_can_be_read_back(run):
    arguments = "analyse", "b2 b1 a1 c3 a3 a2 c1", "--size", "3", "--nodes", "9999"
    text = run(*arguments)
    assert text.endswith("move by move: ▅██████\n")
    assert run("show", "-", typed=text).endswith("X has won.\n")
    graph = ET.fromstring(run(*arguments, "--svg")).find(f"{SVG}g")
    heights = [p.split(",")[1] for p in graph.find(f"{SVG}polyline").get("points").split()]
    assert len(heights) == 7 and float(heights[0]) > float(heights[1]) == float(heights[6])
    assert len(graph.findall(f"{SVG}circle")) == 1
    review = json.loads(run(*arguments, "--json"))["review"]
    assert [each["played"]["value"] for each in review] == [0, -1, 1, -1, 1, -1, 1]


def test_a_forced_win_is_saved_as_a_tree(run, tmp_path):
    text = run("analyse", "b2 b1", "--size", "3", "--nodes", "9999", "--tree", "win.sgf")
    assert "Try a1" in text and run("show", "-", typed=text).endswith("X to move.\n")
    assert records.read("win.sgf")[0].board.winner == 1
    assert "is a draw" in run("analyse", "3", "--nodes", "99999", "--tree", "no.sgf", status=2)
    assert "--time" in run("analyse", "h8", "--nodes", "99", "--tree", "no.sgf", status=2)
    assert "--last" in run("analyse", "win.sgf", "--tree", "no.sgf", status=2)
    assert not (tmp_path / "no.sgf").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("XOX/OX./X.O --tree win.sgf", "the game is over"),
        ("XOX/XOO/OXX --tree win.sgf", "the game is over"),
        ("19 --game pente --tree win.sgf", "does not apply to Pente"),
        ("X../.../..O --tree win.txt", "ends in .sgf"),
    ],
)
def test_a_tree_that_cannot_be_had_is_refused_before_the_search(run, monkeypatch, arguments, cause):
    monkeypatch.delattr("tictactoe.cli._analyse.Engine")
    assert cause in run("analyse", *arguments.split(), status=2)


def test_against_an_open_four_a_block_comes_first(run):
    assert "Try g8: it stops X" in run("analyse", "h8 a1 i8 a3 j8 a5 k8", "--nodes", "20000")


def test_the_tree_keeps_to_the_limits(run, monkeypatch):
    monkeypatch.setattr("tictactoe.cli._analyse.POSITION_SECONDS", 60)
    monkeypatch.setattr("tictactoe.cli._analyse.TREE_SECONDS", 1e-9)
    arguments = "analyse", "b2 b1", "--size", "3", "--tree", "win.sgf"
    assert "not finished in time" in run(*arguments, status=2)


def test_html_is_for_games(run, tmp_path):
    assert "X's chances" in run("analyse", "b2 b1", "--size", "3", "--html", "review.html")
    assert '"better":"a1 draws (proven)"' in (tmp_path / "review.html").read_text("utf-8")
    assert "not a position" in run("analyse", "X../.../...", "--html", "other.html", status=2)
    assert "name of a file" in run("analyse", "h8 h7", "--html", "-", status=2)
    assert not (tmp_path / "other.html").exists()
