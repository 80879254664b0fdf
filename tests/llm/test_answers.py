"""Reading a move from free text."""

import random

import pytest

from tictactoe import Board, IllegalMoveError, llm
from tictactoe.variants import Pente, TerniLapilli

BOARD = Board.from_moves("a1 a2 b2")  # O must block at c3.

MEANS_C3 = [
    "c3",
    " C3.\n",
    "**c3**",
    "`c3`",
    '"c3"',
    "ｃ３",
    "c 3",
    "3c",
    "3,3",
    "(3, 3)",
    "O c3",
    "Move: c3",
    "move:C3",
    "Move: <c3>",
    "Move: [c3]",
    "Move: c 3",
    "Move: O c3",
    "Move: O at c3",
    "Move - c3",
    "**Move:** c3",
    "**Move**: `c3`\r\n",
    "### Final answer\n\nc3",
    "Move:\nc3",
    "Move: c3 (blocks a1-b2-c3)",
    "Move: c3, because X has a1 and b2",
    "Move: c3 (row 3, column 3)",
    "Move: c3\n\nThis blocks a1-b2, and X has no better reply than c1.",
    "Move: c3\nMove: c3",
    "Move: c3<|im_end|>",
    "Move: c1\nWait, that loses at once.\nMove: c3",
    "Move: c1. Wait, no: I should play c3 instead.",
    "Candidate move: c1\nCandidate move: b1\nFinal answer: c3",
    "X has a1 and b2. Here is my move: c3",
    "<answer>c3</answer>",
    "<answer>\n  C3\n</answer>",
    "<answer>(3,3)</answer>",
    "<answer>Move: c3</answer>",
    "a1 and b2 are X's, so not b1 or c1. <answer>c3</answer> Good luck!",
    "<think>Move: b1? No. Move: c1</think>\nc3",
    "b1 or c1 would lose.</think>I play c3",
    r"\boxed{c3}",
    r"b1 loses, so the answer is $\boxed{\text{c3}}$.",
    r"\[ \boxed{\mathbf{C3}} \]",
    r"$\boxed{c_3}$",
    r"\boxed{(3, 3)}",
    '{"move": "c3"}',
    "{'best_move': 'c3'}",
    '{"move": [3, 3]}',
    '{"row": 3, "col": 3}',
    '{"move": {"column": "c", "row": 3}}',
    '{"move": "c3", "reason": "b1 or c1 would lose, so there is no better move"}',
    '```json\n{\n  "reasoning": "X has a1 and b2. I play b1? No.",\n  "move": "c3"\n}\n```',
    '{\n  "row": 3,\n  "column": 3\n}',
    "row 3, column 3",
    "Row 3, Col C",
    "Row: 3\nColumn: 3",
    "column c, row 3",
    "I'll put my O in the third row, third column.",
    "I take the bottom-right corner.",
    "I'll take the bottom right corner (c3).",
    "I’ll go with c3!",
    "My move is c3.",
    "I place an O at c3 to block a1-b2-c3.",
    "X has a1 and b2, and threatens c3. The best move is c3.",
    "X has a1 and b2. If I play b1, X plays c3 and wins. So I must block at c3.",
    "I could play b1 or c1, but both lose. Therefore, c3.",
    "b1 loses. c1 loses too.\n\nc3",
    "c3 is the best move, since X has a1 and b2.",
    "X played a1 and b2, so O should play c3.",
    "I play c3. Then X plays c1, and then I play a3.",
    "I'll play b1. Wait, that loses. I'll play c3.",
    "To stop a1-b2, the only move is to block at c3.",
    "X threatens to win on the diagonal a1, b2, c3, so I'm playing c3.",
    "On this 3x3 board I choose c3",
    "c3 blocks the diagonal.",
    "c3, since X has a1 and b2.",
    "Not b1, but c3.",
    "r3c3",
    "c3 is my move.",
    '{"position": "c3"}',
    "After checking b1, c1 and c2, I'll play c3.",
    "X's last move was b2. I respond with c3.",
    "To prevent X from winning, the best move is c3.",
    "b1 is tempting, but c3 is better.",
    "Playing c1 would lose. I play c3.",
    "<thinking>I'll play b1.</thinking>\nThe cell c3 blocks it.",
    "[THINK]Move: b1 ... hmm[/THINK]c3 blocks the line",
    "<|channel|>analysis<|message|>Move: b1<|end|><|channel|>final<|message|>Move: c3",
    "<answer>c3</answer>\n<reasoning>Move: b1 would lose.</reasoning>",
    "<answer>I play c3</answer>",
    "Move: ~~b1~~ c3",
    "Move: b1... no wait, c3.",
    "Move: b1\n\nOops, I meant c3.",
    "Move: c3, not b1",
    "Move: c3\n\nThis blocks X instead of letting it complete a1-b2-c3.",
    "Move: c3\nExplanation: X actually threatens to win on the diagonal.",
    "Answer: X has a1 and b2, so c3.",
    "| Move | Result |\n|---|---|\n| b1 | loses |\n| c3 | blocks |\n\n**Answer: c3** ✅",
    "**Move: c3**\n\n  a b c\n1 X . .\n2 O X .\n3 . . O",
    "I was going to play b1, but c3 is forced.",
    "The best move is c3. The second best move is c1.",
    "You play b2, and I answer with c3.",
    "There's no point in playing b1. c3 it is.",
    "I can stop X by placing an O in c3.",
    "The only way to avoid losing is to play c3.",
    "I'll block your diagonal at c3!",
    "I've placed my O at c3.",
    "Playing c3 blocks the diagonal.",
    "Let's go with c3.",
    # These are like answers of SmolLM2-135M-Instruct.
    "Output:\n\nMove: c3",
    'Move:"c3"',
    "Cell: c3",
    "The best of the legal moves is c3.",
    "The empty cell that is your best move in this game is cell C3, since it is next.",
]

