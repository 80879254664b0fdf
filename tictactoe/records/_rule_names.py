"""Tells freestyle from other rules and games, by the names that files give them."""

from __future__ import annotations

import re
import unicodedata

from .._run.checks import show
from ..errors import RecordError

# These match a name in lower case, without its spaces and punctuation.
_FREESTYLE = re.compile(
    "0*|(gomoku)?(free|freestyle|fastgame)(gomoku)?(rules?)?[0-9]*|fiveormore"
    "|无禁手?|無禁手?|自由|自由规则|자유룰|фристайл|свободное(гомоку)?"
)
# These name the game or its opening, and say nothing against freestyle.
_UNSPECIFIC = re.compile(
    "(gomoku|gobang|fiveinarow|tictactoe|五子棋|五目並べ|오목|гомоку)?(swap[12]?)?"
)
_OTHERS = {
    "renju": re.compile(
        r"\A0*4\Z|renju|rendju|renzju|lianzhu|\Arif|yamaguchi|soosy?o?rv|taraguchi|tarannikov"
        "|sakata|[连連]珠|(?<![无無])禁|れんじゅ|レンジュ|렌주|р[эе]ндзю"
    ),
    "exactly five": re.compile(r"\A0*1\Z|standard|exact|标准|標準|стандарт"),
    "caro": re.compile("caro"),
    "Pente": re.compile("pente"),
    "Connect6": re.compile("connect(6|six)|六子棋"),
}
_LONGEST_NAME = 200


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name[:_LONGEST_NAME]).lower())


def is_unspecific(name: str) -> bool:
    """Whether freestyle fits the name, which yet says something else that is worth keeping."""
    return bool(_plain(name) and _UNSPECIFIC.fullmatch(_plain(name)))


def refuse_other_rule(name: str, line: int) -> None:
    """Refuse a name that is known to mean something other than freestyle."""
    plain = _plain(name)
    if _FREESTYLE.fullmatch(plain):
        return
    for title, pattern in _OTHERS.items():
        if pattern.search(plain):
            raise RecordError(f"the rule is {show(name)} ({title}), not freestyle", line=line)


def require_freestyle(name: str, line: int) -> None:
    """Refuse an unknown name too, since the moves could mean anything under it."""
    refuse_other_rule(name, line)
    # A name of nothing but signs is what is left of a foreign one in the wrong encoding.
    is_freestyle = _FREESTYLE.fullmatch(_plain(name)) and (_plain(name) or not name.strip())
    if not is_freestyle and not is_unspecific(name):
        raise RecordError(
            f"the rule is {show(name)}, which is not known, and so not freestyle: "
            "if five or more in a row win, write 'freestyle' there",
            line=line,
        )
