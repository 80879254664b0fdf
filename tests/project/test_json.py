"""`to_dict` on boards and results, `from_dict`, and the reasons for an illegal move."""

import dataclasses
import importlib
import json
import pickle
import pkgutil
import random

import numpy as np
import pytest

import tictactoe
from tictactoe import (
    Batch,
    Board,
    Engine,
    IllegalMoveError,
    InvalidBoardError,
    O,
    Progress,
    X,
    analysis,
    arena,
    mcts,
    playouts,
    proofs,
    records,
    solve,
)
from tictactoe.cli import main
from tictactoe.variants import Pente, TerniLapilli

DOUBLE_THREE = "g8 a1 h8 a3 i7 a5 i6 a7"
STARTS = [
    Board(),
    Board(1, 5, 3),
    Board(6, 4, 3, turn=O, rule="exact"),
    Board(8, rule="renju"),
    Board.from_string("XX../..../.X../.... turn=O"),
    Pente(tournament=True),
    Pente.from_string(Pente.from_moves("j10 k10 a1 l10 m10").to_string()),
    TerniLapilli(),
    TerniLapilli(centre_opening=False, adjacent=False),
]


def assert_plain(value):
    """`json.dumps` alone would take a tuple, a `Player` or a number as a key."""
    if type(value) is dict:
        assert all(type(key) is str for key in value)
        value = list(value.values())
    if type(value) is list:
        for item in value:
            assert_plain(item)
    else:
        assert type(value) in (int, float, str, bool, type(None)), value


def through_json(thing):
    data = thing.to_dict()
    assert_plain(data)
    return json.loads(json.dumps(data, allow_nan=False))


def random_game(start, seed):
    board, rng = start.copy(), random.Random(seed)
    yield board
    while not board.is_over and len(board.moves) < 70:
        board.push(rng.choice(board.legal_moves()))
        yield board


def test_the_dictionary_of_a_board():
    assert Board.from_moves("a1 a2 b1 b2 c1").to_dict() == {
        "game": "plain",
        "rows": 3,
        "cols": 3,
        "k": 3,
        "rule": "freestyle",
        "position": "XXX/OO./... moves=a1,a2,b1,b2,c1",
        "grid": [["X", "X", "X"], ["O", "O", None], [None, None, None]],
        "turn": "O",
        "moves": [0, 3, 1, 4, 2],
        "last_cell": 2,
        "legal_moves": [],
        "forbidden_moves": [],
        "is_over": True,
        "winner": "X",
        "winning_line": [0, 1, 2],
    }


def test_what_other_rules_add():
    assert Board.from_moves(DOUBLE_THREE, 15, rule="renju").to_dict()["forbidden_moves"] == [113]
    assert Pente.from_moves("j10 k10 a1 l10 m10").to_dict()["pairs"] == {"X": 1, "O": 0}
    assert TerniLapilli().to_dict()["slides"] == []
    data = TerniLapilli.from_moves("a1 b1 c1 a2 b3 c3 b3-b2").to_dict()
    assert data["last_cell"] == 4
    assert [slide["move"] for slide in data["slides"]] == data["legal_moves"]
    assert {"move": 42, "from": 3, "to": 6} in data["slides"]


@pytest.mark.parametrize("start", STARTS, ids=range(len(STARTS)))
def test_a_board_comes_back_with_its_moves(start):
    for board in random_game(start, seed=1):
        data = through_json(board)
        again = type(board).from_dict(data)
        assert (again, again.moves, again.to_dict()) == (board, board.moves, data)
        marks = [mark for row in data["grid"] for mark in row]
        assert marks == [board[cell] and str(board[cell]) for cell in range(len(marks))]


@pytest.mark.parametrize("start", [STARTS[0], STARTS[1], STARTS[3], STARTS[5], STARTS[8]])
def test_the_moves_or_the_grid_are_enough(start):
    *_, board = random_game(start, seed=2)
    data = board.to_dict()
    del data["position"]
    assert type(board).from_dict(data).moves == board.moves
    if not isinstance(board, Pente):  # Its grid does not show the captures.
        while board.is_over:
            board.pop()
        data = {key: board.to_dict()[key] for key in ("grid", "turn", *board._settings())}
        assert type(board).from_dict(data) == board


def test_what_a_person_would_write():
    assert Board.from_dict({"moves": ["b2", [0, 0]], "id": 7}).moves == (4, 0)
    assert Board.from_dict({"position": "X../.../...", "turn": O, "moves": ()}).turn is O
    assert Board.from_dict({"rows": 4, "moves": []}) == Board(4)
    assert Board.from_dict({"grid": [["X", None], [None, None]]}) == Board.from_string("X./..")


def test_a_subclass_comes_back_as_itself():
    class Named(Board):
        def __init__(self, *args, **options):
            super().__init__(*args, **options)
            self.title = "new"

    board = Named.from_dict(Board.from_moves("b2").to_dict())
    assert (type(board), board.title, board.moves) == (Named, "new", (4,))


@pytest.mark.parametrize(
    "change, message",
    [
        ({"moves": [4, 0]}, '"moves" contradicts "position"'),
        ({"turn": "X"}, '"turn" contradicts'),
        ({"winner": "X"}, '"winner" contradicts'),
        ({"grid": np.zeros((3, 3))}, '"grid" contradicts'),
        ({"game": "terni"}, 'a Board has "game": "plain"'),
        ({"position": 7}, "must be a string"),
    ],
)
def test_keys_that_disagree_are_refused(change, message):
    with pytest.raises(InvalidBoardError, match=message):
        Board.from_dict(Board.from_moves("b2").to_dict() | change)


