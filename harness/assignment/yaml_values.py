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
_FLAGS = {"true": True, "yes": True, "false": False, "no": False}


@dataclass(frozen=True)
class YamlValue:
    """A value, with the key that it stands under."""

    file: Path
    key: str
    line: int
    node: yaml.Node

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.file}:{self.line}: {cause}")

    def expected(self, what: str) -> InputError:
        if self.is_empty:
            found = "empty"
        elif isinstance(self.node, yaml.ScalarNode):
            found = f"the quoted text {self.node.value!r}" if self.node.style else repr(self.node.value)
        else:
            found = "a list" if self.is_list else "a group of keys"
        return self.error(f"{self._title} must be {what}, but it is {found}.")

    @property
    def _title(self) -> str:
        return repr(self.key) if self.key else "the file"

    @property
    def is_empty(self) -> bool:
        return bool(self.node.tag == "tag:yaml.org,2002:null") and isinstance(self.node, yaml.ScalarNode)

    @property
    def is_list(self) -> bool:
        return isinstance(self.node, yaml.SequenceNode)

    def _child(self, key: str, node: yaml.Node, place: yaml.Node) -> "YamlValue":
        return YamlValue(self.file, key, place.start_mark.line + 1, node)

    def mapping(self, known: Collection[str] | None = None, required: Iterable[str] = ()) -> dict[str, "YamlValue"]:
        """The entries by key. With `known`, any other key is an error."""
        if not isinstance(self.node, yaml.MappingNode) and not self.is_empty:
            raise self.expected(f"a group of keys, such as '{next(iter(known or ['name']))}: ...'")
        under = f" under {self.key!r}" if self.key else ""
        entries: dict[str, YamlValue] = {}
        for key, value in [] if self.is_empty else self.node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self._child("", key, key).error(f"a key{under} must be a plain word.")
            entry = self._child(key.value, value, key)
            if entry.key in entries:
                raise entry.error(f"repeated key {entry.key!r}{under}. It is also on line {entries[entry.key].line}.")
            if known is not None and entry.key not in known:
                advice = " Put a space after the colon." if ":" in entry.key else suggestion(entry.key, known)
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
        return {key: readers[key](entry) for key, entry in self.mapping(readers, required).items()}

    def items(self) -> list["YamlValue"]:
        """The texts of a list, none of them twice."""
        if not self.is_list and not self.is_empty:
            raise self.expected("a list, such as [a, b]")
        items: dict[str, YamlValue] = {}
        for node in [] if self.is_empty else self.node.value:
            item = self._child(self.key, node, node)
            if not isinstance(node, yaml.ScalarNode) or not node.value.strip():
                raise item.error(f"each item of {self._title} must be a single name.")
            if node.value.strip() in items:
                raise item.error(f"{node.value!r} is listed twice under {self._title}.")
            items[item.text()] = item
        return list(items.values())

    def text(self) -> str:
        if not isinstance(self.node, yaml.ScalarNode) or self.is_empty or not self.node.value.strip():
            raise self.expected("text")
        return str(self.node.value).strip()

    def _plain(self) -> str:
        return str(self.node.value) if isinstance(self.node, yaml.ScalarNode) and not self.node.style else ""

    def number(self) -> Fraction:
        """An exact number that is not negative."""
        if not _NUMBER.fullmatch(self._plain()):
            raise self.expected("a number, such as 10, 2.5 or 1/3")
        value = Fraction(self._plain())
        if value < 0:
            raise self.error(f"{self._title} must not be negative, but it is {self._plain()}.")
        return value

    def positive(self) -> Fraction:
        if not self.number():
            raise self.expected("more than 0")
        return self.number()

    def whole(self) -> int:
        if not _NUMBER.fullmatch(self._plain()) or self.number().denominator != 1:
            raise self.expected("a whole number")
        return int(self.number())

    def positive_whole(self) -> int:
        self.whole()
        return int(self.positive())

    def flag(self) -> bool:
        if self._plain().lower() not in _FLAGS:
            raise self.expected("true or false")
        return _FLAGS[self._plain().lower()]


def read_yaml(file: Path) -> YamlValue:
    """The whole file as one entry."""
    data = file.read_bytes()
    try:
        node = yaml.compose(data, Loader=yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        raise InputError(f"{file}:{_syntax_problem(error)}{_pasted_space(data)}") from None
    except yaml.reader.ReaderError as error:
        line = data.count(b"\n", 0, error.position) + 1
        raise InputError(f"{file}:{line}: a character here cannot be read. Save the file as UTF-8 text.") from None
    except RecursionError:
        raise InputError(f"{file}:1: the file is nested too deeply.") from None
    if node is None:
        raise InputError(f"{file}:1: the file is empty.")
    return YamlValue(file, "", 1, node)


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


def _pasted_space(data: bytes) -> str:
    """Text from a web page may hold no-break spaces, which look like spaces and are none to YAML."""
    before, space, _ = data.partition("\N{NO-BREAK SPACE}".encode())
    line = before.count(b"\n") + 1
    return f" Line {line} has a no-break space: type a plain one in its place." if space else ""
