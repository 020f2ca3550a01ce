"""A kind of call: those whose arguments, result or object's past meet one condition."""

from typing import Any

from msgspec import Struct

from harness.calls import conditions
from harness.calls.history import History, key_of
from harness.calls.steps import Call, Ending
from harness.calls.values import COLLECTIONS, Record, is_number, parts_of

# The names of the kinds that have no table.
RAISES = "raises"  # Its detail is an exception's name.
ANY = "any"
SIZED = (*COLLECTIONS, str, dict)
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_TABLES = (
    conditions.SIZE,
    conditions.CONTENT,
    conditions.ORDER,
    conditions.NUMBER,
    conditions.TEXT,
    conditions.VALUE,
    conditions.MEMBER,
    conditions.RANK,
    conditions.COUNT,
    conditions.NUMBERS,
    conditions.LISTS,
    conditions.PAST,
    conditions.GIVEN,
)
_CONDITIONS = {name: condition for table in _TABLES for name, condition in table.items()}


class Place(Struct, frozen=True, omit_defaults=True):
    """Where a call has a value: in a parameter, or with none, in its result."""

    parameter: str = ""
    position: int = -1  # Of that parameter, if it can be passed by position.
    field: int | str | None = None  # With this, the value is the list of this field of each item.
    default: tuple[None | bool | int | float | str, ...] = ()  # The parameter's, if that is known.

    def value_in(self, call: Call) -> Any:
        """Raises LookupError or TypeError if the call has none."""
        if self.parameter in call.step.kwargs:
            value = call.step.kwargs[self.parameter]
        elif self.default and self.position not in call.step.arguments:
            value = self.default[0]
        elif self.parameter:
            value = call.step.arguments[self.position]
        elif call.outcome.ending is Ending.RETURNED:
            value = call.outcome.value
        else:
            raise LookupError
        if self.field is None:
            return value
        return [_field_of(item, self.field) for item in _items(value)]

    @property
    def words(self) -> str:
        if self.parameter:
            return f"`{self.parameter}`"
        return "the right answer"

    @property
    def item_words(self) -> str:
        if self.field is None:
            return f"item of {self.words}"
        if isinstance(self.field, int):
            return f"{_ORDINALS[self.field]} value of an item of {self.words}"
        return f"`{self.field}` in {self.words}"


class Kind(Struct, frozen=True, omit_defaults=True):
    """One of the conditions, applied to places of a call."""

    name: str
    a: Place | None = None
    b: Place | None = None
    detail: str = ""

    @property
    def needs_outcome(self) -> bool:
        """Whether a call must be made before it can be told to be of this kind."""
        return self.name == RAISES or any(place and not place.parameter for place in (self.a, self.b))

    @property
    def words(self) -> str:
        """A clause that can follow "where"."""
        if self.name == RAISES:
            return f"it should raise {self.detail}"
        a = self.a or Place()
        b = self.b or Place()
        words = _CONDITIONS[self.name].words
        return words.format(a=a.words, b=b.words, item=a.item_words, detail=f"`{self.detail}`")

    def includes(self, call: Call, history: History | None) -> bool:
        if self.name == ANY:
            return True
        if self.name == RAISES:
            return call.outcome.ending is Ending.RAISED and call.outcome.value.name == self.detail
        try:
            values = [place.value_in(call) for place in (self.a, self.b) if place]
            return bool(_CONDITIONS[self.name].holds(*self._operands(values, history)))
        except (LookupError, TypeError, ValueError, ArithmeticError):
            return False

    def _operands(self, values: list[Any], history: History | None) -> list[Any]:
        """What the condition's table says that it takes. Raises TypeError for a value of another sort."""
        name = self.name
        if name in conditions.PAST or name in conditions.GIVEN:
            if history is None:
                raise TypeError
            if name in conditions.PAST:
                return [history, self.detail]
            return [history.given.get(self.detail, {}), key_of(values[0])]
        if name in conditions.VALUE:
            return [values[0], self.detail]
        if name in conditions.NUMBER or name in conditions.NUMBERS:
            return list(map(_number, values))
        if name in conditions.TEXT:
            return [str.__str__(values[0])]
        if name in conditions.SIZE or name in conditions.COUNT:
            return [len(_items(values[0])), *map(_number, values[1:])]
        if name in conditions.MEMBER or name in conditions.RANK:
            return [_items(values[0]), values[1]]
        return list(map(_items, values))


def _items(value: Any) -> list[Any]:
    if not isinstance(value, SIZED):
        raise TypeError
    if isinstance(value, (str, dict)):
        return list(value)
    return parts_of(value)


def _number(value: Any) -> Any:
    if not is_number(value):
        raise TypeError
    return value


def _field_of(item: Any, field: int | str) -> Any:
    if isinstance(item, Record):
        item = dict(item.fields)
    return item[field]
