"""`analysis.winning_tree`: its moves win, and what it leaves out needs no new answer."""

import itertools
import pickle
import random

import pytest
from reference import best, model_of, sign
from sampling import after, crowded, melee, positions
from sgfmill import sgf

import tictactoe as ttt
from tictactoe import Board, O, X, records
from tictactoe.analysis import Branch, WinningTree, winning_tree
from tictactoe.variants import Pente, TerniLapilli

FORKED = Board.from_moves("h8 k9 i8 k10 k12 k11 c3 o1 d3 o15 e4 a15 e5 a13 j8", 15)


def walk(board, branches):
    """Each position of the tree, with its moves."""
    yield board, branches
    for branch in branches:
        yield from walk(after(board, branch.move), branch.replies)


def check(tree, value_of):
    for board, branches in walk(tree.board, tree.branches):
        assert bool(branches) != board.is_over
        if board.is_over:
            assert board.winner is tree.winner
        elif board.turn is tree.winner:
            assert len(branches) == 1 and value_of(after(board, branches[0].move)) == -1, board
        else:
            lengths = [branch.plies for branch in branches]
            assert lengths == sorted(lengths, reverse=True)
    lengths = list(map(len, tree.lines()))
    assert lengths[0] == max(lengths) == tree.branches[0].plies


def minimax(board):
    return -1 if board.winner else sign(best(model_of(board).scores()))


def test_small_positions_against_minimax():
    rng, values = random.Random(1), []
    others = (crowded(rule, rng.randint(4, 6), rng) for rule in ["exact", "renju"] * 25)
    for board in [*itertools.islice(positions(1, 4, 6), 60), *others]:
        tree, value = winning_tree(board), minimax(board)
        assert (tree and tree.winner) == {1: board.turn, 0: None, -1: board.turn.opponent}[value]
        if tree is not None:
            check(tree, minimax)
        values.append(value)
    assert min(map(values.count, (1, 0, -1))) >= 3


@pytest.mark.parametrize("rule", ["freestyle", "exact", "renju"])
def test_open_boards(rule):
    rng, solver, forks = random.Random(3), ttt.Solver(), 0
    for _ in range(100):
        try:
            tree = winning_tree(melee(rule, rng, side=9, stones=9), nodes=20_000)
        except ttt.LimitReached:
            continue
        check(tree, lambda board: solver.solve(board).value)
        forks += len(list(tree.lines())) > 1
        if forks == 2:
            break
    assert forks == 2


def test_a_defence_that_is_left_out_loses_to_an_answer_that_is_shown():
    board = Board.from_moves("h8 a1 i8 a15 h9 o1 h10", 15)
    tree, solver = winning_tree(board), ttt.Solver()
    shown = {branch.move: branch.replies[0].move for branch in tree.branches}
    assert tree.winner is X and 1 <= len(shown) <= 4
    answers = [board.cell("h7"), board.cell("h11"), *shown.values()]  # The threat, and the others.
    for defence in set(board.legal_moves()) - set(shown):
        child = after(board, defence)
        tries = (after(child, answer) for answer in answers if child.is_legal(answer))
        assert any(is_lost(solver, each) for each in tries), defence


def is_lost(solver, board):
    try:
        return solver.solve(board, nodes=20_000).value == -1
    except ttt.LimitReached:
        return False


def test_a_four_that_only_delays_is_left_out_and_one_that_matters_is_not():
    idle = Board.from_moves("h8 a1 i8 a2 h9 a3 h10 o15 j8", 15)
    assert not {"a4", "a5"} & {idle.name(each.move) for each in winning_tree(idle).branches}
    # O's four at k8 also stops the three.
    assert "k8" in {FORKED.name(each.move) for each in winning_tree(FORKED).branches}


def test_o_wins_by_a_forbidden_block():
    board = Board.from_moves("g8 j9 h8 k10 i7 l11 i6 a1 m12", 15, rule="renju")
    (line,) = winning_tree(board).lines()
    assert winning_tree(board).winner is O
    assert [board.name(move) for move in line[::2]] == ["h7", "i8"]


def test_the_outline_has_each_move_once_and_a_tree_pickles():
    tree = winning_tree(FORKED)
    moves = sum(len(branches) for _, branches in walk(tree.board, tree.branches))
    assert str(tree).count("X ") + str(tree).count("O ") == moves
    assert pickle.loads(pickle.dumps(tree)) == tree


def test_finished_games_limits_and_the_variants():
    won = winning_tree(Board.from_string("XXX/OO./..."))
    assert (won.winner, won.branches, str(won)) == (X, (), "")
    with pytest.raises(ttt.LimitReached):
        winning_tree(Board(15), nodes=1000)
    for board in Pente(), TerniLapilli():
        with pytest.raises(TypeError, match=type(board).__name__):
            winning_tree(board)


def sgf_lines(node):
    """By sgfmill, whose rows count from the bottom."""
    point = node.get_move()[1]
    move = () if point is None else (15 * (14 - point[0]) + point[1],)
    return [move + line for child in node for line in sgf_lines(child)] or [move]


def test_a_tree_is_saved_as_sgf_variations(tmp_path):
    tree, path = winning_tree(FORKED), tmp_path / "win.sgf"
    records.write(tree, path)
    lines = [FORKED.moves + line for line in tree.lines()]
    assert len(lines) > 1
    assert sgf_lines(sgf.Sgf_game.from_bytes(path.read_bytes()).get_root()) == lines
    (record,) = records.read(path)
    assert (record.board.moves, record.board.winner, record.tags["RE"]) == (lines[0], X, "B+")


def test_a_tree_that_cannot_be_saved_leaves_no_file(tmp_path):
    with pytest.raises(TypeError, match="a draw has no winning tree"):
        records.write(winning_tree(Board()), tmp_path / "draw.sgf")
    tree = winning_tree(Board.from_moves("b2 b1"))
    for name in "win.txt", "win.psq":
        with pytest.raises(ttt.RecordError, match=r"variations: use \.sgf"):
            records.write(tree, tmp_path / name)
    with pytest.raises(ttt.IllegalMoveError, match="taken"):
        records.write(WinningTree(tree.board, X, (Branch(4),)), tmp_path / "win.sgf")
    assert not list(tmp_path.iterdir())
