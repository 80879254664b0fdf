"""The names that files give to the rules.

A name counts only if every word of it is known, since "not renju" has "renju" in it too.
"""

from __future__ import annotations

import re
import unicodedata

from .._checks import show
from ..errors import RecordError

# As Gomocup calls its leagues. Most programs that write SGF use the same words.
WRITTEN = {"freestyle": "Freestyle", "exact": "Standard", "renju": "Renju"}

_NUMBERS = {"0": "freestyle", "1": "exact", "4": "renju"}  # Those of Gomocup's protocol.

# These match a name in lower case, without its spaces and punctuation.
_GOMOKU = "gomoku|gobang|fiveinarow|tictactoe|五子棋|五目並べ|오목|гомоку"
_WORDS = {
    "freestyle": "freestyle|free|fastgame|fiveormore|[无無]禁手?|自由|자유|фристайл|свободное",
    "standard": "standard|标准|標準|стандарт(?:ное)?",  # Exactly five, unless it stands by "renju".
    "exact": "exact(?:ly)?(?:five|5)?(?![0-9])",
    "renju": "renju|rendju|renzju|lianzhu|[连連]珠|有禁手?|禁手|れんじゅ|レンジュ|렌주|р[эе]ндзю",
    "renju_opening": "(?:rif|yamaguchi|soosy?o?rv|taraguchi|tarannikov|sakata)(?:opening)?",
    "opening": "swap[12]?(?:opening)?",
    # The last five are KataGomo's, where they leave the rule as it is.
    "filler": f"{_GOMOKU}|rules?|规则|規則|ルール|룰"
    "|basicrule|vcnrulenovc|firstpasswin0(?![0-9])|maxmoves|komi",
}
_WORD = re.compile(
    "|".join(f"(?P<{kind}>(?:{words})[0-9]*(?:x[0-9]+)?)" for kind, words in _WORDS.items())
)
# These name the game or its opening, and fit more than one rule.
_UNSPECIFIC = re.compile(f"({_GOMOKU})?(swap[12]?)?")
# A name that is not known is probably not freestyle's if it has one of these in it.
_HINT = re.compile(
    r"renju|rendju|renzju|lianzhu|\Arif|yamaguchi|soosy?o?rv|taraguchi|tarannikov|sakata"
    "|[连連]珠|(?<![无無])禁|れんじゅ|レンジュ|렌주|р[эе]ндзю|standard|exact|标准|標準|стандарт"
    r"|\A0*[14]\Z"
)
_OTHER_GAMES = {
    "caro": re.compile("caro"),
    "Pente": re.compile("pente"),
    "Connect6": re.compile("connect(6|six)|六子棋"),
}
_LONGEST_NAME = 200


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name[:_LONGEST_NAME]).lower())


def _kinds_of_words(name: str) -> set[str | None]:
    """The keys of `_WORDS` that make up the name; none if it has any other word."""
    plain = _plain(name)
    return set() if _WORD.sub("", plain) else {word.lastgroup for word in _WORD.finditer(plain)}


def known_rule(name: str) -> str | None:
    """The rule that the name surely means."""
    if re.fullmatch("[0-9]+", name.strip()):
        return _NUMBERS.get(name.strip().lstrip("0") or "0")
    kinds = _kinds_of_words(name)
    rules = kinds & WRITTEN.keys()
    if "renju_opening" in kinds:
        rules.add("renju")
    if "standard" in kinds and "renju" not in rules:
        rules.add("exact")
    return rules.pop() if len(rules) == 1 else None


def is_unspecific(name: str) -> bool:
    """Whether several rules fit the name, which yet says something that is worth keeping."""
    return bool(_plain(name) and _UNSPECIFIC.fullmatch(_plain(name)))


def says_more_than_a_rule(name: str) -> bool:
    """Whether a board's rule leaves out something of the name, such as the opening."""
    if known_rule(name) is None:
        return bool(name.strip())
    return not _kinds_of_words(name).isdisjoint({"opening", "renju_opening"})


def speaks_of_a_rule(text: str) -> bool:
    """Whether a text that could be about anything is about the rule or the game."""
    plain = _plain(text)
    is_hinted = any(pattern.search(plain) for pattern in (_HINT, *_OTHER_GAMES.values()))
    return bool(is_hinted or known_rule(text) or re.fullmatch(_GOMOKU, plain))


def read_rule(name: str, line: int, *, is_told: bool) -> str | None:
    """The rule that a name states, or `None` if it leaves that open.

    The moves could mean anything under a name that is not known. So that is refused, unless the
    caller has told the rule.
    """
    for title, pattern in _OTHER_GAMES.items():
        if pattern.search(_plain(name)):
            cause = f"the rule is {show(name)} ({title}), not freestyle, exact or renju"
            raise RecordError(cause, line=line)
    rule = known_rule(name)
    if rule is None and name.strip() and not is_unspecific(name) and not is_told:
        raise RecordError(
            f"the rule is {show(name)}, which is not known as freestyle, exact or renju: "
            "say which it is with rule= or --rule",
            line=line,
        )
    return rule
