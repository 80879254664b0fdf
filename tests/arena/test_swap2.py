"""Matches and tournaments in which the colours are chosen."""

import pickle
import shutil
import time
from pathlib import Path

import pytest
import stored_rows

from tictactoe import Board, Engine, InvalidBoardError, O, RecordError, X, arena
from tictactoe._jobs.players import ImportedPlayer
from tictactoe._swap2.search import Swap2Search, fair_score
from tictactoe.arena import Bot, match, tournament
from tictactoe.variants import Pente

SAMPLES = Path(__file__).parents[1] / "samples"
RULES = ["freestyle", "exact", "renju"]
THREE, TWO = ["a1", "a9", "b1"], ["c9", "c1"]


def leftmost(board):
    """After THREE, with or without TWO, X wins along the top row."""
    moves = board.legal_moves()
    return moves[0] if board.turn is X else moves[-1] - 9 * (len(board.moves) % 4 == 1)


class Scripted:
    def __init__(self, at_three=X, at_five=X, at_none=THREE):
        self.answers, self.sides = {0: at_none, 3: at_three, 5: at_five}, set()

    def __call__(self, board):
        self.sides.add(board.turn)
        return leftmost(board)

    def swap2(self, board):
        answer = self.answers[len(board.moves)]
        return answer(board) if callable(answer) else answer


TAKES_O = Scripted(at_three=O)


def play(a, b, games=1, **options):
    return match(a, b, **{"board": Board(9), "seed": 1, **options}, games=games, swap2=True)


@pytest.mark.parametrize(
    ("at_three", "at_five", "opener", "stones"),
    [(X, None, O, 3), (O, None, X, 3), (TWO, X, X, 5), (TWO, O, O, 5)],
)
def test_each_way_to_choose(at_three, at_five, opener, stones):
    a, b = Scripted(at_five=at_five), Scripted(at_three)
    result = play(a, b)
    (record,) = result.records
    assert (result.colours, a.sides, b.sides) == ((opener,), {opener}, {opener.opponent})
    assert (record.board.winner, result.scores, result.forfeits) == (X, (opener is X,), ())
    assert list(map(record.board.name, record.board.moves[:stones])) == (THREE + TWO)[:stones]
    assert record.tags["Swap2"] == f"opener {opener}, chosen at {stones} stones"
    assert len(record.times) == len(record.board.moves)


def test_the_players_take_turns_to_open_and_the_score_follows_the_colour():
    field, seen = {"wise": Scripted(X), "rash": Scripted(O)}, []
    result = tournament(field, board=Board(9), games=4, seed=1, swap2=True, progress=seen.append)
    assert result.points == {"wise": 4, "rash": 0}
    assert {(record.tags["PB"], record.tags["RE"]) for record in result.records} == {("wise", "B+")}
    assert result.between("wise", "rash").colours == (X,) * 4
    assert result.between("rash", "wise").colours == (O,) * 4
    assert pickle.loads(pickle.dumps(seen[1])).between("wise", "rash").colours == (X, X)


def test_a_pair_is_one_game_opened_by_each_player():
    result = play(Scripted(X), Scripted(X), games=6)
    assert (result.scores, result.colours) == ((0, 1) * 3, (O, X) * 3)
    assert (result._sample.shares, result.distinct_games) == (((0.5, 1.0),), 2)


def test_the_same_draw_with_other_colours_is_another_game():
    def first_of_a_draw(board):
        return next(cell for cell in (0, 1, 2, 4, 3, 5, 7, 6, 8) if board.is_legal(cell))

    sides = iter([X, X, O, O])
    first_of_a_draw.swap2 = lambda board: next(sides) if board.moves else [0, 1, 2]
    result = play(first_of_a_draw, first_of_a_draw, games=4, board=Board())
    assert (result.draws, result.colours, result.distinct_games) == (4, (O, X, X, O), 4)


