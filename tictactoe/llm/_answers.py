"""Finds the move in a language model's answer, and refuses an answer that leaves it in doubt.

The patterns look for *statements* of a move in a `ReducedText`. The position never helps to choose,
or a list of guesses would be read as its one legal move.

A cell is a statement only among words that are known to choose it, so that a turn of phrase which
nobody foresaw is refused and not misread. The words that cast doubt are a second guard.

Every pattern takes time in proportion to the text, since a model may repeat itself at any length.
"""

from __future__ import annotations

import re
import sys
from typing import NamedTuple

from .._checks import show
from .._game import Game, unfinished_copy
from .._notation import typed_moves
from ..errors import IllegalMoveError
from ._prompts import ANSWER_LABEL
from ._reduced_text import TOKEN, ReducedText, without_reasoning

MAX_ANSWER = 2_000_000  # Characters.

# Statements of a move.

_MENTION = re.compile(TOKEN)
_AS_ASKED = re.compile(rf"{ANSWER_LABEL}([a-z][0-9]{{1,2}})")
_LABELS = "move|answer|action|cell|position"
_BEST = "(?:final|best|chosen|optimal|winning|correct|right|strongest|only)"
_MARKED = re.compile(
    r"(?:(?P<tag><(?:answer|move|action)>|\\boxed ?\{)"
    r"|(?:^|(?<=[\n.!?{,]))[ '>-]{0,4}(?:(?:my|the) )?"
    rf"(?:(?:{_BEST}|next)[ _]?)?(?:{_LABELS})'? ?[:=])"
    r"(?=\s?(?P<words>[^\n<}]{0,200}))"
)
_OPENING, _CLOSING = r"[\s'_(\[{<]{0,4}", r"[ '_)\]}>]{0,4}"
_FILLER = (
    r"(?:(?:at|in|on|to|into|the|an?|my|your|their|it|[xo]|cell|square|position|stone|mark|empty"
    r"|corner|cent(?:er|re)|(?:top|bottom)[ -](?:left|right)),? ){0,7}"
)
_VERB = (
    r"(?:(?:play|choos|pick|tak|plac|put|mov|mark|select|occupy|claim|block|start|go)"
    r"(?:e?s?|t?ing)"
    r"|(?:respond|answer|reply|block|start|open|go)(?:e?s|ing)? (?:with|for)"
    r"|placed|chosen?|block(?: [a-z']{1,10}){1,3} (?:at|on))"
)
_SENTENCE_START = r"(?:^|(?<=[\n.!])|\b(?:so|therefore|thus|hence|wait|i meant?)[,:]?|, but)"
_IN_PROSE = re.compile(
    rf"\b{_VERB} {_FILLER}{_OPENING}(?P<after_verb>{TOKEN})"
    rf"|(?:^|(?<=\n)|\b(?:(?:my|the|[xo]'s|your(?= best)) (?:{_BEST} ){{0,2}}|my next ))"
    rf"(?:(?:move|answer|choice|play)(?: for [xo]| here)?|best [a-z ]{{1,40}}?)"
    r"(?::| is:?| (?:will|would|should) be) ?"
    rf"{_FILLER}{_OPENING}(?P<after_noun>{TOKEN})"
    rf"|(?P<praised>{TOKEN}) is (?:(?:the |my )?(?:best|better|optimal|forced)\b"
    rf"|(?:my|the {_BEST}) (?:move|choice|way))"
    rf"|{_SENTENCE_START}{_OPENING}(?P<alone>{TOKEN})"
    rf"(?:{_CLOSING}(?=[.!\n]|$)|(?=,? (?:since|because|it is)\b))"
)
_HELPING = (
    r"(?:'ll|'d|'m|'re|'ve| (?:have|will|shall|would|should|must|am|are|now|just|simply|therefore"
    r"|definitely|recommend|suggest|(?:needs?|have|has|going|want|like|choose|decide) to))"
)
_AIM = r"(?:win|block|stop|prevent|avoid los\w+|complete|create|defend|respond|start|secure|force)"
# What comes just before a verb that chooses: "I'll have to", "I can win by", "the best move is to".
_DECIDING = re.compile(
    rf"(?:(?<!should )(?<!would )\b(?:i|we|[xo]|you(?= should| must| can| need)|let's|let me)"
    rf"{_HELPING}{{0,4}}(?:(?: can)? {_AIM}\b[^,]{{0,80}} (?:by|and))?"
    rf"|\b{_BEST} (?:move|choice|play|option|way)\b[^,]{{0,40}} (?:is|be) to) $"
)
_BARE = re.compile(rf"\W*(?:(?:{_LABELS})\W+)?(?:{_VERB} )?{_FILLER}\W*")
_ORDERING = re.compile(
    rf"[ ,:-]*(?:to {_AIM}\b[^,]*, )?"
)  # As before "play c3", or "to win, play".
# Words that a person might type. A number alone might count the cells from 0 or from 1.
_SHORT_MOVE = re.compile(rf"{_OPENING}(?:[a-z][ ,-]+\d+|\d+ ?[a-z]|\d+[ ,]+\d+){_CLOSING}\.?")