def test_any_json_gives_a_board_or_one_kind_of_error():
    junk = [None, True, -1, 3, 1.5, 10**30, "", "X", [], [[]], [4, 4], [[1]], [["X"], 1], {"a": 1}]
    rng = random.Random(3)
    for _ in range(3000):
        board = rng.choice(STARTS)
        data = {key: value for key, value in board.to_dict().items() if rng.random() < 0.4}
        data |= {key: rng.choice(junk) for key in data if rng.random() < 0.2}
        try:
            assert type(type(board).from_dict(data)) is type(board)
        except InvalidBoardError as error:
            assert len(str(error)) < 300
    with pytest.raises(TypeError, match=r"json\.loads"):
        Board.from_dict("{}")


@pytest.mark.parametrize("board", [Board.from_moves("b2"), TerniLapilli.from_moves("b2")])
def test_the_commands_read_a_boards_dictionary(board, capsys):
    assert main(["solve", json.dumps(board.to_dict()), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["value"] == solve(board).value


def test_every_kind_of_result_has_to_dict():
    modules = [
        importlib.import_module(found.name)
        for found in pkgutil.walk_packages(tictactoe.__path__, "tictactoe.")
        if "._" not in found.name and not found.name.endswith(("checker", "widget"))
    ]
    kinds = {
        getattr(module, name)
        for module in modules
        for name in module.__all__
        if name[0].isupper() and not name.isupper()
    }
    results = {kind for kind in kinds if dataclasses.is_dataclass(kind) or hasattr(kind, "_fields")}
    assert len(results) > 15
    assert {kind for kind in results if not hasattr(kind, "to_dict")} == {arena.Bot}  # A player.


def test_results_are_plain(tmp_path):
    board = Board.from_string("X../.O./O.X")
    proofs.prove(board, tmp_path / "proof")
    field = {"a": arena.Bot(level=1), "b": lambda board: "z9"}
    results = [
        solve(board),
        Engine().search(board),
        Engine().examine(board),
        Progress(1, 0.5),
        playouts(board, 3),
        analysis.hint(board),
        analysis.outlook(board),
        analysis.winning_tree(board),
        *analysis.threats(board),
        *analysis.review(Board.from_moves("b2 b1")),
        proofs.check(tmp_path / "proof"),
        proofs.ProofProgress(1, 0.5, 0.25),
        records.Record(board, {"PB": "Crosses"}),
        mcts.search([board], simulations=20),
        arena.SPRT(0, 10),
        arena.tournament(field, board=Board(), games=2, seed=1),
    ]
    for result in results:
        assert through_json(result) == result.to_dict() != {}


def test_sides_boards_and_numbers_that_json_lacks():
    board = Board.from_string("XX./OO./...")
    assert solve(board).to_dict()["winner"] == "X"
    assert mcts.search(board, simulations=9).to_dict()["move_values"][0][0] is None
    data = analysis.review(Board.from_moves("b2 b1"))[1].to_dict()
    assert data["board"] == Board.from_moves("b2").to_dict()
    assert (data["player"], data["move"], data["is_mistake"]) == ("O", 1, True)
    match = arena.match(arena.Bot(), lambda board: "z9", board=Board(), games=2, seed=1)
    data = through_json(match)
    assert (data["wins"], data["colours"], data["elo_interval"][1]) == (2, ["X", "O"], None)
    assert [record["winner"] for record in data["records"]] == ["X", "O"]
    assert data.keys() - match.to_dict(records=False).keys() == {"records"}


def test_a_tree_as_deep_as_the_largest_board():
    branch = analysis.Branch(0)
    for move in range(1, 400):
        branch = analysis.Branch(move, (branch,))
    assert analysis.WinningTree(Board(20), X, (branch,)).to_dict()["branches"][0]["plies"] == 400


SLIDING = TerniLapilli.from_moves("a1 b1 c1 a2 b3 c3")


@pytest.mark.parametrize("how", ["push", "parse"])
@pytest.mark.parametrize(
    "board, move, reason",
    [
        (Board(), "centre", "unreadable"),
        (Board(), "d1", "off the board"),
        (Board.from_moves("b2"), "b2", "taken"),
        (Board.from_string("XXX/OO./..."), "a1", "game over"),
        (Board.from_moves(DOUBLE_THREE, 15, rule="renju"), "i8", "forbidden"),
        (Pente(), "a1", "forbidden"),
        (TerniLapilli(centre_opening=False), "b2", "forbidden"),
        (SLIDING, "a1-a2", "taken"),
        (SLIDING, "a2-a3", "forbidden"),
        (SLIDING, "a1-a3", "forbidden"),
        (SLIDING, "a1-a4", "off the board"),
    ],
)
def test_reasons(board, move, reason, how):
    with pytest.raises(IllegalMoveError) as caught:
        getattr(board.copy(), how)(move)
    assert caught.value.reason == pickle.loads(pickle.dumps(caught.value)).reason == reason


@pytest.mark.parametrize(
    "call, reason",
    [
        (lambda: Board().push(9), "off the board"),
        (lambda: Board().parse("0"), "off the board"),
        (lambda: TerniLapilli().push(90), "off the board"),
        (lambda: Batch(1).step([9]), "off the board"),
        (lambda: Engine().search(Board.from_string("XXX/OO./...")), "game over"),
        (lambda: analysis.outlook(Board.from_string("XXX/OO./...")), "game over"),
    ],
)
def test_reasons_elsewhere(call, reason):
    with pytest.raises(IllegalMoveError) as caught:
        call()
    assert caught.value.reason == reason
