"""Matches, tournaments and openings under the exact rule and renju."""

import pytest

from tictactoe import Board, InvalidBoardError, O, RecordError, X, arena
from tictactoe.arena import Bot

DOUBLE_THREE = "g8 a1 h8 a3 i7 a5 i6 a7"  # At i8.
BEFORE_SIX = "a1 a9 b1 c9 c1 e9 e1 g9 f1 i9"  # At d1.


@pytest.mark.parametrize("rule", ["exact", "renju"])
def test_openings_and_records_keep_the_rule(rule):
    board, field = Board(9, rule=rule), {"weak": Bot(level=1), "good": Bot(nodes=500)}
    starts = arena.openings(board, 2, seed=1, nodes=500)
    result = arena.tournament(field, board=board, games=6, seed=1, openings=[*starts, "e5 a1"])
    assert {each.rule for each in (*starts, *(game.board for game in result.records))} == {rule}
    played = result.between("good", "weak")
    assert (played.forfeits, played.colours) == ((), (O, X) * 3) and played.score > 0.5
    with pytest.raises(InvalidBoardError, match="board and rules"):
        arena.match(Bot(), Bot(), board=Board(9), games=1, seed=1, openings=starts)


@pytest.mark.parametrize("rule", ["freestyle", "exact"])
def test_a_checkpoint_refuses_another_rule(rule, tmp_path):
    field = {"a": Bot(level=1), "b": Bot(level=1)}
    for work, players in [(arena.match, field.values()), (arena.tournament, [field])]:
        options = {"games": 1, "seed": 1, "checkpoint": tmp_path / work.__name__}
        work(*players, board=Board(6, rule="renju"), **options)
        with pytest.raises(RecordError, match="differs in its board"):
            work(*players, board=Board(6, rule=rule), **options)


@pytest.mark.parametrize(
    ("rule", "opening", "move", "cause"),
    [
        ("renju", DOUBLE_THREE, "i8", "double three"),
        ("renju", BEFORE_SIX, "d1", "overline"),
        ("exact", BEFORE_SIX, "d1", "d1 is taken"),  # Six did not win, so it is asked again.
    ],
)
def test_the_rule_is_enforced(rule, opening, move, cause):
    options = {"board": Board(15, rule=rule), "games": 1, "seed": 1, "openings": [opening]}
    result = arena.match(lambda _: move, Bot(level=1), **options)
    assert result.losses == 1 and cause in result.forfeits[0].reason


@pytest.mark.parametrize("rule", ["exact", "renju"])
def test_the_book_is_not_read(rule, monkeypatch):
    monkeypatch.setattr("tictactoe.engine._book.book_for", pytest.fail)
    with Bot(nodes=200).for_game(Board(15, rule=rule), 1) as player:
        assert player(Board(15, rule=rule)) == 112
