import json

import pytest

from tictactoe import Board, puzzles, records
from tictactoe._browser.server import Server

GAME = Board.from_moves("h8 a1 i8 a4 k8 c7 o15", 15)


def test_a_slip_a_hint_and_then_the_win(run):
    records.write(GAME, "game.txt")
    out = run("puzzle", "game.txt", "--length", "2", typed="g8\nh8\nzz\n\nhint\nJ 8\nl8\n")
    for part in [
        "X to move and win in 2 moves, by fours.",
        "in time: O holds out with j8. Try again.",
        "Try j8.",
        "j8 is right.",
        "l8 wins. Solved.",
        "You solved 0 of 1 at the first try.",
    ]:
        assert part in out


def test_it_sets_the_puzzles_of_generate_one_after_another(run):
    first, second = puzzles.generate(Board(6, k=4), 2, length=2, seed=1)
    typed = "\n".join([*map(first.board.name, first.solution[::2]), "solution", "next", "quit"])
    out = run("puzzle", "6", "-k", "4", "--length", "2", "--seed", "1", typed=typed)
    assert f"The solution is {' '.join(map(second.board.name, second.solution))}." in out
    assert "Puzzle 4\n" in out and "You solved 1 of 3" in out
    assert "Puzzle 1\n" in run("puzzle", "--seed", "1")


def test_typed_rows_may_count_from_the_bottom(run):
    (puzzle,) = puzzles.generate(Board(4, k=3), 1, length=2, seed=1)
    places = map(puzzle.board.coords, puzzle.solution[::2])
    typed = "".join(f"{'abcd'[col]}{4 - row}\n" for row, col in places)
    options = "--length 2 --seed 1 --count 1 --rows-from-bottom"
    out = run("puzzle", "4", "-k", "3", *options.split(), typed=typed)
    assert f"Counted from the top, that is {puzzle.board.name(puzzle.solution[0])}." in out
    assert "You solved 1 of 1" in out


def test_json(run):
    out = run("puzzle", "--rule", "renju", "--count", "2", "--seed", "1", "--json")
    found = [puzzles.Puzzle.from_dict(json.loads(line)) for line in out.splitlines()]
    assert found == puzzles.generate(Board(15, rule="renju"), 2, length=3, seed=1)
    piped = run(
        "puzzle", "-", "--length", "2", "--json", typed=records.to_bytes(GAME, ".txt").decode()
    )
    assert json.loads(piped)["board"]["moves"] == list(GAME.moves[:6])


def test_the_browser_gets_the_same_puzzles(run, monkeypatch):
    pages = []
    monkeypatch.setattr(Server, "serve_forever", lambda server: pages.append(server.page))
    out = run("puzzle", "--seed", "1", "--browser", "--no-open")
    assert out.startswith("The board is at http://127.0.0.1:")
    assert [pages[0]._puzzle] == puzzles.generate(Board(15), 1, length=3, seed=1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("game.txt --length 5", "found no win in 5 moves by fours"),
        ("--length 99", "from 1 to 10"),
        ("--count 0", "--count must be"),
        ("missing.sgf", "missing.sgf"),
        ("--json --browser", "contradicts"),
        ("--port 8000", "need --browser"),
        ("-", "standard input is not free"),
    ],
)
def test_errors(run, arguments, cause):
    records.write(GAME, "game.txt")
    assert cause in run("puzzle", *arguments.split(), status=2)
