"""Finds the move in a language model's answer, and refuses an answer that leaves it in doubt.

The patterns look for *statements* of a move in a `ReducedText`. The position never helps to choose,
or a list of guesses would be read as its one legal move.

Every pattern takes time in proportion to the text, since a model may repeat itself at any length.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from .._checks import show
from .._game import Game
from .._notation import typed_moves
from ..errors import IllegalMoveError
from ._prompts import ANSWER_LABEL, unfinished_copy
from ._reduced_text import TOKEN, ReducedText

MAX_ANSWER = 2_000_000  # Characters.

# Statements of a move.

_MENTION = re.compile(TOKEN)
_AS_ASKED = re.compile(rf"{ANSWER_LABEL}([a-z][0-9]{{1,2}})")
_MARKED = re.compile(
    r"(?:(?P<tag><(?:answer|move|action)>|\\boxed ?\{)"
    r"|(?:^|(?<=[\n.!?{,]))[ '>-]{0,4}(?:(?:my|the) )?"
    r"(?:(?:final|best|next|chosen|optimal|winning)[ _]?)?"
    r"(?:move|answer|action|cell|position)'? ?[:=])"
    r"(?=\s?(?P<words>[^\n<}]{0,200}))"
)
_OPENING, _CLOSING = r"[\s'(\[{]{0,4}", r"[ ')\]}]{0,4}"
_FILLER = r"(?:(?:at|in|on|to|into|the|an?|my|[xo]|cell|square|position|stone|mark|empty) ){0,6}"
_VERB = r"(?:play|choos|pick|tak|plac|put|mov|mark|select|respond with|go(?:ing)? (?:with|for)|go)"
_IN_PROSE = re.compile(
    rf"\b(?:{_VERB}(?:e?s?|t?ing)|block(?: it| [xo])?(?= at | on )|must block) "
    rf"{_FILLER}{_OPENING}(?P<after_verb>{TOKEN})"
    r"|\b(?:(?:move|answer|choice|play)(?: for [xo]| here)?|best [a-z ]{1,40}?)"
    r"(?::| is:?| (?:will|would|should) be) ?"
    rf"{_FILLER}{_OPENING}(?P<after_noun>{TOKEN})"
    rf"|(?P<praised>{TOKEN}) is (?:(?:the |my )?(?:best|better|optimal)\b|my move|the only move)"
    rf"|(?:^|(?<=[\n.!])|\b(?:so|therefore|thus|hence)[,:]?|, but){_OPENING}(?P<alone>{TOKEN})"
    rf"(?:{_CLOSING}(?=[.!\n]|$)|(?=,? (?:since|because)\b))"
)
# Words that a person might type. A number alone might count the cells from 0 or from 1.
_SHORT_MOVE = re.compile(rf"{_OPENING}(?:[a-z][ ,-]+\d+|\d+ ?[a-z]|\d+[ ,]+\d+){_CLOSING}\.?")

# The words before a statement, in its clause.

LONGEST_CLAUSE = 200
_CLAUSE_END = re.compile(r"[.!?;\n]|\b(?:so|therefore)\b|, but\b")
_CONDITION = re.compile(
    r"\b(?:if|suppose|unless|whether|when|after (?:[xo]|that|they)|instead of)\b"
)
_MAIN_CLAUSE = re.compile(r", (?=(?:i|we|my|the)\b)")  # As in "to stop X, I play".
_SUPPOSING = re.compile(
    r"\b(?:then|later|next i|(?:can)?not|never|worst|bad|wrong|mistake|last|anything|previous"
    r"|opponent|they|their|example|candidate|possible|could|might|maybe|perhaps|avoid|either"
    r"|consider|near|rather than)\b|n't"
)
_DESCRIBING = re.compile(r"\b(?:is|are|was|has|have|played|threatens?|occupie[sd]|taken|far)\b")
_SIDE = re.compile(r"\b(?:([xo])|i|we|my)\b")

# The words after it.

_ALTERNATIVE = re.compile(
    rf"{_CLOSING}(?:\?|,?\s?\(?(?:[,/-]|or|and|to)? ?(?:maybe )?{_FILLER}'?{TOKEN})"
    r"| [.xo] [.xo](?!\w)"  # The start of a diagram.
)
_REJECTING = re.compile(
    r",? (?:which )?(?:would |will )?(?:lose|fail|(?:is|be) (?:an? )?"
    r"(?:bad|worse|mistake|blunder|wrong|illegal|taken|occupied|not))"
)
_DISCUSSING = re.compile(r" ?(?:is|was|are|has|would|[:=])")
_CORRECTION = re.compile(r"\b(?:wait|actually|instead|correction|sorry|oops)\b|\bno[,.:!]")
_CONCLUSION = re.compile(r"\b(?:but|however|so|therefore|thus|hence|final(?:ly)?|best)\b")
_WORD = re.compile(r"\b(?!(?:or|and|move|answer|boxed|action)\b)[a-z]{2}")


class _Statement(NamedTuple):
    """`move` is a token, a `_SHORT_MOVE`, or empty."""

    move: str
    start: int
    end: int


def read_move(board: Game, answer: str) -> int:
    """Return the legal move that a free text gives, or raise `IllegalMoveError` with its `reason`.

    It reads `Move: c3`, `<answer>c3</answer>`, `\\boxed{c3}`, JSON, "row 3, column 3", and a move
    that ends some reasoning. An answer that could mean two moves is "unreadable".

    >>> board = Board.from_moves("a1 b2 a2")
    >>> board.name(read_move(board, "X has a1 and a2, so I must block at **a3**."))
    'a3'
    """
    return read(unfinished_copy(board, "read_move"), answer)


def read(board: Game, answer: object) -> int:
    """As `read_move`, for an unfinished board of the package's own class."""
    if not isinstance(answer, str):
        raise TypeError(f"an answer must be a string, not {show(answer)}")
    if len(answer) > MAX_ANSWER:
        raise IllegalMoveError(f"An answer has at most {MAX_ANSWER:,} characters.")
    answer = answer.rpartition("</think>")[2]
    if "<think>" in answer:
        raise IllegalMoveError("The answer ends within its reasoning.")
    before, _, last_line = answer.rstrip().rpartition("\n")
    found = _AS_ASKED.fullmatch(last_line)  # Then any reasoning above it need not be read.
    if found and "move:" not in before.rstrip().rpartition("\n")[2].lower():
        move = found[1]
        return board.cell(move) if board.is_legal(move) else typed_moves.parse(board, move)
    return typed_moves.parse(board, _Answer(board, answer).move())


