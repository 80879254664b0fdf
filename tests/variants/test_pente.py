import pickle
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import PlainPente
from sampling import after, at_random

import tictactoe as ttt
from tictactoe import O, X, records
from tictactoe.arena import Bot, match
from tictactoe.variants import Pente

CORNERS = st.sampled_from([(0, 0), (0, 14), (14, 0), (14, 14), (7, 7), (1, 5)])


def set_up(crosses, noughts, options):
    grid = [["."] * 19 for _ in range(19)]
    for mark, names in (("X", crosses), ("O", noughts)):
        for row, col in map(Pente().coords, names.split()):
            grid[row][col] = mark
    return Pente.from_string(f"{'/'.join(map(''.join, grid))} {options}")


@settings(max_examples=60)
@given(st.booleans(), CORNERS, st.randoms(use_true_random=True))
def test_the_rules_and_every_round_trip(tmp_path_factory, tournament, corner, rng):
    board, model, keys = Pente(tournament=tournament), PlainPente(tournament), []
    patch = {19 * (corner[0] + row) + corner[1] + col for row in range(5) for col in range(5)}
    while not board.is_over and len(keys) < 60:
        assert board.legal_moves() == model.legal()
        move = rng.choice(sorted(patch.intersection(model.legal())) or model.legal())
        keys.append(board.key())
        board.push(move)
        model.push(move)
        assert (board.to_numpy().ravel().tolist(), board.winner) == (model.grid, model.winner)
        assert {X: board.pairs(X), O: board.pairs(O)} == model.pairs
    path = tmp_path_factory.getbasetemp() / "pente.txt"
    records.write(board, path)
    stored = Pente.from_string(board.to_string(moves=True))
    for twin in (stored, pickle.loads(pickle.dumps(board)), records.read(path)[0].board):
        assert (twin, twin.moves, twin.winner) == (board, board.moves, board.winner)
    assert eval(repr(board)) == Pente.from_string(str(board)) == board
    assert {image.key(symmetric=True) for image in board.symmetries()} == {
        board.key(symmetric=True)
    }
    while keys:
        stored.pop()
        assert stored.key() == keys.pop()
        if len(keys) % 9 == 8:
            assert stored.winning_moves() == [
                m for m in stored.legal_moves() if after(stored, m).winner
            ]


def test_captures_count_in_the_key():
    assert (
        len(
            {set_up("j10", "k10", f"pairs={pairs} turn=X").key() for pairs in ("0,0", "1,0", "0,1")}
        )
        == 3
    )


def test_the_opening():
    assert [ttt.perft(Pente(), depth) for depth in range(4)] == [1, 1, 360, 360 * 359]
    assert ttt.perft(Pente(tournament=True), 3) == 24 * 336 + 336 * 335
    for level in (1, 10):
        board = Pente(tournament=True)
        for _ in range(4):
            board.push(ttt.best_move(board, nodes=500, level=level))
        assert board.moves[0] == 180
    with pytest.raises(ttt.IllegalMoveError, match="centre"):
        Pente().push(0)


@pytest.mark.parametrize(
    ("crosses", "noughts", "pairs", "answers"),
    [
        ("j10 a1", "k10 l10", "4,0", "m10"),  # The fifth pair.
        ("k10 l10 a1", "j10 s19", "0,4", "m10"),  # Not the opponent's.
        ("g4 a1 a19", "e6 f6 g6 h6 g5", "0,0", "g7"),  # An open four, broken by a capture.
    ],
)
def test_the_engine_knows_about_captures(crosses, noughts, pairs, answers):
    board = set_up(crosses, noughts, f"pairs={pairs} turn=X")
    for nodes in (3000, 30_000):
        assert board.name(ttt.best_move(board, time=None, nodes=nodes, seed=1)) == answers


def wins_in_three(board, move):
    threat = after(board, move)
    return all(after(threat, reply).winning_moves() for reply in threat.legal_moves())


def test_short_wins_are_proven_just_where_plain_search_finds_them():
    rng, found = random.Random(1), 0
    while found < 8:
        board = Pente()
        while not board.is_over:
            board.push(ttt.best_move(board, time=60, level=3, seed=rng.getrandbits(30)))
        for _ in range(3):
            board.pop()
        if board.winning_moves():
            continue
        moves = [move for move in board.legal_moves() if wins_in_three(board, move)]
        result = ttt.Engine(seed=1).search(board, nodes=30_000)
        if moves:
            found += 1
            assert result.value == 1 and result.move in moves
        elif result.value:
            game = after(board, result.move)
            for reply in rng.sample(game.legal_moves(), 10):
                assert ttt.Engine().search(after(game, reply), nodes=300_000).value == 1


def test_play_and_what_does_not_apply():
    assert match(Bot(nodes=1000), at_random, board=Pente(), games=6, seed=1).wins == 6
    tally = ttt.playouts(Pente(), 200, seed=1)
    assert tally.x + tally.o == 200
    for call in (ttt.solve, ttt.solve_moves, lambda board: board.can_win(X)):
        with pytest.raises(TypeError, match="does not apply to Pente"):
            call(Pente())


@pytest.mark.parametrize("moves", ["", "j10", "j10 k10", "j10 a1"])
def test_the_engines_line_keeps_the_tournament_rule(moves):
    engine = ttt.Engine(seed=1)
    engine.search(Pente.from_moves(moves), nodes=5000)  # Its table now has moves that are barred.
    for nodes in (300, 5000):
        board = Pente.from_moves(moves, tournament=True)
        line = engine.search(board, nodes=nodes).line
        for move in line:
            board.push(move)
    assert len(line) + len(moves.split()) >= 3