IN_DOUBT = [
    "",
    "I resign.",
    "9",
    '{"move": 8}',
    "c3 or c1",
    "b1 c1 c2 a3 b3 c3",
    "b1\nc1\nc2\nc3",
    "b1. c1. c3.",
    "a1, b2, c3",  # Only one is legal, and that must not decide.
    "c3?",
    "Move: c3 or c1",
    "Move: c3/c1",
    "Move: c3, c1",
    "Move: c3\nor c1",
    "Move: either c3 or c1",
    "Move: c3 (or maybe c1)",
    "Move: c1\nMove: c3",
    "Move: c1\n\nMove: c3\n",
    "Move: not c3",
    "Move: c3\nActually, c1 looks better.",
    "<answer>c1</answer><answer>c3</answer>",
    "<answer>c1 c3</answer>",
    "<answer>c1\nc3</answer>",
    "I play c3. <answer>pass</answer>",
    r"\boxed{c1} or \boxed{c3}",
    '{"move": ["c1", "c3"]}',
    '{"move": "c1", "move": "c3"}',
    "Move: c3 (row 1, column 3)",
    "<think>X has a1 and b2, so Move: c3",
    "I will not play c3.",
    "I won't play c3.",
    "Don't play c3",
    "Anything but c3.",
    "If I play c3, the game goes on.",
    "Should I play c3?",
    "X plays c3.",
    "X threatens c3.",
    "X's best move is c3.",
    "c3 is empty.",
    "c3 loses.",
    "Playing c3 is bad.",
    "It is a mistake to play c3.",
    "Instead of playing c3, I pass.",
    "I cannot play c3.",
    "If X plays c1, I play c3.",
    "Move: c1 | Move: c3",
    "Move: c1\nThe best move is c3.",
    "I play c1. I play c3.",
    "I play c1 or c3.",
    "I play near the centre.",
    "The top row.",
    "abc3",
    "c3d",
    "<thinking>Move: c3",
    # A cell that is only discussed.
    "Everything except c3",
    "I refuse to play c3.",
    "c3 won't work",
    "c3 blocks nothing",
    "What about c3",
    "Let me try playing b1. Now X",
    "Let's say I play b1.",
    "Assuming O plays b1, X wins.",
    "One option is to play b1.",
    "Playing b1 lets X win. c3 stops it.",
    "It's tempting to play c1, but X would then win on c3, so I have to block there.",
    "Play b1 and X wins.",
    "I would play b1 if it were my turn.",
    "Please give me your move (e.g., b1).",
    "Your move: b1",
    "Move: no b1",
    "Answer: the threat at c3 is fatal, I resign",
    # A move that is taken back.
    "Move: b1\n\nHmm, that lets X win at c3. Let me block there.",
    "Move: b1\n\nWait, that's wrong. Let me think again",
    "I'll play b1. Scratch that — c3!",
    "I take b1. However, c3 is necessary to stop the diagonal.",
    # A move, and what may follow it or replace it.
    "I play c3. X will respond with c1, so I will play a3 afterwards.",
    "Move: c3\nX's likely reply: c1\nMy next move: a3",
    '{"best_move": "c3", "expected_reply": {"player": "X", "move": "c1"}}',
    "Move: b1 → c1 → c3",
    "Move: c3 (alternatively c1)",
    "Move: c3 or the centre",
    "Take b1 for attack or c3 for safety.",
    # Other ways to name a cell, which must not pass for ours.
    "Move: (2, 2), counted from 0",
    "With zero-based indices:\nMove: row 0, column 1",
    "I take the top middle",
    "I play the middle cell on the left",
    # These are like answers of SmolLM2-135M-Instruct.
    "Move: O",
    "Move: 5\n\nAnswer: (5)",
    "Move: X c3",
    "Let's analyze the best move: X c3.",
    "X has: c3\nO has: none\n\nThe best move from X is to move his right.",
    "Move: <column letter><row number>",
    "Move: \nC3, b1, c2\n\nThis is the best of the legal moves.",
    "Move:\n\nC3 . . .\n2 O X .",
    "The best of the legal moves is (c3, c1) (a3, b1)",
    "Move: c1\n\nX has: a1\n\nMove: c3\n\nX has: c",
    "Moves: a1, b1, c1",
    "Move: X b1, O c2, X a2",
    '{"X": ["a1", "b2"], "O": ["c3"]}',
]


