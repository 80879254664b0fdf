"""A hint's reason is true of its move."""

import random

import pytest
from sampling import after, melee

import tictactoe as ttt
from tictactoe import Board
from tictactoe.analysis import REASONS, explain, hint, threats
from tictactoe.variants import Pente, TerniLapilli

CASES = [
    (Board.from_string("XX./OO./..."), "c1", 1, "win", "it wins at once."),
    (Board.from_string("XX./.O./..."), "c1", 0, "block", "at c1. With perfect play it draws."),
    (Board.from_string("X.X/.O./O.X"), "b1", -1, "block", "winning at b1, though not at c2."),
    (Board.from_moves("h8 a1 i8 a3 j8 a5", 15), "k8", 1, "fork", "threats to win at g8 and l8."),
    (
        Board.from_moves("g8 j9 h8 k10 i7 l11 i6 a1 m12", 15, rule="renju"),
        "h7",
        1,
        "trap",
        "win at i8, where X may not play.",
    ),
    (Board.from_moves("b2 b1"), "a1", 1, "forced win", "it wins against every defence."),
    (Board.from_moves("h8 a1 i8 a3 j8", 15), "k8", None, "stop fork", "forking at g8 or k8."),
    (Board.from_moves("h8 g8 i8 a3 j8 a5", 15), "k8", None, "four", "to win at l8."),
    (Board.from_moves("h8 a1 i8 a3", 15), "j8", None, "open three", "to fork at g8 or k8."),
    (Pente.from_moves("j10 k10 a1 l10"), "m10", None, "capture", "the stones at k10 and l10."),
    (Board(), "b2", 0, "draw", "it draws, and no move wins."),
    (Board.from_moves("b2 b1 a2 c2 a1"), "c1", -1, "delay", "every move loses"),
    (Board(15), "h8", None, "judgement", "that is not proven."),
]


@pytest.mark.parametrize(("board", "name", "value", "reason", "words"), CASES)
def test_each_reason(board, name, value, reason, words):
    found = explain(board, board.cell(name), value)
    assert (found.reason, found.value) == (reason, value)
    assert found.text.startswith(f"Try {name}: ") and words in found.text


def test_those_are_all_the_reasons():
    assert tuple(dict.fromkeys(case[3] for case in CASES)) == REASONS


def is_true(board, found):
    child, me, other = after(board, found.move), board.turn, board.turn.opponent
    wins, safe = child.winning_moves(me), not child.winning_moves()
    forks = [any(each.kind == "fork" for each in threats(b, other)) for b in (board, child)]
    return {
        "win": child.winner is me,
        "block": set(board.winning_moves(other)) - set(child.winning_moves()),
        "fork": safe and len(wins) > 1,
        "trap": safe and wins and not child.is_legal(wins[0]),
        "forced win": found.value == 1,
        "stop fork": forks == [True, False],
        "four": safe and len(wins) == 1,
        "open three": safe and any(each.kind == "fork" for each in threats(child, me)),
        "capture": child._empties() > board._empties(),
        "draw": found.value == 0,
        "delay": found.value == -1,
        "judgement": found.value is None,
    }[found.reason]


def test_reasons_hold_throughout_games():
    rng, seen = random.Random(1), set()
    starts = [melee(rule, rng, side=8, stones=6) for rule in ["freestyle", "exact", "renju"]]
    for board in [*starts, Board(), Board(4, k=3), TerniLapilli(), TerniLapilli.from_moves("a1")]:
        while not board.is_over and len(board.moves) < 24:
            found = hint(board, nodes=500)
            assert is_true(board, found), (board, found)
            seen.add(found.reason)
            board.push(found.move if rng.random() < 0.8 else rng.choice(board.legal_moves()))
    assert len(seen) >= 8


def test_in_a_lost_position_it_gives_the_longest_defence():
    board = Board.from_moves("h8 g6 i7 j6 h6 i8 j9 h5 k9 g5 h9 i9 j11", 15, rule="exact")
    found = hint(board, nodes=200_000)
    assert found.value == -1
    assert ttt.solve(after(board, found.move), distance=True).plies == 9  # It is 7 after j12.


@pytest.mark.parametrize("nodes", range(4_000, 40_001, 4_000))
def test_a_limit_that_ends_the_look_for_a_defence_leaves_a_block(nodes):
    board = Board.from_moves("h8 a1 i8 a3 j8", 15)
    assert board.name(hint(board, nodes=nodes).move) in ("g8", "k8")


def test_a_short_loss_in_pente_is_proven():
    assert hint(Pente.from_moves("j10 a1 k10 a3 l10 a5 m10"), nodes=50_000).value == -1


def test_a_finished_game_has_no_hint():
    with pytest.raises(ttt.IllegalMoveError, match="over"):
        hint(Board.from_string("XXX/OO./..."))
