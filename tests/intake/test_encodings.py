"""Text is read as it was typed, however it was saved."""

import codecs
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.decoding import decode
from harness.intake.files.source_encoding import repair_source

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=100)
WESTERN = ["é", "José", "Zoë Müller", "Åström", "“hi”", "it’s", "–", "€5", "½", "\xa0"]
WORLDWIDE = [*WESTERN, "Ã©", "李雷", "Иван", "Γιώργος", "محمد", "Nguyễn", "♠", "😀"]
UNICODE = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


@st.composite
def texts(draw, words):
    """A short or long source or roster that holds a few of the words."""
    first, line = draw(st.sampled_from([("import os", "word = '{}'"), ("id,name", "4101,{}")]))
    filler = ["Ada"] * draw(st.sampled_from([0, 500]))
    chosen = draw(st.lists(st.sampled_from(words), min_size=1, max_size=5))
    line_end = draw(st.sampled_from(["\n", "\r\n"]))
    return line_end.join([first, *map(line.format, filler + chosen)])


def assert_round_trip(data, text):
    decoded = decode(data)
    assert decoded.text == text
    assert decoded.encode(text) == data


@SEEDED
@given(texts(WORLDWIDE), st.sampled_from(UNICODE), st.sampled_from(["", "\ufeff"]))
def test_unicode_is_read_with_or_without_a_byte_order_mark(text, encoding, mark):
    assert_round_trip((mark + text).encode(encoding), text)


@SEEDED
@given(texts(WESTERN))
def test_windows_1252_is_read(text):
    assert_round_trip(text.encode("cp1252"), text)


def test_bytes_that_windows_1252_lacks_are_read_as_latin_1():
    assert_round_trip(b"caf\xe9\x81", "café\x81")


@pytest.mark.parametrize(
    "source",
    ["BMI_LIMIT = 25\n", "ID3 = 'é'\n", "page = '<meta charset=\"koi8-r\">é'\n", "red = '\x1b[31m'\n"],
)
def test_utf_8_is_not_taken_for_what_it_resembles(source):
    assert repair_source(source.encode()) == (source.encode(), [])


@pytest.mark.parametrize(
    ("declared", "word", "encoding"),
    [
        ("gbk", "李雷", "gbk"),
        ("cp1251", "да", "cp1251"),
        ("euc-jp", "山田", "euc-jp"),
        ("shift_jis", "表示\\n", "shift_jis"),
        ("ascii", "♠", "utf-8"),
        ("ascii", "é", "cp1252"),
        ("nonsense", "é", "cp1252"),
        ("utf-16", "odd", "utf-8"),
        ("utf-16", "even", "utf-8"),
    ],
)
def test_a_coding_line_counts_if_it_fits(declared, word, encoding):
    source = "# coding: {}\nword = '" + word + "'\n"
    repaired = repair_source(source.format(declared).encode(encoding))
    assert repaired.data == source.format("utf-8").encode()


@pytest.mark.parametrize(
    ("encoding", "note"),
    [
        ("cp1252", "converted from Windows-1252 to UTF-8"),
        ("utf-16", "converted from UTF-16 to UTF-8"),
        ("utf-16-be", "converted from UTF-16 to UTF-8"),
        ("utf-32", "converted from UTF-32 to UTF-8"),
        ("utf-8-sig", "byte order mark (BOM) removed"),
    ],
)
def test_the_note_names_the_encoding(encoding, note):
    assert repair_source("# é\n".encode(encoding)).repairs == [note]


@pytest.mark.parametrize("data", [b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF32_LE])
def test_an_empty_source_stays_empty_without_a_warning(data, caplog):
    assert repair_source(data).data == b""
    assert not caplog.records


def test_the_library_is_not_imported_until_something_is_decoded():
    code = "import sys, harness.intake.collect; sys.exit('bs4' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], timeout=60).returncode == 0