@pytest.mark.parametrize("answer", MEANS_C3)
def test_an_answer_is_read(answer):
    assert BOARD.name(llm.read_move(BOARD, answer)) == "c3"


@pytest.mark.parametrize("answer", IN_DOUBT)
def test_doubt_is_refused(answer):
    with pytest.raises(IllegalMoveError) as caught:
        llm.read_move(BOARD, answer)
    assert caught.value.reason == "unreadable"


@pytest.mark.parametrize(
    "answer, reason",
    [
        ("Move: b2", "taken"),
        ("c3 is free. <answer>b2</answer>", "taken"),
        ("Move: d4", "off the board"),
        ("Move: z99", "off the board"),
        ('{"row": 0, "col": 2}', "off the board"),
    ],
)
def test_an_illegal_move_has_its_reason(answer, reason):
    with pytest.raises(IllegalMoveError) as caught:
        llm.read_move(BOARD, answer)
    assert caught.value.reason == reason


def test_other_boards():
    wide = Board(12, 20)
    for answer in ("o12", "I play O12.", "row 12, column 15", "(12, 15)", '{"col": 15, "row": 12}'):
        assert wide.name(llm.read_move(wide, answer)) == "o12"
    assert llm.read_move(Pente(), "The first stone goes in the centre, so I play j10") == 180
    sliding = TerniLapilli.from_moves("a1 b1 c1 a2 b3 c3")
    for answer in ("Move: b3-b2", "I move from b3 to b2.", r"\boxed{b3 \to b2}", "b3 → b2", "b3b2"):
        assert sliding.name(llm.read_move(sliding, answer)) == "b3-b2"
    renju = Board.from_moves("g8 a1 h8 a3 i7 a5 i6 a7", 15, rule="renju")
    for board, answer, reason in [
        (renju, "Move: i8", "forbidden"),
        (sliding, "Move: b2", "unreadable"),
        (Board(4), "the centre", "unreadable"),
        (Board.from_string("XXX/OO./..."), "c2", "game over"),
    ]:
        with pytest.raises(IllegalMoveError) as caught:
            llm.read_move(board, answer)
        assert caught.value.reason == reason


@pytest.mark.parametrize("style", llm.STYLES)
def test_a_prompt_that_comes_back_is_no_move(style):
    for board in (Board(), Board.from_moves("b2"), Board.from_string("XOX/XOO/OX."), Pente()):
        with pytest.raises(IllegalMoveError) as caught:
            llm.read_move(board, llm.prompt(board, style=style))
        assert caught.value.reason == "unreadable"


def test_any_text_gives_a_legal_move_or_a_refusal():
    rng = random.Random(1)
    pieces = [*" ".join(MEANS_C3 + IN_DOUBT).split(" "), "\ue000", "\ud800", "\0", "²", "٣,٣", "İ"]
    for _ in range(4000):
        text = rng.choice(["", " ", "\n"]).join(rng.choices(pieces, k=rng.randint(1, 8)))
        try:
            assert BOARD.is_legal(llm.read_move(BOARD, text))
        except IllegalMoveError as error:
            assert len(str(error)) < 150


@pytest.mark.parametrize(
    "loop",
    [
        " ",
        "\n",
        "a1 ",
        "move: ",
        "<answer>",
        "i play the ",
        "1",
        "(",
        "b1. ",
        "~~",
        "<think></think>",
    ],
)
def test_a_model_that_repeats_itself(loop):
    """A pattern whose time grew with the square of the length would not finish."""
    assert llm.read_move(BOARD, f"{loop * 20_000}\nThat is enough.\n<answer>c3</answer>") == 8


def test_bad_input():
    with pytest.raises(TypeError, match="must be a string"):
        llm.read_move(BOARD, None)
    with pytest.raises(IllegalMoveError, match="at most 2,000,000"):
        llm.read_move(BOARD, "c3 " * 1_000_000)
