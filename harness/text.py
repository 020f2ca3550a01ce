"""Small helpers for the text of messages."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Sequence

_JOINERS = "\u200c\u200d"  # Ordinary in Persian and Indic names, and harmless.
# Unicode's other spaces: no-break, full-width, thin and so on.
_ODD_SPACE = re.compile("[\u00a0\u1680\u2000-\u200a\u202f\u205f\u3000]")
# What copying from a web page or a PDF leaves in text: soft hyphens, zero-width spaces, marks of direction and fillers.
# A joiner is one too, except after a letter of a script that uses it.
_INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\u3164\ufeff]"
    f"|(?<![^\x00-\u052f])[{_JOINERS}]+"
)


def printable(text: str) -> str:
    """One line, with every character that could drive a terminal spelled out, as in `\\x1b`."""
    if text.isprintable():
        return text
    return "".join(map(_printable_character, text))


def _printable_character(character: str) -> str:
    if character.isprintable() or character in _JOINERS or _ODD_SPACE.match(character):
        return character
    return _spelled_out(character)


def _spelled_out(character: str) -> str:
    return ascii(character)[1:-1]


def show_odd_spaces(text: str) -> str:
    """Code, a value or output with no-break and other odd spaces spelled out, since there they may be the fault."""
    return _ODD_SPACE.sub(lambda space: _spelled_out(space[0]), text)


def plain_spaces(text: str) -> str:
    """The text with an ordinary space for each odd one."""
    return _ODD_SPACE.sub(" ", text)


def without_invisible(text: str) -> str:
    """The text as a person sees it: without characters that take no room, and without blanks around it."""
    return _INVISIBLE.sub("", text).strip()


def fold(title: str) -> str:
    """A title as it is compared: without letter case, underscores, invisible characters or odd spacing."""
    normalised = unicodedata.normalize("NFKC", without_invisible(title))
    return " ".join(normalised.casefold().replace("_", " ").split())


def encodable(text: str) -> str:
    """The text with each lone surrogate spelled out, since UTF-8 cannot carry one."""
    return text.encode("utf-8", "backslashreplace").decode("utf-8")


def common_start_length(first: str, second: str) -> int:
    """How many characters the two texts share before their first difference."""
    for position, (ours, theirs) in enumerate(zip(first, second, strict=False)):
        if ours != theirs:
            return position
    return min(len(first), len(second))


def shorten(text: str, limit: int) -> str:
    """The text, cut at its end to at most `limit` characters."""
    if len(text) <= limit:
        return text
    return f"{text[: limit - 3]}..."


def shorten_middle(text: str, limit: int) -> str:
    """About `limit` characters from both ends of the text, and how many were cut between them."""
    if len(text) <= limit:
        return text
    start = text[: limit * 3 // 4]
    end = text[-limit // 4 :]
    return f"{start} ... ({len(text) - limit} characters cut) ... {end}"


def keep_start(text: str, lines: int, characters: int) -> str:
    """The start of a long text, within both limits, and a line that says how much is left out."""
    kept = "\n".join(text.split("\n")[:lines])[:characters]
    if kept.strip() == text.strip():
        return text
    return f"{kept}\n{_left_out(len(text) - len(kept))}"


def keep_end(text: str, lines: int, characters: int) -> str:
    """Like `keep_start`, for the other end."""
    kept = "\n".join(text.split("\n")[-lines:])[-characters:]
    if kept.strip() == text.strip():
        return text
    return f"{_left_out(len(text) - len(kept))}\n{kept}"


def keep_both_ends(text: str, lines: int, characters: int) -> str:
    """Like `keep_start`, with half of each limit for either end."""
    all_lines = text.split("\n")
    if len(all_lines) <= lines and len(text) <= characters:
        return text
    start = "\n".join(all_lines[: lines // 2])[: characters // 2]
    later_lines = text[len(start) :].split("\n")
    end = "\n".join(later_lines[-lines // 2 :])[-characters // 2 :]
    missing = len(text) - len(start) - len(end)
    if not missing:
        return text
    return f"{start}\n{_left_out(missing)}\n{end}"


def _left_out(characters: int) -> str:
    noun = "character" if characters == 1 else "characters"
    return f"({characters} {noun} left out)"


def listed(names: Iterable[str], most: int = 8) -> str:
    """The different names with commas between them, as in "a, b and 3 more" if there are too many."""
    names = list(dict.fromkeys(names))
    shown = ", ".join(names[:most])
    if len(names) <= most:
        return shown
    return f"{shown} and {len(names) - most} more"


def first_few(lines: Sequence[str], most: int) -> list[str]:
    """The first `most` lines, followed by one such as "and 3 more" if that is not all."""
    shown = list(lines[:most])
    if len(lines) > most:
        shown.append(f"and {len(lines) - most} more")
    return shown


def backquoted(names: Iterable[str], *, before_last: str = ", ") -> str:
    """The names as a list in Markdown: "`a`, `b`, `c`"."""
    quoted = [f"`{name}`" for name in names]
    if len(quoted) < 2:
        return "".join(quoted)
    return ", ".join(quoted[:-1]) + before_last + quoted[-1]


def suggestion(word: str, choices: Iterable[str], *, or_list_all: bool = True) -> str:
    """A sentence, with a space before it, that names the nearest choice or else lists them all."""
    by_lower = {choice.lower(): choice for choice in choices}
    close = difflib.get_close_matches(word.lower(), by_lower, n=1)
    if close:
        return f" Did you mean {by_lower[close[0]]!r}?"
    if or_list_all and by_lower:
        return f" The choices are: {', '.join(by_lower.values())}."
    return ""
