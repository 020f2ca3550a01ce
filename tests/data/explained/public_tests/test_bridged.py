import io
import random
import runpy
import subprocess
import sys
import unittest

import given
import pytest
import work
from given import Coin, Link, Pile
from work import Bag, Point, double, shout


def check(wanted, got):
    assert wanted == got


def contents(bag):
    return [bag.at(position) for position in range(bag.size())]


def test_plain():
    assert double(5) == 10


def test_expected_first():
    wanted = 10
    assert wanted == double(5)


def test_earlier_result():
    first = double(5)
    second = work.double(5 + 0 * first) * 0 + double(2)
    assert first == 10 and second == 4


def test_same_small_result():
    first = work.length(Link("a"))
    second = work.length(Link("b", Link("c")))
    assert first == 1
    assert second == 2


def test_derived():
    lengths = [len(word) for word in shout(["a", "bb", "ccc"])]
    assert lengths == [1, 2, 3]


def test_length():
    words = shout(["a", "b"])
    double(0)
    wanted = 2
    assert wanted == len(words)


def test_helper():
    check(3, len(shout(["a", "b", "c"])))


def test_type():
    assert work.pair(1, 2) == [1, 2]


def test_isinstance():
    assert isinstance(work.pair(1, 2), list)


def test_unpacked():
    first, second = work.pair(1, 2)
    assert second == 2 and first == 1


def test_cannot_go_on():
    assert len(work.nothing_found([2]) * [0]) == 1


def test_member():
    assert "A" in shout(["a", "b"])


def test_one_of():
    assert double(5) in (10, 11)


def test_range():
    assert 9 < double(5) < 11


def test_either():
    assert double(5) == 10 or double(6) == 12


def test_approx():
    assert work.root(9) == pytest.approx(3)


def test_no_return():
    assert work.find([4, 5], 4) == 0


def test_returns_none():
    assert work.nothing_found([2, 1]) == 2


def test_prints_instead():
    assert work.greeting("Ada") == "Hello, Ada"


def test_in_place():
    items = [3, 1, 2]
    work.tidy(items)
    assert items == [1, 2, 3]


def test_result_that_a_later_call_should_change():
    items = work.collect(3, [4])
    work.tidy(items)
    work.tidy(items)
    assert items == [3, 4]


def test_same_argument_twice():
    table = {}
    work.enter(table, "a")
    work.enter(table, "b")
    assert table == {"a": 0, "b": 1}


def test_chain():
    assert work.length(Link("a", Link("b", Link("c")))) == 3


def test_filled_object():
    pile = Pile()
    pile.push(7)
    assert work.height(pile) == 1


def test_own_repr():
    assert work.worth([Coin(5), Coin(10)]) == 15


def test_counter():
    given.looks = 0
    work.price("tea")
    assert given.looks <= 1


def test_patched_table(monkeypatch):
    monkeypatch.setitem(given.PRICES, "tea", 9)
    assert work.price("tea") == 9


def test_module_state():
    work.remember("Ada")
    assert work.remembered() == ["Ada"]


def test_first_use_of_a_default():
    assert work.collect(1) == [1]


def test_state_from_an_earlier_test():
    assert work.collect(2) == [2]


def test_generator():
    assert list(work.countdown(3)) == [3, 2, 1]


def test_generator_ends_early():
    numbers = work.countdown(2)
    assert next(numbers) == 2
    assert next(numbers) == 1


def test_output(capsys):
    work.table()
    assert capsys.readouterr().out == "".join(f"{n} times seven is {n * 7}\n" for n in range(1, 41))


def test_typed(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("3\n4\n"))
    work.add_typed()
    assert capsys.readouterr().out == "First: Second: 7\n"


def test_last_line_of_output(capsys):
    work.table()
    lines = capsys.readouterr().out.splitlines()
    assert lines[21] == "22 times seven is 154"


def test_chance():
    assert work.roll() <= 6


def test_seeded():
    random.seed(4)
    assert work.roll() <= 6


def test_not_raised():
    with pytest.raises(ValueError):
        work.root(-4)


def test_message_of_exception():
    with pytest.raises(ValueError) as caught:
        work.root(-9)
    assert str(caught.value) == "negative"


def test_raises():
    assert None is work.inverse(0)


def test_raises_before_a_message():
    result = work.inverse(0)
    message = f"It gave {result}."
    assert result is None, message


def test_raises_before_the_expected_value_is_known():
    for number in (1, 0):
        result = work.inverse(number)
        wanted = 1 if number else None
        assert result == wanted


def test_related_object():
    first = Bag()
    first.add(1)
    second = Bag(first)
    first.add(2)
    assert second.size() == 1


def test_call_that_did_nothing():
    bag = Bag()
    for item in range(10):
        bag.add(item)
        bag.at(0)
    bag.take()
    assert bag.size() == 9


def test_many_calls():
    bag = Bag()
    for item in range(200):
        bag.add(3 * item)
    assert bag.size() == 200


def test_list_of_results():
    bag = Bag()
    for item in range(23):
        bag.add(item)
    assert contents(bag) == list(range(23))


def test_objects():
    assert Point(5) == Point(2) + Point(3)


def test_object_in_a_result():
    assert Point(1).neighbours()[1].x == 2


def test_pairs_in_a_loop():
    for wanted, point in zip([0, 2], Point(1).neighbours(), strict=True):
        assert wanted == point.x


def test_file(tmp_path):
    (tmp_path / "a.txt").write_text("abc")
    assert work.size_of(tmp_path / "a.txt") == 3


def test_fail():
    result = double(3)
    double(2)
    if result != 6:
        pytest.fail("That is not twice as much")


def test_loop_around_a_long_one():
    assert work.spin(1) == 1


def test_endless_loop():
    assert work.digits(10) == 2


def test_script(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("5\n"))
    runpy.run_module("ask", run_name="__main__")
    assert capsys.readouterr().out == "n: 10\n"


def test_script_that_asks_for_ever(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("3\n"))
    runpy.run_module("ask", run_name="__main__")
    assert capsys.readouterr().out == "n: 6\n"


def test_program():
    done = subprocess.run([sys.executable, "ask.py"], input="5\n", capture_output=True, text=True)
    assert done.stdout == "n: 10\n"


def test_program_that_never_ends():
    done = subprocess.run([sys.executable, "ask.py"], input="3\n", capture_output=True, text=True, timeout=0.4)
    assert done.stdout == "n: 6\n"


class Unit(unittest.TestCase):
    def test_expected_first(self):
        self.assertEqual(10, double(5), "Five and five.")

    def test_objects(self):
        self.assertEqual(Point(2) + Point(3), Point(5))

    def test_in(self):
        self.assertIn("A", shout(["a", "b"]))

    def test_any_order(self):
        self.assertCountEqual(shout(["a", "b"]), ["B", "A"])

    def test_is_none(self):
        self.assertIsNotNone(work.find([4], 4))
