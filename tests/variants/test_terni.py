import copy
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import PlainTerni, sign
from sampling import after, at_random

import tictactoe as ttt
from tictactoe import records
from tictactoe.arena import Bot, match
from tictactoe.variants import TerniLapilli

GAMES = st.tuples(st.booleans(), st.booleans(), st.lists(st.integers(0, 20), max_size=60))


def play(game):
    """Wins are put off, and the same few moves come often, so that positions repeat."""
    centre, adjacent, choices = game
    board, model = (
        TerniLapilli(centre_opening=centre, adjacent=adjacent),
        PlainTerni(centre, adjacent),
    )
    for ply, choice in enumerate(choices):
        assert board.legal_moves() == model.legal() == [m for m in range(90) if board.is_legal(m)]
        wins = [move for move in board.legal_moves() if after(board, move).winner]
        assert board.winning_moves() == wins
        if board.is_over:
            break
        moves = [move for move in model.legal() if move not in wins or choice == 20] or wins
        move = moves[choice % len(moves)]
        if ply > 7 and choice % 3:
            target, source = divmod(board.moves[-2] - 9, 9)
            move = 9 + 9 * source + target if board.is_legal(9 + 9 * source + target) else move
        board.push(board.name(move))
        model.push(move)
        assert (board.to_numpy().ravel().tolist(), board.winner) == (model.grid, model.winner)
    return board, model


@given(GAMES)
def test_the_rules_and_every_round_trip(tmp_path_factory, game):
    board, model = play(game)
    assert board.is_over == (not model.legal())
    path = tmp_path_factory.getbasetemp() / "terni.txt"
    records.write(board, path)
    stored = TerniLapilli.from_string(board.to_string(moves=True))
    for twin in (stored, pickle.loads(pickle.dumps(board)), records.read(path)[0].board):
        assert (twin, twin.moves, twin.is_over) == (board, board.moves, board.is_over)
    assert eval(repr(board)) == TerniLapilli.from_string(str(board)) == board
    assert {image.key(symmetric=True) for image in board.symmetries()} == {
        board.key(symmetric=True)
    }
    while board.moves:
        board.pop()
    assert board == TerniLapilli(centre_opening=game[0], adjacent=game[1])


def search(model, depth):
    """The number of lines of `depth` plies, and the best score within them."""
    if depth == 0 or not model.legal():
        return int(depth == 0), -100 if model.winner else 0
    total, top = 0, -1000
    for move in model.legal():
        child = copy.copy(model)
        child.grid, child.seen = model.grid[:], model.seen.copy()
        child.push(move)
        lines, score = search(child, depth - 1)
        total, top = total + lines, max(top, -score + sign(score))
    return total, top


@given(GAMES)
def test_counts_and_short_wins_agree_with_plain_search(game):
    board, model = play(game)
    lines, score = search(model, 4)
    solution = ttt.solve(board, distance=True)
    assert ttt.perft(board, 4) == lines
    near = solution.value != 0 and solution.plies <= 4
    assert score == (solution.value * (100 - solution.plies) if near else 0)


def test_known_results():
    results = ttt.solve_moves(TerniLapilli(), distance=True)
    assert [(results[cell].value, results[cell].plies) for cell in (4, 0, 1)] == [
        (1, 9),
        (0, None),
        (-1, 8),
    ]
    assert ttt.solve(TerniLapilli(centre_opening=False)).value == 0
    assert {each.value for each in ttt.solve_moves(TerniLapilli(adjacent=False)).values()} == {0}


def test_the_third_repetition_draws_even_a_won_game():
    board = TerniLapilli.from_moves("a1 b1 c1 a2 b3 c3")
    there_and_back = ["b3-a3", "c3-c2", "a3-b3", "c2-c3"]
    for move in (there_and_back * 2)[:-1]:
        board.push(move)
    assert ttt.solve_moves(board)[board.cell("c2-c3")].value == 0
    board.push("c2-c3")
    assert (board.is_over, board.winner, board.legal_moves()) == (True, None, [])


def test_play():
    result = match(Bot(), at_random, board=TerniLapilli(), games=10, seed=1)
    assert result.losses == 0 and result.scores[::2] == (1,) * 5
    assert match(Bot(level=1), Bot(), board=TerniLapilli(), games=10, seed=1).losses > 5
    tally = ttt.playouts(TerniLapilli(), 20_000, seed=1)
    assert sum(tally[:3]) == 20_000 and tally.x > tally.o > 0


def test_what_does_not_apply_says_so():
    board = TerniLapilli.from_moves("a1 b1 c1 a2 b3 c3")
    for move, cause in [("b2", "a slide"), ("a1-c2", "next point"), ("b1-b2", "one's own")]:
        with pytest.raises(ttt.IllegalMoveError, match=cause):
            board.push(move)
    with pytest.raises(TypeError, match="does not apply"):
        board.can_win(ttt.X)
    with pytest.raises(ValueError, match="give a depth"):
        ttt.perft(board)
