"""Compares people's names, and other text, however they were spelled."""

import re
import unicodedata

_MOST_WORDS = 12  # Of a name, when its forms are made.


def letters_and_digits(text: str) -> str:
    """Only the letters and digits, without case or accents."""
    decomposed = unicodedata.normalize("NFKD", text).casefold()
    return "".join(char for char in decomposed if char.isalnum())


def _words(name: str) -> list[str]:
    words = map(letters_and_digits, re.split(r"[\s,_]+", name))
    return [word for word in words if word]


def name_forms(name: str) -> set[str]:
    """The name's words run together, starting from each in turn.

    `Ada M. Quill`, `Quill, Ada M.` and Canvas's `quilladam` share a form.
    """
    words = _words(name)[:_MOST_WORDS]
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}


def _has_word_of(name: str, other: str) -> bool:
    """Whether any word of `other`, but for an initial, appears in `name`."""
    letters = letters_and_digits(name)
    return any(word in letters for word in _words(other) if len(word) > 1)


def names_differ(one: str, other: str) -> bool:
    """Whether two names are both known and have nothing in common."""
    if not letters_and_digits(one) or not letters_and_digits(other):
        return False
    if _has_word_of(one, other) or _has_word_of(other, one):
        return False
    return name_forms(one).isdisjoint(name_forms(other))