class _Answer:
    """The statements of a move in one text."""

    def __init__(self, board: Game, text: str) -> None:
        reduced = ReducedText(board, text)
        self.text, self.spellings = reduced.text, reduced.spellings
        self.opponent = str(board.turn.opponent).lower()

    def move(self) -> str:
        """Raises `IllegalMoveError` unless the text settles on one."""
        if marked := self._marked():
            return self._settled_marked(marked)
        if statements := self._in_prose(0) or self._only_mention():
            return self._settled(statements)
        if _SHORT_MOVE.fullmatch(self.text):
            return self.text
        raise _two_moves() if len(self.spellings) > 1 else _no_move()

    def _settled_marked(self, marked: list[_Statement]) -> str:
        """The last outranks any prose before it. Prose after it must agree, or correct it."""
        *earlier, last = marked
        later = self._in_prose(last.end)
        if _last_other(later, last):
            if not _CORRECTION.search(self.text, last.end, later[-1].start):
                raise _two_moves()
            return self._settled(later)
        if other := _last_other(earlier, last):
            if self._names_another(last) or not _WORD.search(self.text, other.end, last.start):
                raise _two_moves()
            if _WORD.search(self.text, last.end):  # It is not at the end, where the prompt put it.
                return self._settled(marked)
        return self._checked(last)

    def _settled(self, statements: list[_Statement]) -> str:
        """The last, if it is the only move or is said to replace the one before."""
        *earlier, last = statements
        if other := _last_other(earlier, last):
            between = self.text[other.end : last.start]
            if not (_CORRECTION.search(between) or _CONCLUSION.search(between)):
                raise _two_moves()
        return self._checked(last)

    def _checked(self, statement: _Statement) -> str:
        """Its spelling, unless the text goes on to offer another move or to take this one back."""
        if not statement.move:
            raise _no_move()
        is_taken_back = _CORRECTION.search(self.text, statement.end) and self._names_another(
            statement
        )
        if _REJECTING.match(self.text, statement.end):
            raise _no_move()
        if is_taken_back or _ALTERNATIVE.match(self.text, statement.end):
            raise _two_moves()
        return self.spellings.get(statement.move, statement.move)

    def _names_another(self, statement: _Statement) -> bool:
        return bool(set(_MENTION.findall(self.text, statement.end)) - {statement.move})

    def _marked(self) -> list[_Statement]:
        """Those in a tag, a box, a key of JSON or after a label. A tag counts even with no move."""
        statements = []
        for found in _MARKED.finditer(self.text):
            words, start = found["words"], found.start("words")
            cell = _MENTION.search(words)
            if cell and self._is_own_choice(words[: cell.start()]):
                statements.append(_Statement(cell[0], start, start + cell.end()))
            elif _SHORT_MOVE.fullmatch(words):
                statements.append(_Statement(words, start, start + len(words)))
            elif found["tag"]:
                statements.append(_Statement("", start, start))
        return statements

    def _in_prose(self, start: int) -> list[_Statement]:
        statements = []
        for found in _IN_PROSE.finditer(self.text, start):
            group = str(found.lastgroup)
            is_rejected = _REJECTING.match(self.text, found.end(group))
            if not is_rejected and self._is_own_choice(self._clause_before(found.start(group))):
                statements.append(_Statement(found[group], *found.span(group)))
        return statements

    def _only_mention(self) -> list[_Statement]:
        """A text with just one cell gives that, unless it only says something about it."""
        if len(self.spellings) != 1:
            return []
        *_, cell = _MENTION.finditer(self.text)
        clause = self._clause_before(cell.start())
        if _DESCRIBING.search(clause) or _DISCUSSING.match(self.text, cell.end()):
            return []
        is_listed = ":" in clause  # As the prompt lists stones and legal moves.
        is_choice = self._is_own_choice(clause) and not is_listed
        return [_Statement(cell[0], *cell.span())] if is_choice else []

    def _is_own_choice(self, clause: str) -> bool:
        """Whether a cell after these words is neither supposed, nor denied, nor the opponent's."""
        if _CONDITION.search(clause):
            return False
        clause = _MAIN_CLAUSE.split(clause)[-1]
        sides = _SIDE.findall(clause)
        is_opponents = sides and sides[-1] == self.opponent
        return not (is_opponents or _SUPPOSING.search(clause))

    def _clause_before(self, end: int) -> str:
        return _CLAUSE_END.split(self.text[max(0, end - LONGEST_CLAUSE) : end])[-1]


def _last_other(others: list[_Statement], last: _Statement) -> _Statement | None:
    """The latest statement of another move."""
    return next((each for each in reversed(others) if each.move not in ("", last.move)), None)


def _no_move() -> IllegalMoveError:
    return IllegalMoveError("The answer gives no move.")


def _two_moves() -> IllegalMoveError:
    return IllegalMoveError("The answer names several cells, and does not settle on one.")
