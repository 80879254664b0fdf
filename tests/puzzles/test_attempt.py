"""Attempts: every line of play in small puzzles against the solver, and what a person is told."""

import json
import pickle
import random

import pytest
from sampling import after

from tictactoe import Board, IllegalMoveError, LimitReached, puzzles, solve, solve_moves
from tictactoe.puzzles import Puzzle


def broken_three():
    return Puzzle(Board.from_moves("h8 a1 i8 a4 k8 c7", 15), 2, "fours", "j8 g8 l8")


def wins_in(board):
    """The mover's own moves to a win, or infinitely many."""
    solution = solve(board, distance=True)
    return (solution.plies + 1) // 2 if solution.value == 1 else float("inf")


def explore(puzzle, moves, board):
    """Try every move, and go on after each right one. Returns the number of solutions."""
    left, solutions = puzzle.length - len(moves), 0
    for move, solved in solve_moves(board, distance=True).items():
        attempt = puzzle.attempt([*moves, move])
        assert attempt.is_right == (solved.value == 1 and solved.plies < 2 * left)
        assert attempt.is_solved == (solved.value == 1 and solved.plies == 1)
        if attempt.reply is None:
            assert attempt.board == after(board, move) and attempt.board.is_over
            solutions += attempt.is_solved
            continue
        assert attempt.board == after(after(board, move), attempt.reply)
        if attempt.is_right:
            assert wins_in(attempt.board) == attempt.moves_left == left - 1
            assert puzzle.attempt([*moves, move, puzzle.hint([*moves, move])]).is_right
            solutions += explore(puzzle, [*moves, move], attempt.board)
        else:
            assert wins_in(attempt.board) >= left
            assert ("loses" in attempt.text) <= (solved.value == -1)
            assert ("wins, but" in attempt.text) <= (solved.value == 1)
    return solutions


@pytest.mark.parametrize(
    ("start", "kind", "length"),
    [
        (Board(), "fours", 2),
        (Board(4, k=3, rule="exact"), "fours", 3),
        (Board(5, k=4), "threats", 4),
    ],
    ids=repr,
)
def test_every_move_is_judged_as_the_solver_judges_it(start, kind, length):
    for puzzle in puzzles.generate(start, 2, length=length, kind=kind, seed=1):
        assert explore(puzzle, [], puzzle.board) > 0


@pytest.mark.parametrize("rule", ["freestyle", "renju"])
def test_on_15x15_the_defence_is_the_longest_and_a_wrong_move_is_refuted(rule):
    (puzzle,) = puzzles.generate(Board(15, rule=rule), 1, length=4, kind="threats", seed=1)
    own = puzzle.solution[::2]
    assert [wins_in(puzzle.attempt(own[:made]).board) for made in range(4)] == [4, 3, 2, 1]
    assert puzzle.attempt(own).is_solved
    others = [move for move in puzzle.board.legal_moves() if move != own[0]]
    for move in random.Random(1).sample(others, 3):
        attempt = puzzle.attempt([move])
        assert not attempt.is_right and not attempt.is_solved and attempt.reply is not None
        assert attempt == puzzle.attempt([move, *own])


@pytest.mark.parametrize(
    ("grid", "solution", "moves", "text"),
    [
        ("XO./.X./..O", "a2 c2 a3", "", "X to move and win in 2 moves."),
        ("XO./.X./..O", "a2 c2 a3", "a3", "a3 is right. O answers {}, and X has 1 move left."),
        ("XO./.X./..O", "a2 c2 a3", "a2 a3", "a3 wins. Solved."),
        ("XO./.X./..O", "a2 c2 a3", "c1", "c1 does not win in time: O answers a3."),
        ("XX./OO./...", "c1", "a3", "a3 loses: O wins with c2."),
    ],
)
def test_what_a_person_is_told(grid, solution, moves, text):
    board = Board.from_string(grid)
    attempt = Puzzle(board, (len(solution.split()) + 1) // 2, "fours", solution).attempt(moves)
    assert attempt.text in {text.format(name) for name in ("a2", "c1")}


def test_a_slower_win_is_wrong_and_is_called_a_win():
    attempt = broken_three().attempt(["j8", "a15"])
    assert not attempt.is_right and attempt.board.name(attempt.reply) == "l8"
    puzzle = Puzzle(Board.from_moves("h8 a1 i8 a4 j8 c7 k8 o1", 15), 1, "fours", "l8")
    assert puzzle.attempt("a15").text.startswith("a15 wins, but not in time: O holds out with ")


def test_illegal_moves_and_limits():
    puzzle = broken_three()
    for moves, reason in [("h8", "taken"), ("j8 g8", "taken"), ("j8 l8 a9", "game over")]:
        with pytest.raises(IllegalMoveError) as caught:
            puzzle.attempt(moves)
        assert caught.value.reason == reason
    with pytest.raises(TypeError, match="list of moves"):
        puzzle.attempt(5)
    with pytest.raises(ValueError, match="no move wins in time"):
        puzzle.hint("a15")
    with pytest.raises(IllegalMoveError, match="solved"):
        puzzle.hint("j8 l8")
    (long,) = puzzles.generate(Board(15), 1, length=4, seed=1)
    with pytest.raises(LimitReached):
        for move in long.board.legal_moves():
            long.attempt([move], nodes=1)


def test_a_puzzle_is_not_changed_through_the_boards_that_it_takes_and_gives():
    board = Board.from_moves("h8 a1 i8 a4 k8 c7", 15)
    puzzle = Puzzle(board, 2, "fours", "j8 g8 l8")
    board.push("j8")
    puzzle.attempt([]).board.push("j8")
    assert puzzle == broken_three()
    puzzle.board.push("j8")
    with pytest.raises(ValueError, match="no legal move"):
        puzzle.attempt([])


def test_json_pickles_and_the_picture():
    puzzle = broken_three()
    data = json.loads(json.dumps(puzzle.to_dict()))
    assert Puzzle.from_dict(data) == pickle.loads(pickle.dumps(puzzle)) == puzzle
    assert Puzzle.from_dict(data).board.moves == puzzle.board.moves
    attempt = json.loads(json.dumps(puzzle.attempt(["j8"]).to_dict()))
    assert attempt["reply"] == puzzle.solution[1] == attempt["board"]["last_cell"]
    assert puzzle.text in puzzle._repr_svg_()
    for change in {"length": 3}, {"kind": None}, {"solution": [1, 2, 3]}, {"solution": None}:
        with pytest.raises((TypeError, ValueError)):
            Puzzle.from_dict({**data, **change})
    with pytest.raises(ValueError, match='no "board"'):
        Puzzle.from_dict({})
