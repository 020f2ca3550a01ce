import collections
import dataclasses
import datetime
import enum
import itertools
import math
import unittest
from decimal import Decimal
from fractions import Fraction

import pytest
import shapes.square
import values
from given import Coin, Jar, JarError, Light, Pair
from shapes import area
from values import LIMIT, echo, power

Row = collections.namedtuple("Row", "name mark")
Mood = enum.Enum("Mood", "GLAD SAD")


@dataclasses.dataclass
class Person:
    age: int


VALUES = {
    "none": None,
    "true": True,
    "small": -7,
    "huge": -(10**5000),
    "float": 0.1,
    "infinity": math.inf,
    "complex": 1 + 2j,
    "text": "naïve \N{PILE OF POO} \ud800",
    "bytes": b"\0\xff",
    "bytearray": bytearray(b"ab"),
    "tuple": (1, (2, [3])),
    "set": {1, "a", (2, 3)},
    "frozenset": frozenset({1}),
    "dict": {(1, 2): [3], None: {4: 5}, Coin(1): 2.5},
    "range": range(2, 20, 3),
    "fraction": Fraction(1, 3),
    "decimal": Decimal("1.10"),
    "date": datetime.date(2027, 3, 1),
    "datetime": datetime.datetime(2027, 3, 1, 9, 30, tzinfo=datetime.timezone.utc),
    "time": datetime.time(9, 30),
    "timedelta": datetime.timedelta(days=2, seconds=3),
    "deque": collections.deque([1, 2], maxlen=3),
    "ordered": collections.OrderedDict(b=1, a=2),
    "defaultdict": collections.defaultdict(list, a=[1]),
    "own named tuple": Row("Ada", 90),
    "own enum": Mood.SAD,
    "own dataclass": Person(30),
    "type": int,
}


@pytest.mark.parametrize("name", VALUES)
def test_value_comes_back_equal_and_of_its_type(name):
    result = echo(VALUES[name])
    assert type(result) is type(VALUES[name])
    assert result == VALUES[name]


def test_nan():
    assert math.isnan(echo(math.nan))


def test_default_and_keyword_arguments():
    assert (power(3), power(exponent=1, base=3, plus=1)) == (9, 4)


def test_a_boolean_is_not_a_number():
    assert values.is_even(2) is True


def test_approx():
    assert values.third() == pytest.approx(1 / 3)


def test_constant():
    assert LIMIT == 10


def test_counter():
    assert values.tally("aab").most_common(1) == [("a", 2)]


def test_dictionary_view():
    assert values.keys_of({"a": 1}) == {"a"}


def test_nested_lists_change_in_place():
    inner = [1, 2]
    values.double_all([inner, [3]])
    assert inner == [2, 4]


def test_dictionaries_and_sets_change_in_place():
    mapping, members = {}, set()
    values.fill(mapping, members)
    assert (mapping, members) == ({"new": []}, {9})


def test_an_argument_is_left_alone():
    items = [2, 1]
    assert values.ordered(items) == [1, 2]
    assert items == [2, 1]


def test_the_same_list_comes_back():
    items = [1]
    assert values.same(items) is items


def test_rows_of_a_result_are_separate():
    rows = values.grid()
    assert rows[0] is not rows[1]


def test_the_same_provided_value_comes_back():
    coin = Coin(5)
    assert values.first([coin]) is coin


def test_provided_dataclass():
    assert values.richer(Coin(5)) == Coin(6)


def test_provided_named_tuple():
    assert values.swap(Pair(1, 2)).left == 2


def test_provided_enum():
    assert values.other(Light.RED) is Light.GREEN


def test_provided_object_changes_in_place():
    jar = Jar(Coin(5), Coin(10))
    values.pay(jar, 10)
    assert jar.total() == 5


def test_own_dataclass_changes_in_place():
    person = Person(30)
    assert values.age_up(person) is person
    assert person.age == 31


def test_builtin_exception():
    with pytest.raises(ArithmeticError):
        values.divide(1, 0)


def test_exception_message():
    with pytest.raises(ValueError, match="-1 is negative"):
        values.check_age(-1)


def test_exception_arguments():
    with pytest.raises(KeyError) as caught:
        values.look_up({}, (1, 2))
    assert caught.value.args == ((1, 2),)


def test_provided_exception():
    with pytest.raises(JarError, match="^3 cents short$") as caught:
        values.pay(Jar(), 3)
    assert caught.value.missing == 3


def test_endless_generator():
    assert list(itertools.islice(values.naturals(), 3)) == [0, 1, 2]


def test_iterator_runs_out():
    assert list(values.countdown(2)) == [2, 1]


def test_returned_function():
    assert values.adder(2)(3) == 5


def test_submitted_function_as_an_argument():
    assert values.apply(values.is_even, 4) is True


def test_library_inside_the_submission():
    assert values.mean([1, 2, 6]) == 3


def test_package():
    assert area(3) == shapes.square.area(3) == 9


class OldStyle(unittest.TestCase):
    def setUp(self):
        self.base = 3

    def test_assertion(self):
        self.assertEqual(power(self.base), 9)

    def test_subtests(self):
        for base, expected in ((self.base, 9), (1, 1)):
            with self.subTest(base=base):
                self.assertEqual(power(base), expected)

    def test_raises(self):
        self.assertRaises(ZeroDivisionError, values.divide, 1, 0)
