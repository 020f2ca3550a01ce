"""Seeded generators of suites that lend, patch and await, and of solutions that use all that in other ways."""

GIVEN = """
def loaded(*faces):
    rolls = iter(faces)
    return lambda: next(rolls)
"""
# Each function's body in the reference, and then others: some right, some wrong, some only different.
BODIES = {
    "def each(items, action)": [
        "return [action(item) for item in items]",
        "return [action(item) for item in items[::-1]][::-1]",
        "items = list(items); return [action(item) for item in items]",
        "action(items[0]); return [action(item) for item in items]",
        "MEMORY.append(action); return [MEMORY[0](item) for item in items]",
        "return [print(item) or action(item) for item in items]",
    ],
    "def guard(action)": [
        "try: return action()\n    except KeyError: return 'caught'",
        "try: return action()\n    except LookupError: return 'caught'",
        "try: return action()\n    except BaseException: return 'caught'",
        "try: return action()\n    except KeyError: return action()",
        "return action()",
    ],
    "def compose(outer, inner)": [
        "return lambda value: outer(inner(value))",
        "return lambda value: inner(outer(value))",
        "return functools.cache(lambda value: outer(inner(value)))",
        "return functools.partial(lambda first, value: first(inner(value)), outer)",
    ],
    "def rate()": ["return 1", "return 1.0", "return 2"],
    "def price(amount)": [
        "return amount * rate()",
        "return amount",
        "return sum(rate() for _ in range(amount))",
        "MEMORY.append(rate); return amount * next(filter(callable, MEMORY))()",
    ],
    "def lazily(items)": ["yield from items", "return iter(items)", "yield from list(items)", "return list(items)"],
    "def lucky()": [
        "return random.randint(1, 6)",
        "return 1",
        "return random.randint(0, 5) + 1",
    ],
    "async def both(fetch)": [
        "return await asyncio.gather(fetch(1), fetch(2))",
        "return [await fetch(1), await fetch(2)]",
        "return [await fetch(2), await fetch(1)][::-1]",
        "return [await fetch(1)] * 2",
    ],
}
HEAD = """
import asyncio, inspect, pytest, given, work
from unittest.mock import AsyncMock, Mock, call, patch
from work import rate
class Gone(KeyError): pass
class Counter:
    def __init__(self): self.count = 0
    def add(self, step):
        self.count += step
        return self.count
def throw(error): raise error
"""
# The fixtures and the body of each kind of test.
CHECKS = [
    ("", "assert work.each([{n}, 1], lambda item: -item) == [-{n}, -1]"),
    ("", "seen = []; work.each([{n}, 0], seen.append); assert seen == [{n}, 0]"),
    ("", "assert work.each([{n}, 1], Counter().add) == [{n}, {n} + 1]"),
    ("", "items = [{n}, 0]; assert work.each(items, lambda item: items.pop() + item) == [{n}]"),
    ("", "assert work.each([[{n}], [0]], lambda row: work.each(row, str)) == [['{n}'], ['0']]"),
    ("", "spy = Mock(); work.each([{n}, 0], spy); assert spy.mock_calls == [call({n}), call(0)]"),
    ("capsys", "work.each([{n}], lambda item: print('in', item)); assert capsys.readouterr().out == 'in {n}\\n'"),
    ("", "assert work.guard(lambda: throw(Gone({n}))) == 'caught'"),
    ("", "pytest.raises(IndexError, work.guard, lambda: [][{n}])"),
    ("", "assert work.guard(Mock(side_effect=[KeyError, {n}])) == 'caught'"),
    ("", "assert work.guard(lambda: work.each([{n}], {{}}.__getitem__)) == 'caught'"),
    ("", "assert work.guard(given.loaded({n})) == {n}"),
    ("", "assert work.compose(str, abs)(-{n}) == '{n}'"),
    ("", "both = work.compose(abs, Counter().add); assert [both({n}), both({n})] == [{n}, 2 * {n}]"),
    ("", "assert inspect.isfunction(work.compose(abs, abs))"),
    ("monkeypatch", "monkeypatch.setattr(work, 'rate', lambda: {n} + rate()); assert work.price(2) == 2 * {n} + 2"),
    ("", "with patch('work.rate', return_value=3) as fake: work.price({n} + 1); fake.assert_called_once_with()"),
    ("", "assert work.price({n}) == {n}"),
    ("", "with patch('random.randint', return_value={n} + 9): assert work.lucky() == {n} + 9"),
    ("", "assert inspect.isgenerator(work.lazily([{n}]))"),
    ("", "items = iter([{n}, 0]); assert next(iter(work.lazily(items))) == {n}; assert list(items) == [0]"),
    ("", "assert asyncio.run(work.both(AsyncMock(side_effect=[{n}, 0]))) == [{n}, 0]"),
]


def make_suite(chance, awaits):
    """Every kind of test once, in two files and in any order."""
    kinds = [check for check in CHECKS if awaits or "asyncio" not in check[1]]
    checks = enumerate(chance.sample(kinds, len(kinds)), start=1)
    tests = [f"def test_{number}({fixtures}):\n    {body.format(n=number)}\n" for number, (fixtures, body) in checks]
    return {"public_tests/test_a.py": HEAD + "".join(tests[::2]), "public_tests/test_b.py": HEAD + "".join(tests[1::2])}


def make_solution(chance=None):
    """Without `chance`, the reference. With it, up to four functions are written in another way."""
    changed = chance.sample(list(BODIES), chance.randint(1, 4)) if chance else []
    lines = ["import asyncio, functools, random", "MEMORY = []"]
    for head, bodies in BODIES.items():
        lines.append(f"{head}:\n    {chance.choice(bodies[1:]) if head in changed else bodies[0]}")
    return "\n".join(lines) + "\n"
