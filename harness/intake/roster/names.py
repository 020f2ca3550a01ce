"""Compares people's names, and other text, however they were spelled."""

import re
import unicodedata

_MOST_WORDS = 12  # Of a name, when its forms are made.
# Marks that people leave out: accents, and the vowel points of Hebrew and Arabic. Others, such as the vowel signs of
# Hindi and Thai, are as much a part of the spelling as any letter.
_OPTIONAL_MARK = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_BETWEEN_WORDS = r"[\s,_]+"
_BETWEEN_PARTS = r"[\s,_.-]+"


def _spelling(text: str) -> str:
    """Only the letters, digits and marks, without case."""
    decomposed = unicodedata.normalize("NFKD", text).casefold()
    return "".join(char for char in decomposed if char.isalnum() or unicodedata.category(char).startswith("M"))


def letters_and_digits(text: str) -> str:
    """Only the letters and digits, without case or accents."""
    return _without_accents(_spelling(text))


def _without_accents(text: str) -> str:
    """For a text that has been decomposed."""
    if text.isascii():
        return text
    return "".join(char for char in text if char.isalnum() or not _OPTIONAL_MARK.match(char))


def _words(name: str, separator: str = _BETWEEN_WORDS) -> list[str]:
    words = map(letters_and_digits, re.split(separator, name))
    return [word for word in words if word]


def name_forms(name: str) -> set[str]:
    """The name's words run together, starting from each in turn.

    `Ada M. Quill`, `Quill, Ada M.` and Canvas's `quilladam` share a form.
    """
    words = _words(name)[:_MOST_WORDS]
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}


def is_same_name(one: str, other: str) -> bool:
    """Whether these spell one name. Either may lack all its accents or spaces, but neither may have other ones.

    `Hùng Lê` is `le_hung`, but not `Hưng Lê`. `Li Na` is `lina`, but not `Lin A`.
    """
    if name_forms(one).isdisjoint(name_forms(other)):
        return False
    accents = [_accents(one), _accents(other)]
    if all(accents) and accents[0] != accents[1]:
        return False
    for separator in (_BETWEEN_WORDS, _BETWEEN_PARTS):
        words = [sorted(_words(name, separator)) for name in (one, other)]
        if words[0] == words[1] or min(map(len, words)) == 1:
            return True
    return False


def _accents(name: str) -> list[str]:
    """Each accent with the character before it, in any order."""
    return sorted(re.findall(f".{_OPTIONAL_MARK.pattern}+", _spelling(name)))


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
