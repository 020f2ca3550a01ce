"""Makes a new call from an old one, by one small change to its arguments."""

import contextlib
import dataclasses
import random
from collections.abc import Sequence
from typing import Any

from harness.calls.steps import Step
from harness.calls.values import COLLECTIONS, Variable, all_inside, is_number, parts_of
from harness.probing.assumptions import Assumptions
from harness.probing.examples import Inside, Path


def with_argument(step: Step, key: int | str, value: Any) -> Step:
    if isinstance(key, str):
        return dataclasses.replace(step, kwargs={**step.kwargs, key: value})
    return dataclasses.replace(step, args=(*step.args[:key], value, *step.args[key + 1 :]))


class Variations:
    """A source of random changes to one function's calls. A changed call may break an assumption."""

    def __init__(self, assumptions: Assumptions, source_numbers: Sequence[float], rng: random.Random) -> None:
        self.assumptions = assumptions
        self._examples = assumptions.examples
        self._source_numbers = source_numbers
        self._rng = rng
        self._nearby: list[Any] = []  # The values of the call that is being changed, and of those before it.

    def varied(self, step: Step, earlier: Sequence[Step] = ()) -> Step:
        """The step with one argument changed, at times to a value that it or an earlier step has elsewhere."""
        arguments = step.arguments
        if not arguments:
            return step
        self._nearby = [part for other in (*earlier, step) for part in all_inside(list(other.arguments.values()))]
        key = self._rng.choice(list(arguments))
        with contextlib.suppress(TypeError, ArithmeticError):  # As for a list in a set.
            return with_argument(step, key, self._value((key,), arguments[key]))
        return step

    def fits(self, key: int | str, value: Any) -> bool:
        """Whether the value is a number or a word of the sort that this argument takes."""
        if isinstance(value, str):
            return value in self.assumptions.words_at((key,))
        return is_number(value) and type(value) in map(type, self._examples.at[(key,)])

    def _value(self, path: Path, value: Any) -> Any:
        rng = self._rng
        known = self._examples.at.get(path)
        if not known or isinstance(value, Variable):
            return value
        if rng.random() < 0.1:
            return rng.choice(known)
        if type(value) is bool:
            return not value
        if is_number(value):
            return self._number(value, [other for other in known if is_number(other)])
        if isinstance(value, str):
            return self._text(path, value)
        if isinstance(value, dict):
            return self._mapping(path, value)
        if path in self._examples.rows:
            position = rng.randrange(len(value))
            changed = self._value((*path, position), value[position])
            return type(value)([*value[:position], changed, *value[position + 1 :]])
        if isinstance(value, COLLECTIONS):
            return self._collection(path, value)
        return rng.choice(known)

    def _number(self, number: Any, known: list[Any]) -> Any:
        rng = self._rng
        kind = type(number)
        low = min(known, default=number)
        high = max(known, default=number)
        nearby = [other for other in self._nearby if type(other) is kind] or [number]
        lengths = [len(other) for other in self._nearby if isinstance(other, COLLECTIONS)] or [0]
        # Most draws are small, since the time that a call takes often grows with its numbers.
        drawn = low + kind(round(float(high - low) * rng.random() ** 3, 2))
        landmarks = [number, *rng.choices(nearby, k=3), rng.choice(lengths), rng.choice([low, high, 0]), drawn, drawn]
        landmarks.append(rng.choice(self._source_numbers or [0]))
        return kind(rng.choice(landmarks)) + rng.choice([-1, 0, 0, 1])

    def _text(self, path: Path, text: str) -> str:
        rng = self._rng
        words = self.assumptions.words_at(path)
        if path not in self.assumptions.free_texts:
            nearby = [other for other in self._nearby if isinstance(other, str) and other in words]
            return rng.choice(rng.choice([words, nearby or words]) or [text])
        other = rng.choice(words)
        if " " in text and rng.random() < 0.5:
            return " ".join(self._rearranged(text.split(" "), rng.choice(other.split(" "))))
        return "".join(self._rearranged(list(text), rng.choice(other or text or max(words, key=len))))

    def _collection(self, path: Path, collection: Any) -> Any:
        rng = self._rng
        item_path = (*path, Inside.ITEM)
        items = parts_of(collection)
        known_items = self._examples.at.get(item_path)
        if items and rng.random() < 0.3:
            position = rng.randrange(len(items))
            items[position] = self._value(item_path, items[position])
        elif known_items:
            items = self._rearranged(items, self._value(item_path, rng.choice(known_items)))
        if path in self.assumptions.orders:
            items.sort(reverse=self.assumptions.orders[path])
        kinds = [type(other) for other in self._examples.at[path] if isinstance(other, COLLECTIONS)]
        return rng.choice([type(collection), *kinds])(items)

    def _mapping(self, path: Path, mapping: dict[Any, Any]) -> Any:
        rng = self._rng
        changed = mapping.copy()
        key_path = (*path, Inside.KEY)
        value_path = (*path, Inside.VALUE)
        key_sets = {frozenset(other) for other in self._examples.at[path] if isinstance(other, dict)}
        # Where every example has the same keys, each key is a field with values of its own.
        has_fixed_keys = len(key_sets) == 1 and len(self._examples.at[path]) > 1
        if has_fixed_keys and changed:
            key = rng.choice(list(changed))
            changed[key] = rng.choice([other[key] for other in self._examples.at[path] if isinstance(other, dict)])
        elif changed and rng.random() < 0.4:
            del changed[rng.choice(list(changed))]
        elif key_path in self._examples.at:
            key = self._value(key_path, rng.choice(self._examples.at[key_path]))
            changed[key] = self._value(value_path, changed.get(key, rng.choice(self._examples.at[value_path])))
        return changed

    def _rearranged(self, items: list[Any], new_item: Any) -> list[Any]:
        """The items with some dropped, repeated or moved, or with the new one among them."""
        rng = self._rng
        if not items:
            return [new_item]
        at = rng.randrange(len(items))
        gap = rng.randint(0, len(items))
        few = rng.choices(items, k=3)
        choices = [
            items[:at] + items[at + 1 :],
            items[at:],
            items[:at],
            [*items[:gap], items[at], *items[gap:]],
            [*items[:gap], new_item, *items[gap:]],
            [*items[:at], new_item, *items[at + 1 :]],
            rng.sample(items, len(items)),
            rng.sample(items, rng.randint(1, len(items))),
            rng.choices(few, k=rng.randint(1, len(items) + 1)),
            items[::-1],
        ]
        return rng.choice(choices)
