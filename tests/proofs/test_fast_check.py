"""The compiled checker against the plain one: the same lemmas, verdicts and messages."""

import gzip
import random
from pathlib import Path

import pytest
from proving import FALLING_APART, NARROW_DRAW, OPEN_WIN, lines_of

from tictactoe import Board, proofs
from tictactoe.proofs import _fast_check, checker
from tictactoe.proofs._compiled_steps import Steps

EVERY_STEP = Path(__file__).parents[1] / "samples" / "every-step-1.proof"
ODD_WORDS = ["", "|", "0", "01", "a0", "a01", "A1", "z1", "rows", "diagonal", "9" * 10, "é", "a1\r"]


def verdicts(path):
    found = []
    for steps_of in (checker.take_steps, _fast_check.take_steps):
        try:
            found.append(checker.check(str(path), steps_of=steps_of))
        except checker.Refusal as refusal:
            found.append(str(refusal))
    return found


def random_step(rng, proof):
    grid = proof.grid

    def back():
        return str(rng.randint(1, min(len(proof.lemmas), 6) or 1))

    def cells(most):
        return rng.sample(grid.names, min(rng.randint(0, most), len(grid.names)))

    def names(bits):
        return [grid.names[cell] for cell in checker.members(bits)]

    def replies():
        usual = back()
        zone = names(proof.lemma([usual]).zone) if proof.lemmas else []
        groups = [[name] for name in zone[:2]] + [zone[2:] + cells(1)]
        return [usual, *(word for group in groups for word in ["|", back(), *group])]

    def pairs():
        """Most of its cells differ, but the two lists of a hub often share some."""
        unused = rng.sample(grid.names, len(grid.names))

        def take(count):
            return [unused.pop() if unused else "a1" for _ in range(count)]

        words = take(rng.randint(0, 6))
        for _ in range(rng.choice([0, 0, 1, 2])):
            spokes = take(4)
            for _ in range(2):
                words += ["|", *take(1), *rng.sample(spokes, rng.choice([0, 2, 4]))]
        if words and rng.random() < 0.3:
            words[rng.randrange(len(words))] = rng.choice(words)
        return words

    arguments = {
        "line": lambda: names(rng.choice(list(grid.field_of))),
        "pairs": pairs,
        "move": lambda: [back(), *cells(1)],
        "widen": lambda: [back(), *cells(4)],
        "replies": replies,
        "join": lambda: [back(), back()],
        "mirror": lambda: [
            back(),
            *rng.choices(["rows", "columns", "diagonal"], k=rng.randint(0, 4)),
        ],
        "keep": lambda: [back(), *(back() for _ in range(rng.randint(0, 4)))],
    }
    rule = rng.choices(list(arguments), [1, 4, 4, 1, 6, 1, 1, 1])[0]
    words = [rule, *arguments[rule]()]
    if rng.random() < 0.15:
        place = rng.randint(0, len(words))
        words[place : place + rng.randint(0, 1)] = [rng.choice(ODD_WORDS)]
    return words


@pytest.mark.parametrize(
    "shape", [(1, 1, 1), (1, 6, 2), (3, 3, 3), (4, 5, 3), (8, 8, 5), (12, 13, 1), (20, 20, 20)]
)
def test_each_step_gives_the_same_lemma_or_is_refused_by_both(shape):
    rows, cols, k = shape
    rng, proof = random.Random(1), checker.Proof(checker.Theorem(["." * cols] * rows, k, "X", 0))
    compiled, rules = Steps(*shape, list(proof.grid.field_of), proof.most_lemmas), set()
    for _ in range(1500):
        rule, *words = step = random_step(rng, proof)
        text = f"{' '.join(step)}\n".encode()
        try:
            proof.take_step(rule, words)
        except checker.Refusal:
            assert compiled.take(text, 1 << 20) == (0, 0), step
            continue
        assert compiled.take(text, 1 << 20) == (1, len(text)), step
        assert compiled.plain_lemmas()[-3:] == proof.lemmas[-3:], step
        rules.add(rule)
        if len(proof.lemmas) > 20:
            proof.take_step("keep", ["21", "3", "2", "1"])
            compiled.take(b"keep 21 3 2 1\n", 1 << 20)
    assert len(rules) == 8


@pytest.mark.parametrize(
    "board", [NARROW_DRAW, OPEN_WIN, FALLING_APART[0], Board(7), Board(20, k=8), None]
)
def test_damaged_certificates_get_the_same_verdict(board, tmp_path, monkeypatch):
    monkeypatch.setattr(_fast_check, "CHUNK_BYTES", 200)
    path, rng = tmp_path / "a.proof", random.Random(2)
    if board is not None:
        proofs.prove(board, path)
    lines = lines_of(EVERY_STEP if board is None else path)
    vocabulary = sorted({word for line in lines[5:] for word in line.split(" ")}) + ODD_WORDS
    for trial in range(12):
        damaged, place = lines[:], rng.randrange(5, len(lines))
        words = damaged[place].split(" ")
        words[rng.randrange(len(words))] = rng.choice(vocabulary)
        damaged[place] = " ".join(words) if trial else damaged[place]
        data = gzip.compress("".join(f"{line}\n" for line in damaged).encode(), 1)
        path.write_bytes(data[: -rng.randint(1, 20)] if trial == 1 else data)
        plain, fast = verdicts(path)
        assert plain == fast
        assert trial or isinstance(plain, checker.Theorem)


def test_the_compiled_steps_take_all_of_a_sound_proof(tmp_path, monkeypatch):
    proofs.prove(Board(7), tmp_path / "a.proof")
    monkeypatch.delattr(checker.Proof, "take_step")
    assert proofs.check(tmp_path / "a.proof").value == 0
