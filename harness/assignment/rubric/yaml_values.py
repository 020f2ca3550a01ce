"""Typed values from a YAML file, each of which knows its line.

Values are read from the scalars' own text. PyYAML's constructors would turn `23:59` into 1439, `no` into False and
`0.1` into a float, and would let a repeated key win silently.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

import yaml

from harness.errors import InputError
from harness.text import suggestion

_NUMBER = re.compile(r"[+-]?([0-9]{1,15}(\.[0-9]{0,30})?|\.[0-9]{1,30}|[0-9]{1,15}/[1-9][0-9]{0,15})")
_NULL_TAG = "tag:yaml.org,2002:null"
_FLAGS = {"true": True, "yes": True, "false": False, "no": False}


@dataclass(frozen=True)
class YamlValue:
    """A value in a YAML file, with its key and its line. Each method reads it as one type, or raises InputError."""

    file: Path
    key: str
    line: int
    node: yaml.Node

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.file}:{self.line}: {cause}")

    def expected(self, what: str) -> InputError:
        """The error for a value that is not `what` it should be."""
        return self.error(f"{self._title} must be {what}, but it is {self._found()}.")

    def _found(self) -> str:
        if self.is_empty:
            return "empty"
        if self.is_list:
            return "a list"
        if not isinstance(self.node, yaml.ScalarNode):
            return "a group of keys"
        if self.node.style:
            return f"the quoted text {self.node.value!r}"
        return repr(self.node.value)

    @property
    def _title(self) -> str:
        return repr(self.key) if self.key else "the file"

    @property
    def is_empty(self) -> bool:
        return isinstance(self.node, yaml.ScalarNode) and self.node.tag == _NULL_TAG

    @property
    def is_list(self) -> bool:
        return isinstance(self.node, yaml.SequenceNode)

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.node, yaml.MappingNode)

    def _contents(self) -> list[Any]:
        """The nodes of a list, or the pairs of nodes of a mapping."""
        if self.is_empty:
            return []
        return list(self.node.value)

    def _child(self, key: str, node: yaml.Node, place: yaml.Node) -> "YamlValue":
        return YamlValue(self.file, key, place.start_mark.line + 1, node)

    def mapping(self, known: Collection[str] | None = None, required: Iterable[str] = ()) -> dict[str, "YamlValue"]:
        """The entries by key. With `known`, any other key is an error."""
        if not self.is_mapping and not self.is_empty:
            example = next(iter(known or ["name"]))
            raise self.expected(f"a group of keys, such as '{example}: ...'")
        under = f" under {self.key!r}" if self.key else ""
        entries: dict[str, YamlValue] = {}
        for key, value in self._contents():
            if not isinstance(key, yaml.ScalarNode):
                raise self._child("", key, key).error(f"a key{under} must be a plain word.")
            entry = self._child(key.value, value, key)
            if entry.key in entries:
                line = entries[entry.key].line
                raise entry.error(f"repeated key {entry.key!r}{under}. It is also on line {line}.")
            if known is not None and entry.key not in known:
                advice = suggestion(entry.key, known)
                if ":" in entry.key:
                    advice = " Put a space after the colon."
                raise entry.error(f"unknown key {entry.key!r}{under}.{advice}")
            entries[entry.key] = entry
        for name in required:
            if name not in entries:
                raise self.error(f"missing key {name!r}{under}.")
        return entries

    def fields(
        self, readers: Mapping[str, Callable[["YamlValue"], Any]], required: Iterable[str] = ()
    ) -> dict[str, Any]:
        """The value of each key that is present, through that key's reader."""
        entries = self.mapping(readers, required)
        return {key: readers[key](entry) for key, entry in entries.items()}

    def items(self) -> list["YamlValue"]:
        """The texts of a list, none of them twice."""
        items: dict[str, YamlValue] = {}
        for item in self.elements():
            node = item.node
            if not isinstance(node, yaml.ScalarNode) or not node.value.strip():
                raise item.error(f"each item of {self._title} must be a single name.")
            if node.value.strip() in items:
                raise item.error(f"{node.value!r} is listed twice under {self._title}.")
            items[item.text()] = item
        return list(items.values())

    def elements(self) -> list["YamlValue"]:
        """The values of a list, of whatever kinds."""
        if not self.is_list and not self.is_empty:
            raise self.expected("a list, such as [a, b]")
        return [self._child(self.key, node, node) for node in self._contents()]

    def one_or_more(self) -> list["YamlValue"]:
        """Like `items`, but a single value needs no brackets."""
        if self.word():
            return [self]
        return self.items()

    def word(self) -> str:
        """The text in lower case, or nothing if the value is not text."""
        if isinstance(self.node, yaml.ScalarNode) and not self.is_empty:
            return str(self.node.value).strip().lower()
        return ""

    def text(self) -> str:
        if not isinstance(self.node, yaml.ScalarNode) or self.is_empty or not self.node.value.strip():
            raise self.expected("text")
        return str(self.node.value).strip()

    def _unquoted_text(self) -> str:
        """Empty unless the value is a scalar without quotes, as a number or a flag must be."""
        if isinstance(self.node, yaml.ScalarNode) and not self.node.style:
            return str(self.node.value)
        return ""

    def number(self) -> Fraction:
        """An exact number that is not negative."""
        text = self._unquoted_text()
        if not _NUMBER.fullmatch(text):
            raise self.expected("a number, such as 10, 2.5 or 1/3")
        value = Fraction(text)
        if value < 0:
            raise self.error(f"{self._title} must not be negative, but it is {text}.")
        return value

    def positive(self) -> Fraction:
        if not self.number():
            raise self.expected("more than 0")
        return self.number()

    def positive_float(self) -> float:
        return float(self.positive())

    def whole(self) -> int:
        if not _NUMBER.fullmatch(self._unquoted_text()) or self.number().denominator != 1:
            raise self.expected("a whole number")
        return int(self.number())

    def positive_whole(self) -> int:
        self.whole()  # For its error.
        return int(self.positive())

    def flag(self) -> bool:
        word = self._unquoted_text().lower()
        if word not in _FLAGS:
            raise self.expected("true or false")
        return _FLAGS[word]