def test_a_sequential_test_stops_after_a_pair():
    test, options = arena.SPRT(0, 300), {"games": 100, "board": Board(7, k=4)}
    result = play(Bot(level=6, nodes=300), Bot(level=1, nodes=300), sprt=test, **options)
    assert test.verdict(result) == "H1" and len(result.scores) in range(2, 100, 2)


@pytest.mark.parametrize(
    ("stage", "answer", "cause"),
    [
        ("at_none", X, "a list of 3 moves, not X"),
        ("at_none", ["a1", "a2"], "a list of 3 moves"),
        ("at_none", ["a1", "a2", "a1"], "a1 is taken"),
        ("at_none", ["a1", "a2", "z99"], "z99"),
        ("at_none", lambda _: iter(int, 1), "a list of 3 moves"),
        ("at_three", 1, "tictactoe.X or tictactoe.O, or a list of 2 moves, not 1"),
        ("at_three", None, "not None"),
        ("at_three", (4, 5), "a list of 2 moves"),
        ("at_three", ["e5"], "a list of 2 moves"),
        ("at_three", lambda _: 1 / 0, "ZeroDivisionError"),
        ("at_three", lambda board: board.pop() and "X", "not 'X'"),
        ("at_five", ["e5", "e6"], "expects tictactoe.X or tictactoe.O, not"),
        ("at_five", [], "expects tictactoe.X or tictactoe.O, not"),
    ],
)
def test_a_bad_answer_forfeits(stage, answer, cause, tmp_path):
    bad, good = Scripted(**{stage: answer}), Scripted(TWO)
    a, b, loser = (good, bad, "b") if stage == "at_three" else (bad, good, "a")
    result = play(a, b, checkpoint=tmp_path / "kept")
    assert (result.scores, result.forfeits[0].player) == ((loser == "b",), loser)
    assert cause in result.forfeits[0].reason
    assert result.records[0].tags["Swap2"] == "no side chosen"
    assert play(a, b, checkpoint=tmp_path / "kept", progress=pytest.fail) == result


def test_stones_may_not_end_the_game():
    result = play(Scripted(), Scripted(TWO), board=Board(9, k=3))
    assert "c1 would end the game" in result.forfeits[0].reason and result.wins == 1


def test_a_late_decision_and_a_fault_after_a_swap_count_against_the_right_player():
    late = play(Scripted(), Scripted(lambda _: time.sleep(2)), time_limit=0.3)
    assert (late.wins, late.records[0].tags["RE"]) == (1, "B+T")
    swapped = play(lambda board: 1 / 0, Scripted(X))
    assert (swapped.losses, swapped.colours, swapped.records[0].tags["RE"]) == (1, (O,), "B+F")


def test_the_engine_decides_for_a_player_that_does_not():
    declines = Scripted(NotImplemented, at_none=NotImplemented)
    opener = Scripted(at_none=["e5", "a1", "f5"])
    plain, declined = (play(player, opener, games=2) for player in (leftmost, declines))
    assert plain.colours == declined.colours == (O, X) and plain.forfeits == ()
    assert plain.records[0].board.moves == declined.records[0].board.moves


def test_an_imported_player_makes_its_own_decisions():
    imported = ImportedPlayer(f"{__name__}:TAKES_O")
    assert play(Scripted(at_none=["e5", "a1", "f5"]), imported).colours == (X,)


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"openings": ["e5"]}, ValueError, "no openings"),
        ({"board": Board.from_moves("e5 e6", 9)}, InvalidBoardError, "empty board"),
        ({"board": Board(9, turn=O)}, InvalidBoardError, "X to move"),
        ({"board": Board(4, k=2)}, InvalidBoardError, "k of 3"),
        ({"board": Board(1, 5, 5)}, InvalidBoardError, "5 cells"),
        ({"board": Pente()}, InvalidBoardError, "Pente"),
        ({"swap2": "yes"}, TypeError, "True or False"),
    ],
)
def test_what_is_refused(options, error, cause):
    options = {"board": Board(9), "games": 1, "seed": 1, "swap2": True, **options}
    with pytest.raises(error, match=cause):
        match(leftmost, leftmost, **options)
    with pytest.raises(error, match=cause):
        tournament({"a": leftmost, "b": leftmost}, **options)