# The words before a statement, in its clause.

LONGEST_CLAUSE = 200
_CLAUSE_END = re.compile(r"[.!?;\n]|\b(?:so|therefore)\b|, but\b")
_CONDITION = re.compile(
    r"\b(?:if|suppos\w+|assum\w+|imagine|say|unless|whether|when|after (?:[xo]|that|they)"
    r"|instead of)\b"
)
_MAIN_CLAUSE = re.compile(r", (?=(?:i|we|my|the)\b)")  # As in "to stop X, I play".
_SUPPOSING = re.compile(
    r"\b(?:then|later|next i|(?:can)?not|never|worst|bad|wrong|mistake|last|anything|previous"
    r"|opponent|they|their(?! stone| mark)|example|candidate|possible|could|might|maybe|perhaps"
    r"|avoid(?! los)|either|consider|near|rather than|second|like(?! to)|why|doubt|thought)\b|n't"
)
_SIDE = re.compile(r"\b(?:([xo])|i|we|my)\b")

# The words after it.

_LINK_WORDS = r"or|and|to|vs\.?|maybe|perhaps|possibly|also|alternatively|move:"
_LINKS = rf"(?:[\s,;/|&(→-]|\b(?:{_LINK_WORDS})(?!\w))"
_ALTERNATIVE = re.compile(
    rf"{_CLOSING}(?:\?|\.[0-9]|[ ,(]{{0,3}}or\b|{_LINKS}{{0,8}}{_FILLER}'?{TOKEN})"
    rf"|(?:(?!{TOKEN})[^.\n]){{1,40}} (?:or|otherwise) {TOKEN}"
    r"| [.xo] [.xo](?!\w)"  # The start of a diagram.
)
_REJECTING = re.compile(
    r",? (?:which |and )?(?:would |will )?(?:lose|fail|next turn|later|\w+ nothing"
    r"|(?:only )?(?:if|unless|when|whenever)\b"
    r"|(?:is|be) (?:an? )?(?:bad|worse|losing|mistake|blunder|wrong|illegal|taken|occupied|not))"
    r"|,? (?:and (?=[xo] wins)|wins for )(?P<winner>[xo])\b"
)
_APPROVING = re.compile(
    rf"{_CLOSING}(?:[^\w?]{{0,9}}$|[ ,:(–—-]{{1,3}}(?:which |this |to )?{_AIM}s?\b)"
)
_RETRACTION = re.compile(
    r"\b(?:wait|(?<![a-z] )actually|correction|sorry|oops|hm+|edit|scratch that|second thoughts?"
    r"|i meant|oh(?=,)"
    r"|(?:that|this|it)(?:'s| is| was) (?:wrong|a mistake|not right|illegal|taken|occupied))\b"
    r"|\bno[,.:!]"
)
_CORRECTION = re.compile(rf"{_RETRACTION.pattern}|\binstead\b(?! of)")
_CONTRAST = re.compile(r"\b(?:but|however|though|although|yet)\b")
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
    answer = without_reasoning(answer)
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
            return self._settled([last, *later])
        if other := _last_other(earlier, last):
            between, ending = self.text[other.end : last.start], self.text[last.end :]
            # Two keys of JSON, or a "next move", may be a move and the play that is to follow it.
            is_sequel = between.count("{") > between.count("boxed") or "next" in between[-20:]
            if is_sequel or self._names_another(last) or not _WORD.search(between):
                raise _two_moves()
            if _WORD.search(ending) and not _CORRECTION.search(between):
                raise _two_moves()  # It is not at the end, where the prompt put it.
        return self._checked(last)

    def _settled(self, statements: list[_Statement]) -> str:
        """The last, if it is the only move or is said to correct the one before."""
        *earlier, last = statements
        other = _last_other(earlier, last)
        if other and not _CORRECTION.search(self.text, other.end, last.start):
            raise _two_moves()
        if _CONTRAST.search(self.text, last.end) and self._names_another(last):
            raise _two_moves()
        return self._checked(last)

    def _checked(self, statement: _Statement) -> str:
        """Its spelling, unless the text goes on to offer another move or to take this one back."""
        move, _, end = statement
        if not move or self._is_rejected(end):
            raise _no_move()
        is_corrected = _CORRECTION.search(self.text, end) and self._names_another(statement)
        if is_corrected or _ALTERNATIVE.match(self.text, end):
            raise _two_moves()
        if _RETRACTION.search(self.text, end):
            raise _no_move()
        return self.spellings.get(move, move)

    def _names_another(self, statement: _Statement) -> bool:
        return bool(set(_MENTION.findall(self.text, statement.end)) - {statement.move})

    def _marked(self) -> list[_Statement]:
        """Those in a tag, a box, a key of JSON or after a label. A tag counts even with no move."""
        statements = []
        for found in _MARKED.finditer(self.text):
            words, start = found["words"], found.start("words")
            cell = _MENTION.search(words)
            if cell and self._is_bare(words[: cell.start()]):
                statements.append(_Statement(cell[0], start, start + cell.end()))
            elif sentences := self._in_prose(start, found.end("words")):
                statements.append(sentences[0])
            elif _SHORT_MOVE.fullmatch(words):
                statements.append(_Statement(words, start, start + len(words)))
            elif found["tag"]:
                statements.append(_Statement("", start, start))
        return statements

    def _in_prose(self, start: int, end: int = sys.maxsize) -> list[_Statement]:
        statements = []
        for found in _IN_PROSE.finditer(self.text, start, end):
            group = str(found.lastgroup)
            if group == "after_verb" and not self._is_decided(found):
                continue
            clause = self._clause_before(found.start(group))
            if self._is_own_choice(clause) and not self._is_rejected(found.end(group)):
                statements.append(_Statement(found[group], *found.span(group)))
        return statements

    def _is_decided(self, verb: re.Match[str]) -> bool:
        """Whether a move is made, as in "I play c3", and not discussed, as in "playing c3 is"."""
        clause = self._clause_before(verb.start())
        if not _ORDERING.fullmatch(clause):
            return bool(_DECIDING.search(clause))
        return "ing " not in verb[0] or bool(_APPROVING.match(self.text, verb.end()))

    def _only_mention(self) -> list[_Statement]:
        """A text with just one cell gives that, if it starts a sentence that approves of it."""
        if len(self.spellings) != 1:
            return []
        *_, cell = _MENTION.finditer(self.text)
        is_bare = self._is_bare(self._clause_before(cell.start()))
        is_choice = is_bare and _APPROVING.match(self.text, cell.end())
        return [_Statement(cell[0], *cell.span())] if is_choice else []

    def _is_bare(self, words: str) -> bool:
        """Whether the words before a cell say no more than "my O at" does."""
        return bool(_BARE.fullmatch(words)) and self._is_own_choice(words)

    def _is_own_choice(self, clause: str) -> bool:
        """Whether a cell after these words is neither supposed, nor denied, nor the opponent's."""
        if _CONDITION.search(clause):
            return False
        clause = _MAIN_CLAUSE.split(clause)[-1]
        sides = _SIDE.findall(clause)
        is_opponents = sides and sides[-1] == self.opponent
        return not (is_opponents or _SUPPOSING.search(clause))

    def _is_rejected(self, end: int) -> bool:
        """Whether the words right after a cell speak against it."""
        found = _REJECTING.match(self.text, end)
        return found is not None and found["winner"] in (None, self.opponent)

    def _clause_before(self, end: int) -> str:
        return _CLAUSE_END.split(self.text[max(0, end - LONGEST_CLAUSE) : end])[-1]


def _last_other(others: list[_Statement], last: _Statement) -> _Statement | None:
    """The latest statement of another move."""
    return next((each for each in reversed(others) if each.move not in ("", last.move)), None)


def _no_move() -> IllegalMoveError:
    return IllegalMoveError("The answer gives no move.")


def _two_moves() -> IllegalMoveError:
    return IllegalMoveError("The answer names several cells, and does not settle on one.")