def list_of(read: Callable[[YamlValue], str]) -> Callable[[YamlValue], tuple[str, ...]]:
    """A reader for a list whose items `read` reads."""
    return lambda entry: tuple(map(read, entry.items()))


def at_most(most: int, read: Callable[[YamlValue], Fraction | int]) -> Callable[[YamlValue], Fraction | int]:
    """A reader like `read` that also refuses a number above `most`."""

    def read_bounded(entry: YamlValue) -> Fraction | int:
        number = read(entry)
        if number > most:
            raise entry.expected(f"at most {most}")
        return number

    return read_bounded


def read_yaml(file: Path) -> YamlValue:
    """The whole file as one entry."""
    data = file.read_bytes()
    try:
        node = yaml.compose(data, Loader=yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        raise InputError(f"{file}:{_syntax_problem(error)}{_no_break_space_advice(data)}") from None
    except yaml.reader.ReaderError as error:
        line = data.count(b"\n", 0, error.position) + 1
        raise InputError(f"{file}:{line}: a character here cannot be read. Save the file as UTF-8 text.") from None
    except RecursionError:
        raise InputError(f"{file}:1: the file is nested too deeply.") from None
    if node is None:
        raise InputError(f"{file}:1: the file is empty.")
    return YamlValue(file, "", 1, node)


def refuse_newer_format(whole: YamlValue, newest: int) -> None:
    """Call this first, since a newer format may have keys that we do not know."""
    entry = whole.mapping().get("format")
    if entry and entry.positive_whole() > newest:
        raise entry.error(f"format {entry.whole()} is newer than this harness reads ({newest}). Upgrade the harness.")


def _syntax_problem(error: yaml.MarkedYAMLError) -> str:
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    problem = error.problem or ""
    if "'\\t'" in problem:
        problem = "a tab. Use spaces instead"
    elif problem.startswith("mapping values"):
        problem += ". Check the indentation and the line above, and put quotes around text that holds ': '"
    elif error.context and error.context_mark:
        problem += f" ({error.context}, from line {error.context_mark.line + 1})"
    return f"{line}: this is not valid YAML: {problem}."


def _no_break_space_advice(data: bytes) -> str:
    """A sentence about the first no-break space, if there is one.

    Text from a web page may hold them. They look like spaces, and are none to YAML.
    """
    before, found, _ = data.partition("\N{NO-BREAK SPACE}".encode())
    if not found:
        return ""
    line = before.count(b"\n") + 1
    return f" Line {line} has a no-break space: type a plain one in its place."
