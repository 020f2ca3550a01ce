"""Python as HTML, coloured by Pygments, and perhaps without its author's name."""

import functools
import re
from collections.abc import Iterable
from html import escape

from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String, _TokenType, is_token_subtype

from harness.results.model import Result

_CLASSES = {
    Comment: "note-token",
    String: "string-token",
    Number: "number-token",
    Keyword: "keyword-token",
    Operator.Word: "keyword-token",
    Name.Function: "defined-token",
    Name.Class: "defined-token",
    Name.Builtin: "builtin-token",
}
_MOST_CHARACTERS = 200_000  # Some of the lexer's patterns take quadratic time.
_SHORTEST_NAME = 2
_HIDDEN = "[name]"


def names_pattern(results: Iterable[Result]) -> re.Pattern[str]:
    """It finds these students' ids, and each word of their names."""
    names = set()
    for result in results:
        words = re.findall(r"\w+", result.name)
        names |= {result.student, *result.aliases, *words, "".join(words), "".join(reversed(words))}
    longest_first = sorted((name for name in names if len(name) >= _SHORTEST_NAME), key=len, reverse=True)
    any_name = "|".join(map(re.escape, longest_first)) or "(?!)"
    return re.compile(rf"(?<![^\W_])(?:{any_name})(?![^\W_])", re.IGNORECASE)


def without_names(text: str, names: re.Pattern[str] | None) -> str:
    return names.sub(_HIDDEN, text) if names else text


def plain_html(text: str, names: re.Pattern[str] | None) -> str:
    return escape(without_names(text, names))


def python_html(code: str, names: re.Pattern[str] | None) -> str:
    """No element spans two lines. Names are hidden only in comments and strings, since Max may well call `max`."""
    if len(code) > _MOST_CHARACTERS:
        return plain_html(code, names)
    code = "\n".join(line.rstrip() for line in code.split("\n"))
    pieces = []
    for _, kind, text in PythonLexer().get_tokens_unprocessed(code):
        css_class = _css_class(kind)
        if css_class in (_CLASSES[Comment], _CLASSES[String]):
            text = without_names(text, names)
        pieces.append("\n".join(_span(css_class, line) for line in text.split("\n")))
    return "".join(pieces)


@functools.cache
def _css_class(kind: _TokenType) -> str:
    return next((name for family, name in _CLASSES.items() if is_token_subtype(kind, family)), "")


def _span(css_class: str, text: str) -> str:
    if css_class and text:
        return f'<span class="{css_class}">{escape(text)}</span>'
    return escape(text)
