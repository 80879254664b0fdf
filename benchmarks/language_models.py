"""Rewards and data sets for language models, beside the time of two calls of `solve`."""

import random

from timing import compare, show, timed

from tictactoe import Board, Solver, llm

ANSWERS = 4000
REASONING = "If I play a1, then my opponent blocks at b2 and I gain nothing. " * 30


def questions(start, rng):
    """Positions of random games, each with a random legal move."""
    for _ in range(ANSWERS):
        board = start.copy()
        for _ in range(rng.randrange(start.rows * start.cols)):
            board.push(rng.choice(board.legal_moves()))
            if board.is_over:
                board.pop()
                break
        yield board, board.name(rng.choice(board.legal_moves()))


def rewards(start):
    """Each round has new positions, and both sides keep their tables, as they do in training."""
    solver, ours, theirs = Solver(memory_mb=64), random.Random(1), random.Random(1)

    def trial(rng, judge):
        asked = list(questions(start, rng))
        return timed(lambda: [judge(*each) for each in asked], per=ANSWERS)()

    def reward(board, name):
        return llm.reward(board, f"{REASONING}\nMove: {name}")

    def by_solving(board, name):
        return solver.solve(board).value == -solver.solve(board._after(name)).value

    label = f"A reward on {start.rows}×{start.cols}, k={start.k}"
    compare(label, lambda: trial(ours, reward), "two solves", lambda: trial(theirs, by_solving), 3)


def main():
    for start in (Board(3), Board(4, k=3), Board(4), Board(5, k=3), Board(5, k=4), Board(5)):
        rewards(start)
    board = Board(4)
    for label, answer in {
        "Reading <answer>c3</answer>": "<answer>c3</answer>",
        "Reading a move after 2 KB of prose": f"{REASONING}So I play c3.",
    }.items():
        print(f"{label:<36} {show(timed(lambda a=answer: llm.read_move(board, a), 200)()):>9}")
    for start, count in (Board(4), 10_000), (Board(5, k=4), 1000), (Board(15), 100):
        for split in ("train", "test"):
            seconds = timed(lambda: llm.dataset(start, count, split=split, seed=1))()  # noqa: B023
            print(
                f"{f'{count:,} rows of {start.rows}×{start.cols}, {split}':<36} {show(seconds):>9}"
            )


if __name__ == "__main__":
    main()
