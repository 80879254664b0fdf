"""Reads files as text, and splits text into lines.

An encoding is never guessed. It is that of the byte order mark, or else the one that the caller
names, or else UTF-8. `webencodings` is imported where it is used, to keep the commands' start fast.
"""

from __future__ import annotations

import codecs
import itertools
import os
import stat
from collections.abc import Callable, Generator, Iterable, Iterator

from .. import _checks as checks
from .._checks import Path, show
from ..errors import RecordError

MAX_FILE_BYTES = 128 << 20
CHUNK_BYTES = 1 << 15

ENCODING_ADVICE = "name its encoding with encoding= or --encoding"
_DOS_END_OF_FILE = "\x1a"


def read_text(path: Path, encoding: str | None = None) -> str:
    """Return a file's text, with "\\n" for every line ending."""
    name = checks.path(path)
    return "".join(decode_chunks(read_chunks(name), name, encoding))


def read_chunks(path: Path, *, any_size: bool = False) -> Generator[bytes, None, None]:
    """Yield a file's bytes in pieces. `any_size` lifts MAX_FILE_BYTES, except from a pipe."""
    name = checks.path(path)
    with open(name, "rb") as file:
        status = os.fstat(file.fileno())
        is_limited = not (any_size and stat.S_ISREG(status.st_mode))
        size = 0
        while chunk := file.read(CHUNK_BYTES):
            size += len(chunk)
            if is_limited:
                check_size(max(size, status.st_size), name)  # A pipe has no `st_size`.
            yield chunk


def check_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise RecordError(f"a file has at most {MAX_FILE_BYTES >> 20} MB", name)


def find_codec(encoding: str | None) -> codecs.CodecInfo:
    """Return the codec for a label of the web's Encoding Standard, or for a name of Python's.

    The standard knows what a label means in practice: text labelled Shift_JIS is Windows' cp932.
    Raises `LookupError` if `encoding` is neither.
    """
    if not encoding:
        return codecs.lookup("utf-8")
    if not isinstance(encoding, str):
        raise TypeError(f"encoding must be a name such as 'cp1251', not {show(encoding)}")
    import webencodings

    known = webencodings.lookup(encoding)
    # "replacement" is the standard's name for the encodings that browsers refuse.
    if known is None or known.name == "replacement":
        "".encode(encoding)  # Unlike `codecs.lookup`, this refuses "hex", which is not for text.
        return codecs.lookup(encoding)
    # The standard decodes GBK as its superset GB18030, but `webencodings` does not.
    return codecs.lookup("gb18030") if known.name == "gbk" else known.codec_info


def decode_chunks(
    chunks: Iterable[bytes], name: str, encoding: str | None = None, errors: str = "strict"
) -> Iterator[str]:
    """Yield the text of the file `name` in pieces, with "\\n" for every line ending.

    Bytes that do not decode raise a `RecordError` with their line, unless `errors` is "replace".
    """
    decode, codec_in_use = _decoder(find_codec(encoding), errors)
    line, held = 1, ""
    for chunk in itertools.chain(filter(None, chunks), [b""]):
        try:
            text = held + decode(chunk, not chunk)
        except UnicodeError as error:
            codec = codec_in_use()
            line += unify_line_endings(held + _text_before(error, codec)).count("\n")
            cause = f"the text is not valid {codec.name}: {ENCODING_ADVICE}"
            raise RecordError(cause, name, line) from None
        if chunk:
            # What these last characters mean depends on what follows them.
            end = max(len(text.rstrip("\r" + _DOS_END_OF_FILE)), len(text) - CHUNK_BYTES)
            text, held = text[:end], text[end:]
        else:
            text = text.rstrip(_DOS_END_OF_FILE)
        if text := unify_line_endings(text):
            # An editor may have put its own byte order mark before another's.
            yield text.lstrip("\ufeff") if line == 1 else text
            line += text.count("\n")


def _decoder(
    codec: codecs.CodecInfo, errors: str
) -> tuple[Callable[[bytes, bool], str], Callable[[], codecs.CodecInfo]]:
    """Return a function that decodes the next chunk, and one that says which codec it uses."""
    if codec.name.startswith("utf-32"):  # `webencodings` would take its mark for that of UTF-16.
        return codec.incrementaldecoder(errors).decode, lambda: codec
    import webencodings

    decoder = webencodings.IncrementalDecoder(webencodings.Encoding(codec.name, codec), errors)
    return decoder.decode, lambda: decoder.encoding.codec_info


def _text_before(error: UnicodeError, codec: codecs.CodecInfo) -> str:
    """Return the part of the failed chunk that precedes the bad bytes."""
    if not isinstance(error, UnicodeDecodeError):
        return ""
    return codec.decode(error.object[: error.start], "replace")[0]


def unify_line_endings(text: str) -> str:
    """Turn CR LF and CR into LF. CR CR LF is what Windows makes of CR LF in text mode."""
    if "\r" not in text:
        return text
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def split_lines(chunks: Iterable[str], max_length: int) -> Iterator[str]:
    """Yield each line of a text that comes in pieces, blank ones too, without its "\\n".

    A line of more than `max_length` characters may lose its end, which bounds the memory used.
    It stays longer than `max_length`, so that the caller can refuse it.
    """
    unfinished: list[str] = []  # The pieces of the line that goes on in the next chunk.
    length = 0
    for chunk in chunks:
        *lines, rest = chunk.split("\n")
        if lines:
            lines[0] = "".join(unfinished) + lines[0]
            unfinished, length = [], 0
            yield from lines
        if length <= max_length:
            unfinished.append(rest)
            length += len(rest)
    if length:
        yield "".join(unfinished)
