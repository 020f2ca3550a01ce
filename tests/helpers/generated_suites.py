"""Seeded generators of small suites, and of solutions that go wrong in the ways that a replay could miss."""

GIVEN = """
TABLE = {"bonus": 1}
calls = 0
def count():
    global calls
    calls += 1
"""
# Each function's body in the reference, and then others: some right, some wrong, some only different.
BODIES = {
    "total(items)": [
        "return sum(items)",
        "items.sort(); return sum(items)",
        "print(items); return sum(items)",
        "return float(sum(items))",
        "return sum(items[:2])",
        "MEMORY.append(0); return sum(items) + (len(MEMORY) == 3)",
        "given.count(); return sum(items)",
        "return sum(items) + items.pop() * 0",
    ],
    "grow(items)": [
        "items.append(len(items))",
        "items += [len(items)]",
        "items = [*items, len(items)]",
        "items.insert(0, len(items))",
        "MEMORY.append(items); MEMORY[0].append(len(items))",
    ],
    "label(number)": [
        "print('label', number); return f'#{number}'",
        "return f'#{number}'",
        "print('label', number); return f'#{number % 2}'",
        "print('label', number); return f'#{number}' if number != 2 else 1 // 0",
    ],
    "bonus(number)": [
        "given.count(); return number + given.TABLE['bonus']",
        "given.count(); given.count(); return number + given.TABLE['bonus']",
        "given.count(); return number + 1",
        "given.count(); given.TABLE['bonus'] += 1; return number + given.TABLE['bonus'] - 1",
    ],
}
HELPERS = """
import functools, work
SEEN = set()
@functools.cache
def first_total(): return work.total([3, 1, 2])
def is_new(label):
    known = label in SEEN
    SEEN.add(label)
    return not known
"""
SCOPES = ("function", "class", "module", "package", "session")
FIXTURES = """
import pytest, work
@pytest.fixture(scope={!r})
def shared(): return [2, 1]
@pytest.fixture(scope={!r})
def grown():
    items = [5]
    work.grow(items)
    yield items
    assert work.total([1]) == 1
@pytest.fixture(scope={!r})
def taken(): return set()
"""
# The fixtures and the body of each kind of test. Every number is different, and so is every label.
CHECKS = [
    ("", "assert work.total([{n}, 1, 2]) == {n} + 3"),
    ("", "items = [{n}, 0]; work.total(items); assert items == [{n}, 0]"),
    ("", "items = [{n}]; work.grow(items); assert items == [{n}, 1]"),
    ("", "assert helpers.first_total() == 6"),
    ("", "assert helpers.is_new(work.label({n}))"),
    ("", "assert type(work.total([{n}])) is int; assert work.total([]) == 0"),
    ("", "before = given.calls; work.bonus({n}); work.total([1]); assert given.calls == before + 1"),
    ("", "assert work.bonus({n}) == {n} + 1"),
    ("monkeypatch", "monkeypatch.setitem(given.TABLE, 'bonus', 7); assert work.bonus({n}) == {n} + 7"),
    ("shared", "work.grow(shared); assert shared[-1] == len(shared) - 1"),
    ("shared", "assert work.total(shared) == sum(shared) and shared[0] == 2"),
    ("grown", "assert grown == [5, 1]"),
    ("taken", "label = work.label({n}); assert label not in taken; taken.add(label)"),
    ("capsys", "work.label({n}); work.total([1]); assert capsys.readouterr().out == 'label {n}\\n'"),
]


def make_suite(chance):
    files = {
        "public_tests/helpers.py": HELPERS,
        "public_tests/conftest.py": FIXTURES.format(*chance.choices(SCOPES, k=3)),
    }
    numbers = iter(range(1, 100))
    for name in "ab":
        lines = ["import given, helpers, work"]
        for group in range(2):
            lines.append(f"class TestGroup{group}:")
            for fixtures, body in chance.choices(CHECKS, k=chance.randint(1, 3)):
                number = next(numbers)
                lines.append(f"    def test_{number}(self, {fixtures}): {body.format(n=number)}")
        files[f"public_tests/test_{name}.py"] = "\n".join(lines) + "\n"
    return files


def make_solution(chance=None):
    """Without `chance`, the reference. With it, up to two functions are written in another way."""
    changed = chance.sample(list(BODIES), chance.choice([0, 1, 1, 2])) if chance else []
    lines = ["import given", "MEMORY = []"]
    for head, bodies in BODIES.items():
        lines.append(f"def {head}: {chance.choice(bodies[1:]) if head in changed else bodies[0]}")
    return "\n".join(lines) + "\n"
