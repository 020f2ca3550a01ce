"""What is taken to make an input valid: each property that all of the suites' calls of a function have."""

import contextlib
import itertools
import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from harness.calls.kinds import SIZED
from harness.calls.signatures import Signature
from harness.calls.steps import Step
from harness.calls.values import COLLECTIONS, is_number, parts_of
from harness.probing.examples import Examples, Inside, Path
from harness.text import listed, shorten

_SPARE_LENGTH = 2  # An input may be this much longer than the suites' longest.
_FEWEST_FOR_A_PATTERN = 3  # Different values. Fewer may share a length or a divisor by chance.
_FEWEST_FREE_TEXTS = 4
_LONGEST_VALUE_SHOWN = 20


class Assumption(NamedTuple):
    """A property of the values at one path, or of two arguments."""

    paths: tuple[Path, ...]
    words: str
    holds: Callable[..., Any]
    is_range: bool = False  # It says how far the suites go, which a valid input may well exceed.
    is_not_empty: bool = False

    def accepts(self, *values: Any) -> bool:
        """A value of a type that the property does not apply to is accepted."""
        try:
            return bool(self.holds(*values))
        except (TypeError, LookupError):
            return True


class Assumptions:
    """All that is assumed of one function's arguments."""

    def __init__(self, examples: Examples, signature: Signature, *, allows_empty: bool = False) -> None:
        self.examples = examples
        self._signature = signature
        self.free_texts = {path for path in examples.at if self._is_free_text(path)}
        self.orders: dict[Path, bool] = {}  # For lists that are sorted: whether from the largest down.
        self.all = [assumption for path in examples.at for assumption in self._of_path(path)]
        self.all += self._of_pairs()
        if allows_empty:
            self.all = [assumption for assumption in self.all if not assumption.is_not_empty]
        self._by_path: dict[tuple[Path, ...], list[Assumption]] = {}
        for assumption in self.all:
            self._by_path.setdefault(assumption.paths, []).append(assumption)

    def allowing_empty(self) -> "Assumptions":
        return Assumptions(self.examples, self._signature, allows_empty=True)

    def broken_by(self, step: Step) -> Iterator[Assumption]:
        for path, value in self.examples.walk(step):
            for assumption in self._by_path.get((path,), ()):
                if not assumption.accepts(value):
                    yield assumption
        for (first, a), (second, b) in itertools.permutations(step.arguments.items(), 2):
            for assumption in self._by_path.get(((first,), (second,)), ()):
                if not assumption.accepts(a, b):
                    yield assumption

    def allow(self, step: Step) -> bool:
        return next(self.broken_by(step), None) is None

    def words_at(self, path: Path) -> list[str]:
        """The texts that may stand at a path that has no free text: its own, and those of any path that shares some."""
        own = {value for value in self.examples.at[path] if isinstance(value, str)}
        words = set(own)
        for values in self.examples.at.values():
            others = {value for value in values if isinstance(value, str)}
            if own & others - {""}:
                words |= others
        return sorted(words)

    def _is_free_text(self, path: Path) -> bool:
        """Whether an argument is any text, such as a sentence, rather than one of a few words, such as a month."""
        texts = [value for value in self.examples.at[path] if isinstance(value, str)]
        if len(path) > 1 or len(texts) < _FEWEST_FREE_TEXTS or len(set(map(len, texts))) < _FEWEST_FOR_A_PATTERN:
            return False
        is_seldom_repeated = 2 * len(texts) > len(self.examples.steps)
        return is_seldom_repeated and len(self.words_at(path)) == len(texts)

    def _name(self, path: Path) -> str:
        *outer, last = path
        if not outer:
            assert not isinstance(last, Inside)
            return self._signature.parameter(last)
        if isinstance(last, Inside):
            return f"{last.value} of {self._name(tuple(outer))}"
        return f"position {last} of {self._name(tuple(outer))}"

    def _of_path(self, path: Path) -> Iterator[Assumption]:
        values = self.examples.at[path]
        name = self._name(path)
        if numbers := [value for value in values if is_number(value)]:
            yield from _of_numbers(path, name, numbers)
        if path in self.free_texts:
            yield from _of_lengths(path, name, [value for value in values if isinstance(value, str)])
            characters = "".join(sorted({letter for value in values if isinstance(value, str) for letter in value}))
            yield Assumption((path,), f"{name} is any text of the characters {characters!r}", lambda _: True)
        elif words := self.words_at(path):
            shown = listed((shorten(repr(word), _LONGEST_VALUE_SHOWN) for word in words), most=4)
            yield Assumption((path,), f"{name} is one of {shown}", lambda _: True)
        containers = [value for value in values if isinstance(value, (*COLLECTIONS, dict))]
        if containers and path not in self.examples.rows:
            yield from _of_lengths(path, name, containers)
            yield from self._of_items(path, name, [value for value in containers if type(value) in (list, tuple)])

    def _of_items(self, path: Path, name: str, lists: list[Any]) -> Iterator[Assumption]:
        if not any(len(items) > 1 for items in lists):
            return
        candidates: dict[str, Callable[[Any], bool]] = {f"{name} has no item twice": _are_distinct}
        for position in itertools.count():
            if (*path, Inside.ITEM, position) not in self.examples.at:
                break
            words = f"no two items of {name} have the same value at position {position}"
            candidates[words] = _in_column(position, _are_distinct)
            candidates[f"{name} is sorted by position {position}"] = _in_column(position, _is_sorted)
        if (*path, Inside.ITEM, Inside.ITEM) in self.examples.at:
            candidates[f"the items of {name} are equally long"] = lambda rows: len(set(map(len, rows))) <= 1
            candidates[f"{name} is square"] = lambda rows: all(len(row) == len(rows) for row in rows)
        for words, holds in candidates.items():
            if _holds_for_all(holds, [(items,) for items in lists]):
                yield Assumption((path,), words, holds)
        if _holds_for_all(_is_sorted, [(items,) for items in lists]):
            self.orders[path] = False
            yield Assumption((path,), f"{name} is sorted", _is_sorted)
        elif _holds_for_all(_is_sorted, [(items[::-1],) for items in lists]):
            self.orders[path] = True
            yield Assumption((path,), f"{name} is sorted downwards", lambda items: _is_sorted(items[::-1]))

    def _of_pairs(self) -> Iterator[Assumption]:
        keys = [path[0] for path in self.examples.at if len(path) == 1]
        for first, second in itertools.permutations(keys, 2):
            calls = [step.arguments for step in self.examples.steps]
            pairs = [(call[first], call[second]) for call in calls if first in call and second in call]
            for relations in _RELATIONS:
                for words, holds in relations.items():
                    if pairs and _holds_for_all(holds, pairs):
                        text = words.format(a=self._name((first,)), b=self._name((second,)))
                        yield Assumption(((first,), (second,)), text, holds)
                        break