@pytest.mark.parametrize("first", [False, True])
def test_a_checkpoint_knows_whether_it_is_of_swap2(first, tmp_path):
    field = {"a": Scripted(), "b": Scripted()}
    for work, players in [(match, field.values()), (tournament, [field])]:
        options = {"board": Board(9), "games": 1, "seed": 1, "checkpoint": tmp_path / work.__name__}
        work(*players, swap2=first, **options)
        with pytest.raises(RecordError, match="opening rule"):
            work(*players, swap2=not first, **options)


@pytest.mark.parametrize("choice", [None, [4, True], [3, "no"], [3], 3])
def test_a_damaged_choice_is_refused(choice, tmp_path):
    path = tmp_path / "kept"
    play(Scripted(), Scripted(), checkpoint=path)
    stored_rows.put(path, 0, [*stored_rows.rows(path)["0"][:-1], choice])
    with pytest.raises(RecordError, match="damaged"):
        play(Scripted(), Scripted(), checkpoint=path)


def test_stored_work_opens(tmp_path):
    path = shutil.copy(SAMPLES / "match-swap2-1.jsonl", tmp_path)
    options = {"board": Board(9, rule="renju"), "checkpoint": path, "progress": pytest.fail}
    with pytest.warns(match="2 results of an earlier release"):
        result = play(Scripted(), Scripted(), games=2, **options)
    assert (result.scores, result.colours) == ((0, 1), (O, X))
    assert result.records[0].tags["Swap2"] == "opener O, chosen at 5 stones"
    stored = pickle.loads((SAMPLES / "swap2-1.pickle").read_bytes())
    assert (stored, stored.colours) == (result, (O, X))
    earlier = pickle.loads((SAMPLES / "arena-1.pickle").read_bytes())["tournament"]
    assert earlier.between("good", "weak").colours == ()


@pytest.mark.parametrize("rule", RULES)
def test_the_engine_offers_even_positions_that_vary_by_seed(rule):
    def offer(seed):
        return Bot(nodes=8000, seed=seed).swap2(Board(15, rule=rule))

    boards = [Board.from_moves(offer(seed), 15, rule=rule) for seed in range(6)]
    scores = sorted(abs(fair_score(b, Engine(seed=1).search(b, nodes=8000))) for b in boards)
    assert scores[-2] < 120 and len({board.key(symmetric=True) for board in boards}) > 4
    assert tuple(offer(0)) == boards[0].moves


@pytest.mark.parametrize("rule", RULES)
def test_the_engine_takes_the_better_side(rule):
    for moves, side in [("h8 a1 i8", X), ("a1 h8 o15", O), ("a1 h8 o15 i8 a15", O)]:
        assert Bot(nodes=2000).swap2(Board.from_moves(moves, 15, rule=rule)) is side
    with pytest.raises(InvalidBoardError, match="0, 3 or 5"):
        Bot().swap2(Board.from_moves("h8", 15, rule=rule))


def test_an_even_freestyle_opening_is_taken_as_o_under_renju():
    offers = [Bot(nodes=8000, seed=seed).swap2(Board(15)) for seed in range(6)]
    sides = [Bot(nodes=8000, seed=1).swap2(Board.from_moves(m, 15, rule="renju")) for m in offers]
    assert sides.count(O) >= 5


@pytest.mark.parametrize("nodes", [1, 150, 5000])
@pytest.mark.parametrize("board", [Board(), Board(1, 6, 3), Board(5, 20, rule="renju")], ids=repr)
def test_an_offer_keeps_to_its_nodes_on_any_board(board, nodes, monkeypatch):
    allowed, search = [], Engine.search

    def note_limit(engine, board, **limits):
        result = search(engine, board, **limits)
        allowed.append(min(result.nodes, limits["nodes"]))
        return result

    monkeypatch.setattr(Engine, "search", note_limit)
    assert len(set(Swap2Search(nodes=nodes, seed=1).decide(board))) == 3
    assert allowed and sum(allowed) <= nodes
