"""With k of 8 or more, `hold` shows that a side cannot lose, and the checker agrees."""

import functools
import random

import pytest
from checked_draws import EVERY_SHAPE, check_empty_board, checked_hold
from sampling import after, scattered

from tictactoe import Board, O, X, solve
from tictactoe._search import general_draws, tile_game
from tictactoe._search.general_draws import PAIRING, TILING, find_general_draw

EXTREMES = [(1, 8, 8), (8, 1, 8), (8, 8, 8), (20, 20, 8), (9, 9, 9), (20, 20, 9), (20, 20, 20)]
TILED = [shape for shape in EVERY_SHAPE if shape[2] == 8]
SAMPLE = random.Random(0).sample(EVERY_SHAPE, 20) + random.Random(0).sample(TILED, 6)


@pytest.mark.parametrize("shape", EXTREMES + SAMPLE, ids=str)
def test_the_empty_board_is_a_checked_draw(shape):
    check_empty_board(shape)


def test_nine_in_a_row_takes_only_pairs():
    assert [line.split()[0] for line in find_general_draw(Board(20, k=9), O).lines] == [
        "pairs",
        "keep",
    ]


def test_shorter_lines_are_left_to_the_search():
    assert find_general_draw(Board(7, k=7), O) is None


@pytest.mark.parametrize("pattern", [PAIRING, TILING], ids=["pairing", "tiling"])
def test_every_placing_of_a_pattern_holds(pattern):
    position = general_draws._Position(Board(13, k=pattern.least_k), O)
    assert all(position.plans(placing) for placing in general_draws._placings(pattern))


def test_a_pattern_is_not_believed(monkeypatch):
    board = Board(12, k=8)
    monkeypatch.setattr(general_draws, "PAIRING", PAIRING._replace(least_k=8))
    for lines in (TILING.lines[:-1], (*TILING.lines, (0, 1), (1, 2))):  # Too few, and too many.
        monkeypatch.setattr(general_draws, "TILING", TILING._replace(lines=lines))
        assert find_general_draw(board, O) is None


def test_positions_with_stones():
    rng, found, moves = random.Random(1), 0, 0
    for _ in range(50):
        rows, cols = rng.randint(1, 13), rng.randint(10, 13)
        shape = rows, cols, rng.choice([8, 8, 9, 10])
        board = scattered(shape, rows * cols - rng.choice([1, 2, 4, 8, rows * cols // 2]), rng)
        for hero in (X, O) if board else ():
            held = checked_hold(board, hero)
            found += held is not None
            if held and held.move is not None:
                moves += 1
                assert board.turn == hero and checked_hold(after(board, held.move), hero), board
    assert found > 40 and moves > 3


@pytest.mark.parametrize("k", [8, 9])
def test_its_moves_hold_a_whole_game(k):
    rng, board = random.Random(k), Board(10, k=k)
    while board.can_win(X):
        board.push(rng.choice(board.legal_moves()))
        move = find_general_draw(board, O).move
        board.push(rng.choice(board.legal_moves()) if move is None else move)
    assert len(board.moves) > 20


def test_it_never_holds_a_lost_position():
    rng, lost = random.Random(2), 0
    for _ in range(400):
        board = scattered((rng.randint(1, 3), rng.randint(9, 12), 8), rng.randint(2, 8), rng)
        winner = board and solve(board).winner
        if winner:
            lost += 1
            assert find_general_draw(board, winner.opponent) is None, board
    assert lost > 5


def test_a_threat_is_blocked_and_two_are_too_many():
    assert checked_hold(Board.from_string("XXX.XXXX/", 8, O), O).move == 3
    assert find_general_draw(Board.from_string("XXX.XXXX/", 8, X), O) is None
    assert find_general_draw(Board.from_string(".XXXXXXX./", 8, O), O) is None
    assert find_general_draw(Board.from_string("XXXXXXXX./", 8, O), O) is None


def test_the_search_of_a_tile_agrees_with_plain_search():
    @functools.cache
    def holds(lines, hero_to_move):
        if not lines or 0 in lines:
            return not lines
        cells = {1 << cell for line in lines for cell in tile_game.members(line)}
        if hero_to_move:
            return any(holds(frozenset(x for x in lines if not x & c), False) for c in cells)
        return all(holds(frozenset(x & ~c for x in lines), True) for c in cells)

    rng, seen = random.Random(3), set()
    for _ in range(300):
        lines = frozenset(
            sum(1 << cell for cell in rng.sample(range(7), rng.randint(2, 4)))
            for _ in range(rng.randint(1, 8))
        )
        plan = tile_game.with_foe_to_move(lines)
        assert (plan is not None) == holds(lines, False), lines
        assert (tile_game.with_hero_to_move(lines) is not None) == holds(lines, True), lines
        seen.add(type(plan).__name__)
    assert seen == {"NoneType", "Pairs", "Replies"}
