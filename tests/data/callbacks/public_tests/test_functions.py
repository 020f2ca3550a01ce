import functools
import inspect
import json
import math
import operator
import types

import higher
import pytest
from dice import loaded
from higher import apply, attempt, total, twice


class Boom(KeyError):
    pass


def explode():
    raise Boom("fuse")


def test_provided_closure():
    assert total(3, loaded(2, 5, 6)) == 13


def test_closure_comes_back():
    assert twice(lambda number: number + 3)(1) == 7


def test_keywords():
    assert apply(lambda a, *, b: a - b, 5, b=2) == 3


@pytest.mark.parametrize("function", [abs, math.fabs, operator.neg, functools.partial(pow, exp=2), {-1: 1}.get])
def test_library_functions(function):
    assert apply(function, -1) == 1


def test_unbound_method():
    assert apply(str.upper, "a") == "A"


def test_identity():
    assert higher.same(explode) is explode
    assert higher.same(len) is len


def test_own_exception_is_caught():
    assert attempt(explode, Boom) == "Boom: 'fuse'"


def test_own_exception_is_only_what_it_is():
    assert attempt(explode, LookupError) == "Boom: 'fuse'"
    with pytest.raises(KeyError):
        attempt(lambda: {}[1], Boom)


def test_library_exception_is_caught():
    assert attempt(lambda: json.loads("{"), json.JSONDecodeError).startswith("JSONDecodeError")


def test_students_exception_is_caught():
    def refuse():
        raise higher.Refused("no")

    assert attempt(refuse, higher.Refused) == "Refused: no"


def test_the_very_exception_comes_back():
    error = Boom([1])

    def throw():
        raise error

    with pytest.raises(Boom) as caught:
        higher.let_through(throw)
    assert caught.value is error


def test_student_code_raises_the_tests_class():
    with pytest.raises(Boom, match="no"):
        higher.complain(Boom)


def test_a_failed_check_passes_through_except_exception():
    assert total(0, explode) == 0
    with pytest.raises(pytest.fail.Exception, match="why"):
        attempt(lambda: pytest.fail("why"))


def test_deep_nesting():
    triangle = higher.memoize(lambda number: number and number + triangle(number - 1))
    assert triangle(300) == 45150


def test_endless_nesting():
    def again(number):
        return apply(again, number + 1)

    with pytest.raises(RecursionError):
        again(0)
    assert apply(abs, -1) == 1


def test_changes_in_place_go_both_ways():
    items = []
    seen = []

    def report(so_far):
        seen.append(len(items))
        so_far.append("x")

    assert higher.fill(items, report) == 6
    assert (items, seen) == ([0, "x", 1, "x", 2, "x"], [1, 3, 5])


def test_order_of_output(capsys):
    higher.announce(lambda: print("during"))
    assert capsys.readouterr().out == "before\nduring\nafter\n"


def test_threads():
    assert higher.in_threads(lambda number: number * 2, list(range(50))) == list(range(0, 100, 2))


def test_listeners():
    button = higher.Button()
    pressed = []
    button.add(pressed.append)
    button.press()
    button.remove(pressed.append)
    button.press()
    assert pressed == [button]


def test_a_bound_method_is_a_new_object_each_time():
    class Log:
        def write(self, line): ...

    log = Log()
    kept = log.write
    assert higher.compare(log.write, log.write) == (False, True, True, "(line)")
    assert higher.compare(kept, kept)[:2] == (True, True)
    assert higher.compare(kept, Log().write)[:2] == (False, False)
    assert higher.same(kept) is kept


def test_count_on_a_modules_function():
    higher.halve(2)
    higher.halve.calls = 0
    higher.halve(4)
    assert higher.halve.calls <= 1


def test_cache_of_a_modules_function():
    higher.cube.cache_clear()
    assert higher.cube(2) == higher.cube(2)
    assert higher.cube.cache_info().hits == 1


def test_decorator():
    @higher.counted
    def add(a, b):
        """Adds."""
        return a + b

    assert add(1, 2) == 3
    assert (add.calls, add.__name__, add.__doc__) == (1, "add", "Adds.")
    assert list(inspect.signature(add).parameters) == ["a", "b"]
    assert inspect.isfunction(add)


def test_decorated_method():
    class Dog:
        @higher.counted
        def bark(self):
            return self

    dog = Dog()
    assert dog.bark() is dog
    assert Dog.bark.calls == 1


def test_generator():
    numbers = higher.countdown(3)
    assert inspect.isgenerator(numbers)
    assert isinstance(numbers, types.GeneratorType)
    assert inspect.getgeneratorstate(numbers) == inspect.GEN_CREATED
    assert list(numbers) == [3, 2, 1]


def test_generator_function():
    assert inspect.isgeneratorfunction(higher.squares)
    assert not inspect.iscoroutinefunction(higher.squares)
    assert str(inspect.signature(higher.squares)) == "(count, start=1)"
