"""The text in SGF's values, and which tags have a property of their own.

Private properties: XK is k. XM is a move's time in seconds. XT (a tag) and XC (a comment) hold,
percent-encoded, text that SGF has no name for or would change.
"""

from __future__ import annotations

import re
from urllib.parse import quote, unquote

from .._checks import show
from ..errors import RecordError
from ._sgf_syntax import Properties

try:
    from sgfmill import sgf_grammar
except ModuleNotFoundError:
    raise ImportError("SGF needs sgfmill: install tictactoe-mnk[sgf]") from None

grammar = sgf_grammar

STRUCTURE = {"FF", "GM", "CA", "SZ", "RU", "AB", "AW", "AE", "PL", "B", "W", "XK", "XT", "XC", "XM"}
# With these a site records the stones that were proposed and chosen under an opening rule.
OPENING = {"QPR", "QSLB", "QSLW"}
LISTS = {"AR", "CR", "DD", "LB", "LN", "MA", "SL", "SQ", "TB", "TR", "TW", "VW"}
MANY_LINES = {"C", "GC"}
MILLISECONDS = re.compile(r"([0-9]{1,12})ms")  # A comment in which c-gomoku-cli gives the time.


def text_of(node: Properties, name: str) -> str:
    """The property's text, with commas between the values of a list."""
    return ",".join([_unescape(name, value) for value in node.get(name, ())])


def _unescape(name: str, value: str) -> str:
    if value.isprintable() and "\\" not in value:
        return value
    unescape = grammar.text_value if name in MANY_LINES else grammar.simpletext_value
    return str(unescape(value.encode("utf-8", "replace")).decode("utf-8", "replace"))


def escape(text: str) -> bytes:
    escaped = grammar.escape_text(re.sub("[\0\x1a]", " ", text).encode("utf-8", "replace"))
    # The reader takes what looks like the start of a game for a sign that the value was cut off.
    return re.sub(r"\((?=\s*;)", r"\\(", escaped.decode()).encode()


def as_read(name: str, text: str) -> str:
    """What becomes of the text when it is written as this property and read again."""
    return _unescape(name, escape(re.sub(r"\r\r\n|\r\n?", "\n", text)).decode())


def percent_encode(text: str) -> bytes:
    return quote(text, safe=" ", errors="surrogatepass").encode()


def percent_decode(value: str, line: int) -> str:
    try:
        return unquote(value, errors="surrogatepass")
    except UnicodeError:
        raise RecordError(f"{show(value)} is not percent-encoded text", line=line) from None


def has_property(key: str) -> bool:
    return re.fullmatch("[A-Z]{1,8}", key) is not None and key not in STRUCTURE | OPENING
