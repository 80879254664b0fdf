"""The kernel against the plain model of the rules."""

import copy
import pickle

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import DIRECTIONS, Plain

from tictactoe import Board, O, X

# With a spare bit a row, these shapes end just before, on or after the edge of a word.
WORD_EDGES = [
    (7, 8),
    (8, 7),
    (8, 8),
    (4, 15),
    (5, 12),
    (3, 20),
    (16, 3),
    (16, 7),
    (13, 4),
    (20, 15),
]
SIDES = st.one_of(st.integers(1, 20), st.sampled_from([1, 2, 3, 19, 20]))


@st.composite
def games(draw):
    """A shape, and cells to try: mostly runs that start by an edge or a word boundary."""
    rows, cols = draw(st.one_of(st.tuples(SIDES, SIDES), st.sampled_from(WORD_EDGES)))
    k = draw(st.one_of(st.integers(1, max(rows, cols)), st.just(min(max(rows, cols), 4))))
    cells = range(rows * cols)
    special = [
        cell
        for cell in cells
        if cell % cols in (0, cols - 1) or (cell + cell // cols + 2) % 64 < 4 or cell < cols
    ]
    anywhere = st.one_of(st.sampled_from(cells), st.sampled_from(special))
    moves = []
    for _ in range(draw(st.integers(0, 5))):
        start, (down, across) = draw(anywhere), draw(st.sampled_from(DIRECTIONS))
        for i in draw(st.permutations(range(draw(st.integers(1, k + 1))))):
            # Runs wrap round the board on purpose: that must not count as a line.
            moves += [(start + i * (down * cols + across)) % len(cells), draw(anywhere)]
    return (rows, cols, k), draw(st.sampled_from([X, O])), moves


def play(game):
    shape, turn, moves = game
    board = Board(*shape, turn=turn)
    for move in moves:
        if board.is_legal(move):
            board.push(move)
    return board


def assert_agree(board, model):
    assert board.legal_moves() == model.legal()
    assert (board.winner, board.turn, board.is_over) == (
        model.winner,
        model.turn,
        not model.legal(),
    )
    assert board.to_numpy().ravel().tolist() == model.grid


@settings(max_examples=200)
@given(games())
def test_play_and_undo_follow_the_model(game):
    shape, turn, moves = game
    board, model, keys = Board(*shape, turn=turn), Plain(*shape, turn), []
    for move in moves:
        assert board.is_legal(move) == (move in model.legal())
        if board.is_legal(move):
            keys.append(board.key())
            board.push(move)
            model.push(move)
            assert_agree(board, model)
    assert board.winning_line == model.line()
    assert len({*keys, board.key()}) == len(keys) + 1
    for player in (X, O):
        assert board.winning_moves(player) == model.wins(player)
        assert board.can_win(player) == model.can_win(player)
    while keys:
        model.pop(board.pop())
        assert_agree(board, model)
        assert board.key() == keys.pop()


@given(games())
def test_symmetries_are_numpys(game):
    board = play(game)
    grid = board.to_numpy()
    expected = [grid, grid[::-1, ::-1], grid[:, ::-1], grid[::-1]]
    if board.rows == board.cols:
        expected += [np.rot90(grid), np.rot90(grid, -1), grid.T, grid[::-1, ::-1].T]
    for image, cells, wanted in zip(
        board.symmetries(), board.symmetry_maps(), expected, strict=True
    ):
        assert np.array_equal(image.to_numpy(), wanted)
        assert np.array_equal(grid.ravel()[list(cells)], wanted.ravel())
        assert image.key(symmetric=True) == board.key(symmetric=True)
        assert (image.key() == board.key()) == (image == board) == np.array_equal(wanted, grid)
        assert (image.winner, [cells[move] for move in image.moves]) == (
            board.winner,
            [*board.moves],
        )


@given(games())
def test_every_round_trip(game):
    board = play(game)
    shape, turn, _ = game
    without_moves = [
        Board.from_string(board.to_string()),
        Board.from_string(str(board)),
        eval(repr(board)),
        Board.from_array(board.to_numpy(), board.k, board.turn),
        Board.from_array(board.to_numpy().tolist(), board.k, board.turn),
    ]
    with_moves = [
        board.copy(),
        copy.deepcopy(board),
        pickle.loads(pickle.dumps(board)),
        Board.from_string(board.to_string(moves=True)),
        Board.from_moves("".join(map(board.name, board.moves)), *shape, turn=turn),
        Board.from_moves(map(board.coords, board.moves), *shape, turn=turn),
    ]
    for twin in without_moves + with_moves:
        assert (twin, twin.winner, twin.key()) == (board, board.winner, board.key())
    assert [twin.moves for twin in without_moves] == [()] * 5
    assert [twin.moves for twin in with_moves] == [board.moves] * 6
    assert np.array_equal((board.observe()[0] - board.observe()[1]) * board.turn, board.to_numpy())


def test_keys_tell_shapes_and_turns_apart():
    boards = [
        Board(rows, cols, k, turn=turn)
        for rows in range(1, 21)
        for cols in range(1, 21)
        for k in range(1, max(rows, cols) + 1)
        for turn in (X, O)
    ]
    assert len({board.key() for board in boards}) == len(boards)
