"""`analysis.threats`, against the plain models of the rules."""

import itertools
import random

import pytest
from reference import PlainPente, PlainTerni, flanked_windows_through, model_of, windows_through
from sampling import crowded, melee, positions

from tictactoe import Board, O, X
from tictactoe.analysis import threats
from tictactoe.variants import Pente, TerniLapilli


def is_legal(model, cell, player):
    is_restricted = player == 1 and hasattr(model, "foul")
    return not model.grid[cell] and not (is_restricted and model.foul(cell))


def gaps_by_direction(model, player, stones):
    """With these stones added, the cells that would finish a winning window that has them all."""
    found = {}
    may_be_long = not hasattr(model, "wins_with_more") or model.wins_with_more(player)
    through = flanked_windows_through(model.rows, model.cols, model.k)[stones[0]]
    for direction, window, flanks in through:
        gaps = [cell for cell in window if model.grid[cell] != player and cell not in stones]
        fits = may_be_long or all(model.grid[cell] != player for cell in flanks)
        if fits and len(gaps) == 1 and not model.grid[gaps[0]] and set(stones) <= set(window):
            found.setdefault(direction, set()).add(gaps[0])
    return found


def plain_kind(model, cell, player):
    """The player has no win at once."""
    if wins := set().union(*gaps_by_direction(model, player, [cell]).values()):
        return "fork" if len(wins) > 1 else "four"
    near = {c for w in windows_through(model.rows, model.cols, model.k)[cell] for c in w} - {cell}
    model.grid[cell] = player
    try:
        for other in filter(lambda other: not model.grid[other], near):
            by_direction = gaps_by_direction(model, player, [cell, other])
            if max(map(len, by_direction.values()), default=0) > 1 and is_legal(
                model, other, player
            ):
                return "open three"
        return None
    finally:
        model.grid[cell] = 0


def sample(rule):
    rng = random.Random(1)
    yield from (melee(rule, rng, side=7, span=6, stones=13) for _ in range(4))
    if rule == "freestyle":
        yield from itertools.islice(positions(1, 5, 14), 20)
    else:
        yield from (crowded(rule, 12, rng) for _ in range(12))


@pytest.mark.parametrize("rule", ["freestyle", "exact", "renju"])
def test_the_kinds_agree_with_the_model(rule):
    seen = set()
    for board, player in itertools.product(sample(rule), [X, O]):
        if board.winning_moves(player):
            continue
        model = model_of(board)
        legal = [cell for cell in range(len(model.grid)) if is_legal(model, cell, player)]
        kinds = {cell: plain_kind(model, cell, int(player)) for cell in legal}
        found = threats(board, player)
        assert {e.move: e.kind for e in found} == {c: k for c, k in kinds.items() if k}, board
        for each in found:
            assert all(board[stone] is player for stone in each.stones)
            assert len(each.stones) >= board.k - (3 if each.kind == "open three" else 2)
            seen.add(each.kind)
    assert seen >= {"fork", "four", "open three"}


def named(board, player=None):
    return [
        (
            board.name(e.move),
            e.kind,
            *(" ".join(map(board.name, c)) for c in (e.stones, e.follow_ups)),
        )
        for e in threats(board, player)
    ]


def test_the_stones_concerned_and_the_order():
    board = Board.from_moves("h8 a1 i8 a2 g3 a3 o15 a4", 15)
    assert named(board, O)[0] == ("a5", "win", "a1 a2 a3 a4", "")
    assert named(board) == [
        ("f8", "open three", "h8 i8", "g8"),
        ("g8", "open three", "h8 i8", "f8 j8"),
        ("j8", "open three", "h8 i8", "g8 k8"),
        ("k8", "open three", "h8 i8", "j8"),
    ]


def test_a_forbidden_move_makes_nothing():
    moves = "g8 a1 h8 a3 i7 a5 i6 a7"
    assert "i8" in [each[0] for each in named(Board.from_moves(moves, 15))]
    assert "i8" not in [each[0] for each in named(Board.from_moves(moves, 15, rule="renju"))]


def test_a_capture_can_open_a_three_on_another_line():
    board = Pente.from_moves("j10 m10 k10 m11 l10 a1 m12 a3")
    assert ("m9", "open three", "j10 k10 l10", "i10 m10") in named(board)
    board = Pente.from_moves("j10 n10 k10 n11 l10 a1 n12 a3")
    assert ("n9", "open three", "j10 k10 l10", "m10") in named(board)
    # Here the freed cell gives the three no fork that it lacked.
    board = Pente.from_moves("j10 o10 k10 o11 l10 a1 o12 a3")
    assert "o9" not in [each[0] for each in named(board)]


def test_a_win_by_capture_names_the_stone_that_closes_it():
    four_pairs = "j10 k10 a1 l10 m10 k12 j12 l12 m12 k14 j14 l14 m14 k16 j16 l16 m16"
    assert named(Pente.from_moves(f"{four_pairs} c5 b5 d5"))[0] == ("e5", "win", "b5", "")


def test_a_finished_game_has_none_and_a_board_is_left_alone():
    assert threats(Board.from_string("XXX/OO./..."), X) == []
    board = Board.from_moves("b2 a1")
    assert threats(board, O) and board.moves == (4, 0)
    with pytest.raises(TypeError, match="takes a board"):
        threats("X../.../...")
    with pytest.raises(ValueError, match="player"):
        threats(board, 2)


@pytest.mark.parametrize(("kind", "plain"), [(TerniLapilli, PlainTerni), (Pente, PlainPente)])
def test_the_wins_and_fours_of_the_variants_can_be_played(kind, plain):
    rng, checked = random.Random(1), 0
    for _ in range(30 if kind is TerniLapilli else 2):
        board, model = kind(), plain()
        while not board.is_over and len(board.moves) < 40:
            for each in threats(board) if kind is TerniLapilli or len(board.moves) % 7 == 0 else ():
                child = board.copy()
                child.push(each.move)
                assert all(child[stone] is board.turn for stone in each.stones)
                assert (child.winner is board.turn) == (each.kind == "win")
                if each.kind in ("fork", "four"):
                    assert set(each.follow_ups) <= set(child.winning_moves(board.turn))
                    checked += 1
            near = [m for m in model.legal() if max(abs(m // 19 - 9), abs(m % 19 - 9)) < 4]
            move = rng.choice(near or model.legal())
            board.push(move)
            model.push(move)
    assert checked > 5
