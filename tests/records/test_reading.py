"""Bytes become text with no guess, and text becomes lines."""

import pytest

from tictactoe import RecordError
from tictactoe._files import reading


def decode(data, encoding=None, size=1000):
    chunks = [data[start : start + size] for start in range(0, len(data), size)]
    return "".join(reading.decode_chunks(chunks, "a.txt", encoding))


@pytest.mark.parametrize("size", [1, 2, 1000])
@pytest.mark.parametrize("named", [None, "cp1251"])
@pytest.mark.parametrize("actual", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_decides(actual, named, size):
    data = "\ufeffИван\r\na\r\r\nb\rc\n\x1a".encode(actual)
    assert decode(data, named, size) == "Иван\na\nb\nc\n"


@pytest.mark.parametrize(
    ("named", "actual", "text"),
    [
        ("windows-1251", "cp1251", "Иван"),
        ("x-mac-cyrillic", "mac_cyrillic", "Иван"),
        ("GB2312", "gb18030", "刘䶮𠮷"),
        ("Shift_JIS", "cp932", "髙橋"),
        ("euc-kr", "cp949", "똠"),
        ("big5", "cp950", "碁"),
        ("latin1", "cp1252", "Zoë’s"),
        *[(name, name, "é") for name in ("latin-1", "cp437", "utf-8-sig", "utf_16_be", "utf-32")],
        ("iso-2022-kr", "iso2022_kr", "오목"),
    ],
)
def test_labels_and_pythons_names(named, actual, text):
    assert decode(text.encode(actual), named) == text


@pytest.mark.parametrize("name", ["klingon", "hex"])
def test_an_unknown_encoding_is_refused(name):
    with pytest.raises(LookupError, match=name):
        decode(b"a1", name)


@pytest.mark.parametrize("size", [1, 3, 1000])
@pytest.mark.parametrize(
    "data",
    [
        "a\r\nb\rИван\n".encode("cp1251"),
        "é\n\né".encode()[:-1],
        "a\n\u0a0a\n\ud800b".encode("utf-16", "surrogatepass"),
    ],
)
def test_text_that_does_not_decode_is_refused_with_its_line(data, size):
    with pytest.raises(RecordError, match=r"a\.txt, line 3: .*encoding= or --encoding"):
        decode(data, size=size)


def test_lines():
    assert list(reading.split_lines(["a", "b\n\n c", "\u2028\nd"], 9)) == [
        "ab",
        "",
        " c\u2028",
        "d",
    ]
    assert list(reading.split_lines(["a\n"], 9)) == ["a"]
    too_long, after = reading.split_lines(["xx"] * 1000 + ["\na"], 9)
    assert (len(too_long), after) == (10, "a")