def _size(value: Any) -> int:
    if not isinstance(value, SIZED):
        raise TypeError
    return len(value)


def _whole(value: Any) -> int:
    if type(value) is not int:
        raise TypeError
    return value


def _is_within(value: Any, container: Any) -> bool:
    """Whether it is an item or key of the container, or a field of one of its items."""
    _size(container)
    return value in container or any(type(item) is tuple and value in item for item in parts_of(container))


# Of each group, the first that holds is assumed.
_RELATIONS: tuple[dict[str, Callable[[Any, Any], bool]], ...] = (
    {
        "{a} is an index of {b}": lambda a, b: -_size(b) <= _whole(a) < _size(b),
        "{a} is at most the length of {b}": lambda a, b: 0 <= _whole(a) <= _size(b),
    },
    {"{a} is in {b}": _is_within},
    {
        "{a} is less than {b}": lambda a, b: a + 0 < b + 0,
        "{a} is at most {b}": lambda a, b: a + 0 <= b + 0,
    },
    {"{a} is as long as {b}": lambda a, b: _size(a) == _size(b)},
)


def _holds_for_all(holds: Callable[..., Any], examples: list[tuple[Any, ...]]) -> bool:
    with contextlib.suppress(TypeError, LookupError):
        return all(holds(*example) for example in examples)
    return False


def _are_distinct(items: Any) -> bool:
    return len(set(map(repr, items))) == len(items)


def _is_sorted(items: Any) -> bool:
    return list(items) == sorted(items)


def _in_column(position: int, holds: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda rows: holds([row[position] for row in rows])


def _of_numbers(path: Path, name: str, numbers: list[Any]) -> Iterator[Assumption]:
    low = min(numbers)
    high = max(numbers)
    words = f"{name} is from {low} to {high}" if low != high else f"{name} is {low}"
    yield Assumption((path,), words, lambda number: not is_number(number) or low <= number <= high, is_range=True)
    if len(numbers) > _FEWEST_FOR_A_PATTERN and all(type(number) is int for number in numbers):
        divisor = math.gcd(*numbers)
        if divisor > 1:
            yield Assumption((path,), f"{name} is a multiple of {divisor}", lambda number: number % divisor == 0)


def _of_lengths(path: Path, name: str, containers: list[Any]) -> Iterator[Assumption]:
    lengths = set(map(len, containers))
    longest = max(lengths) + _SPARE_LENGTH
    if len(lengths) == 1 and len(containers) >= _FEWEST_FOR_A_PATTERN:
        yield Assumption((path,), f"{name} has length {max(lengths)}", lambda value: len(value) in lengths)
        return
    yield Assumption((path,), f"{name} has a length of at most {longest}", lambda value: len(value) <= longest)
    if 0 not in lengths:
        yield Assumption((path,), f"{name} is not empty", len, is_not_empty=True)
