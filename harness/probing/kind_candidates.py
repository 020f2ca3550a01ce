"""The kinds that are worth telling apart among one function's calls."""

import itertools
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from harness.calls import conditions
from harness.calls.kinds import RAISES, SIZED, Kind, Place
from harness.calls.signatures import Signature
from harness.calls.steps import Call, Ending
from harness.calls.values import COLLECTIONS, Record, is_number

_MOST_NAMED_VALUES = 6  # A hint may name a value only if there are so few, as of True and False.
_LONGEST_NAMED_VALUE = 30
_MOST_FIELDS = 4
_SPARE_COUNT = 2  # A count or an index may lie this far beyond a length.
_NEARLY_ALL = 0.9


class _Values(NamedTuple):
    """What a function's calls have in one place."""

    place: Place
    values: list[Any]

    @property
    def has_numbers(self) -> bool:
        return any(map(is_number, self.values))

    @property
    def has_collections(self) -> bool:
        return any(isinstance(value, (*COLLECTIONS, dict)) for value in self.values)

    @property
    def items(self) -> list[Any]:
        collections = [value for value in self.values if isinstance(value, (*COLLECTIONS, dict))]
        return [item for collection in collections for item in collection]

    def may_be_named(self, texts: Collection[str]) -> bool:
        """Whether they are a few of True, False, None and these texts. Any other text may be one test's own."""
        others = [value for value in self.values if value is not None and type(value) is not bool]
        if not all(type(value) is str and value in texts for value in others):
            return False
        names = set(map(repr, self.values))
        return len(names) <= _MOST_NAMED_VALUES and all(len(name) <= _LONGEST_NAMED_VALUE for name in names)


def candidate_kinds(signature: Signature, calls: Sequence[Call], changers: Sequence[str]) -> list[list[Kind]]:
    """The kinds in families, each with its plainest first. A kind may have all of the calls, or none.

    `changers` are the methods that change the object on which the calls are made.
    """
    keys = dict.fromkeys(key for call in calls for key in call.step.arguments)
    places = list(dict.fromkeys(_place(signature, key) for key in keys))
    parameters = [_values_at(place, calls) for place in places]
    result = _values_at(Place(), calls)
    errors = sorted({call.outcome.value.name for call in calls if call.outcome.ending is Ending.RAISED})

    families = [[Kind(RAISES, detail=name) for name in errors]]
    for parameter in parameters:
        families += _of_one_place(parameter, signature)
        families += _of_contents(parameter, calls)
    for first, second in itertools.permutations(parameters, 2):
        families += _of_a_list_and_a_value(first, second, calls)
    for first, second in itertools.combinations(parameters, 2):
        if first.has_numbers and second.has_numbers:
            families.append(_family(conditions.NUMBERS, first.place, second.place))
        if first.has_collections and second.has_collections:
            families.append(_family(conditions.LISTS, first.place, second.place))
    families += _of_the_past(places, changers)
    if any(value is not None for value in result.values):
        families += _of_one_place(result, signature)
        if result.has_collections:
            families.append(_family(("repeat", "all alike"), result.place))
        for parameter in parameters:
            if _is_a_count(parameter, result, calls):
                families.append(_family(conditions.COUNT, parameter.place, result.place))
    return [family for family in families if family]


def _place(signature: Signature, key: int | str) -> Place:
    parameter = signature.parameter(key)
    default = tuple(value for name, value in signature.defaults if name == parameter)
    return Place(parameter, signature.position(key), default=default)


def _family(names: Any, a: Place, b: Place | None = None) -> list[Kind]:
    return [Kind(name, a, b) for name in names]


def _values_at(place: Place, calls: Sequence[Call]) -> _Values:
    values = []
    for call in calls:
        try:
            values.append(place.value_in(call))
        except (LookupError, TypeError):
            continue
    return _Values(place, values)


def _of_one_place(at: _Values, signature: Signature) -> Iterator[list[Kind]]:
    place = at.place
    if at.may_be_named(signature.texts):
        yield [Kind("equals", place, detail=text) for text in sorted(set(map(repr, at.values)))]
        return
    if any(isinstance(value, SIZED) for value in at.values):
        yield _family(conditions.SIZE, place)
    if place.parameter and any(isinstance(value, str) for value in at.values):
        yield _family(conditions.TEXT, place)
    if at.has_numbers:
        starts_at_zero = min(filter(is_number, at.values)) == 0  # Only then is 1 more than just another number.
        yield _family(conditions.NUMBER if starts_at_zero else ("zero", "negative", "fraction"), place)
    type_names = {type(value).__name__ for value in at.values if type(value).__module__ == "builtins"}
    yield [Kind("type", place, detail=name) for name in sorted(type_names)]


def _of_contents(at: _Values, calls: Sequence[Call]) -> Iterator[list[Kind]]:
    if not at.has_collections:
        return
    is_ordered = any(type(value) in (list, tuple) for value in at.values)
    for field in _fields(at.items):
        place = replace(at.place, field=field)
        yield _family(conditions.CONTENT, place)
        if is_ordered:
            yield _family(conditions.ORDER, place)


def _fields(items: list[Any]) -> list[int | str | None]:
    """The fields that all of the items have. None stands for the whole item."""
    if items and all(isinstance(item, Record) for item in items):
        return [name for name, _ in items[0].fields][:_MOST_FIELDS]
    lengths = {len(item) if type(item) is tuple else 0 for item in items}
    if len(lengths) == 1 and 1 < max(lengths) <= _MOST_FIELDS:
        return list(range(max(lengths)))
    return [None]


def _of_a_list_and_a_value(items: _Values, other: _Values, calls: Sequence[Call]) -> Iterator[list[Kind]]:
    if _is_a_count(items, other, calls):
        yield _family(conditions.COUNT, items.place, other.place)
        return
    if not items.has_collections:
        return
    comparable = [value for value in other.values if type(value) is not bool]  # True equals 1.
    for field in dict.fromkeys([None, *_fields(items.items)]):
        place = replace(items.place, field=field)
        members = _values_at(place, calls).items
        if any(member in comparable for member in members):
            yield _family(conditions.MEMBER, place, other.place)
            if other.has_numbers:
                yield _family(conditions.RANK, place, other.place)


def _is_a_count(sized: _Values, number: _Values, calls: Sequence[Call]) -> bool:
    """Whether the number is nearly always about as large as an index of the other value."""
    fitting = 0
    for call in calls:
        try:
            container = sized.place.value_in(call)
            value = number.place.value_in(call)
        except LookupError:
            continue
        if isinstance(container, SIZED) and type(value) is int and -1 <= value <= len(container) + _SPARE_COUNT:
            fitting += 1
    return fitting > 0 and fitting >= _NEARLY_ALL * len(number.values)


def _of_the_past(places: Sequence[Place], changers: Sequence[str]) -> Iterator[list[Kind]]:
    if not changers:
        return
    yield [Kind("new", detail=" ".join(changers)), Kind("after an error")]
    for changer in changers:
        yield [Kind(name, detail=changer) for name in ("after one", "after several")]
        for place in places:
            yield [Kind(name, place, detail=changer) for name in conditions.GIVEN]
