"""Has the checker judge what `hold` returns."""

from tictactoe import Board
from tictactoe._search.general_draws import find_general_draw
from tictactoe.proofs import checker

EVERY_SHAPE = [
    (rows, cols, k)
    for rows in range(1, 21)
    for cols in range(1, 21)
    for k in range(8, max(rows, cols) + 1)
]


def proof_of(board):
    marks = [
        [str(board[row, col] or ".") for col in range(board.cols)] for row in range(board.rows)
    ]
    return checker.Proof(checker.Theorem(list(map("".join, marks)), board.k, str(board.turn), 0))


def add_lemma(proof, held):
    before = list(proof.lemmas)
    for line in held.lines:
        assert len(line) < checker.MAX_LINE_BYTES
        rule, *words = line.split(" ")
        proof.take_step(rule, words)
    assert proof.lemmas[:-1] == before and len(proof.lemmas) == len(before) + 1


def check_empty_board(shape):
    board = Board(*shape)
    proof = proof_of(board)
    add_lemma(proof, find_general_draw(board, board.turn))
    add_lemma(proof, find_general_draw(board, board.turn.opponent))
    proof.conclude(["2", "1"])


def checked_hold(board, hero):
    held = find_general_draw(board, hero)
    if held is not None:
        proof = proof_of(board)
        add_lemma(proof, held)
        stones = [proof.theorem.stones_of(str(side)) for side in (hero, hero.opponent)]
        checker.apply(proof.grid, proof.lemmas[0], *stones, board.turn == hero)
    return held
