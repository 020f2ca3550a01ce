"""Seeded generators of suites that use NumPy, pandas, plots and long chains, and of right and wrong solutions."""

IMPORTS = "import datetime, decimal\nimport numpy as np\nimport pandas as pd\n"

# Each has three items.
NUMPY_COLUMNS = [
    *(f"np.array([3, 0, 2], {dtype!r})" for dtype in ("?", "i1", "u2", ">i4", "i8", "u8", "f2", "f4", "g", "c16")),
    "np.array([1.5, np.nan, -np.inf])",
    "np.array(['b', '', 'é☃'])",
    "np.array([b'b', b'', b'\\xff'])",
    "np.array(['b', '', 'a'], np.dtypes.StringDType())",
    "np.array([2**70, (1, 'a'), decimal.Decimal('0.10')], object)",
    "np.array(['\\ud800', None, np.nan], object)",
    "np.array(['2024-02-29', 'NaT', '1969-12-31'], 'M8[D]')",
    "np.array([90, 'NaT', -1], 'm8[s]')",
    "np.array([(1, 'a', [1, 2]), (2, 'b', [3, 4]), (0, None, [5, 6])], [('n', 'i4'), ('o', 'O'), ('p', 'f8', 2)])",
]
NUMPY_SHAPES = [
    "{}",
    "{}[:0]",
    "{}[:1].reshape(())",
    "{}[::-2]",
    "np.stack([{0}, {0}[::-1]]).T",
    "np.tile({}, (2, 2, 1)).transpose(1, 2, 0)",
    "np.broadcast_to({}, (2, 3))",
    "{}[0]",
    "{}.dtype",
]
PANDAS_COLUMNS = [
    "[3, 0, 2]",
    "[1.5, np.nan, -1.0]",
    "[True, False, True]",
    "['b', None, 'a']",
    "pd.Index(['b', np.nan, 'a'], dtype=object)",
    "pd.Index([datetime.datetime(2024, 1, 1), datetime.datetime(2023, 1, 1), None], dtype=object)",
    "[datetime.date(2024, 1, 2), 'a', (1, 2)]",
    *(f"pd.array([1, None, 0], {dtype!r})" for dtype in ("Int64", "UInt8", "Float32", "boolean", "string")),
    "pd.Categorical(['b', None, 'a'], ['c', 'b', 'a'], ordered=True)",
    "pd.cut([1, 5, 9], [0, 4, 8])",
    "pd.qcut([1.0, 5.5, 9.0], 2)",
    "pd.interval_range(pd.Timestamp('2024-01-01', tz='UTC'), periods=3, closed='left')",
    "pd.to_datetime(['2024-02-29 01:02:03.000000004', None, '1969-12-31 00:00:00.0'])",
    "pd.date_range('2024-10-27', periods=3, freq='h', tz='UTC').tz_convert('Europe/Paris')",
    "pd.date_range('2024-01-01 00:00+05:30', periods=3, freq='2W-MON')",
    "pd.date_range('2024-01-31', periods=3, freq=pd.DateOffset(months=1), unit='s')",
    "pd.timedelta_range('1 day', periods=3, freq='90min')",
    "pd.period_range('2024-01', periods=3, freq='M')",
    "pd.PeriodIndex(['2024Q1', None, '2023Q4'], freq='Q')",
    "pd.RangeIndex(9, 0, -3)",
]
PANDAS_SHAPES = [
    "pd.Series({}, name=('a', 1))",
    "pd.Series({})[:0]",
    "pd.Series([1, 2, 3], pd.Index({}, name='key', tupleize_cols=False))",
    "pd.Index({}, tupleize_cols=False)",
    "pd.Series({}).array",
    "pd.Series({}).dtype",
    "pd.Series({}).iloc[0]",
    "pd.Series({}).iloc[1]",
    "pd.DataFrame({{'a': {}, 'b': 1.5}}).set_axis(['x', 'x'], axis=1).set_axis([7, 7, 8])",
    "pd.DataFrame({{'a': {}, 'b': [1, 1, 2], 'c': 0}}).set_index(['b', 'a'])[1:]",
    "pd.DataFrame({{'a': {}, 'b': [1, 1, 2], 'c': 0}}).set_index(['b', 'a']).T",
]
OTHER_VALUES = [
    "pd.DataFrame()",
    "pd.DataFrame(index=['a', 'b'])",
    "pd.DataFrame(columns=['a', 'b'])",
    "pd.DataFrame({'a': [[1], {'b': 2}]})",
    "pd.Series(pd.arrays.SparseArray([0, 1, 0]))",
    "pd.CategoricalDtype()",
    "pd.offsets.MonthEnd(2)",
    "np.ma.masked_less([1, 5], 2)",
    "np.rec.fromarrays([[1], [2.5]], names='a,b')",
    "np.float64",
    "pd.DataFrame",
]
VALUES = [
    *(shape.format(column) for column in NUMPY_COLUMNS for shape in NUMPY_SHAPES),
    *(shape.format(column) for column in PANDAS_COLUMNS for shape in PANDAS_SHAPES),
    *OTHER_VALUES,
]

# `facts` is all that a test could find out about a value.
FACTS = """
def facts(value):
    found = [type(value).__name__]
    if isinstance(value, pd.DataFrame):
        return [*found, facts(value.index), facts(value.columns), [facts(column) for _, column in value.items()]]
    if isinstance(value, pd.MultiIndex):
        return [*found, list(value.names), [*map(facts, value.levels)], [codes.tolist() for codes in value.codes]]
    if isinstance(value, pd.Series):
        found += [facts(value.index), value.attrs]
    if isinstance(value, (pd.Series, pd.Index)):
        found += [repr(value.name), repr(getattr(value, "freq", None))]
    if isinstance(value, (pd.Series, pd.Index, pd.api.extensions.ExtensionArray)):
        return [*found, repr(value.dtype), [repr(item) for item in value]]
    if isinstance(value, np.ndarray):
        return [*found, repr(value.dtype), value.shape, value.flags.writeable, repr(value.tolist())]
    return [*found, repr(value), getattr(value, "unit", None) if isinstance(value, pd.Timestamp) else None]
"""
GIVEN = f"""{IMPORTS}{FACTS}
PRICES = pd.DataFrame({{"price": [2.0, 4.0]}})
class Node:
    def __init__(self, value, next=None):
        self.value, self.next, self.back, self.others = value, next, None, []
def chain(length, doubly=False):
    head = None
    for value in reversed(range(length)):
        head = Node(value, head)
        if doubly and head.next:
            head.next.back = head
    return head
def values(head):
    found = []
    while head:
        found.append(head.value)
        head = head.next
    return found
"""
# Each function's body in the reference, and then others: some right, some wrong, some only different.
BODIES = {
    "describe(value)": ["return given.facts(value)", "return given.facts(copy.deepcopy(value))"],
    "make(code)": ["return eval(code)", "return copy.deepcopy(eval(code))"],
    "same(value)": ["return value", "return copy.copy(value)"],
    "zero(a)": ["a[...] = 0", "a *= 0", "a = a * 0", "a.flat[0] = 0"],
    "evens(a)": ["return a[::2].copy()", "return a[::2]", "return a[list(range(0, len(a), 2))]", "return a[1::2] - 1"],
    "flat(a)": ["return a.reshape(-1)", "return a.flatten()", "return a.T.reshape(-1)"],
    "shift(a, b)": ["b += 1; return a.sum()", "total = a.sum(); b += 1; return total"],
    "keep(a)": ["MEMORY[:] = [a[1:]]", "MEMORY[:] = [a[1:].copy()]"],
    "bump()": ["MEMORY[0] += 1", "MEMORY[0] = MEMORY[0] + 1"],
    "row(number)": ["return GRID[number].copy()", "return GRID[number]", "return GRID[number] + 0"],
    "mean(a)": ["return a.mean() if len(a) else np.nan", "return float(a.mean()) if len(a) else float('nan')"],
    "invert(a)": ["return np.linalg.inv(a)", "return np.linalg.pinv(a)", "raise ValueError('Singular matrix')"],
    "roll(count)": [
        "return np.random.randint(1, 7, count)",
        "return np.random.randint(1, 7, count + 1)[:count]",
        "return np.random.default_rng().integers(1, 7, count)",
    ],
    "draw(rng)": [
        "return rng.normal(size=3)",
        "return rng.normal(size=4)[:3]",
        "return copy.deepcopy(rng).normal(size=3)",
    ],
    "clean(f)": [
        "f.dropna(inplace=True); f['double'] = f['n'] * 2",
        "f = f.dropna().copy(); f['double'] = f['n'] * 2",
        "f.dropna(inplace=True); f.insert(0, 'double', f['n'] * 2)",
        "f.dropna(inplace=True); f['double'] = f['n'] * 2; f.index.name = 'row'",
    ],
    "ranked(s)": ["return s.sort_values()", "s.sort_values(inplace=True); return s", "return s.sort_index()"],
    "join(a, b)": ["return a.merge(b, on='n', validate='1:1')", "return a.merge(b, on='n')"],
    "cost()": ["return given.PRICES['price'].sum()", "given.PRICES['seen'] = 1; return given.PRICES['price'].sum()"],
    "grouped(f)": ["return f.groupby('shop')", "return f.groupby('n')", "return f.groupby('shop', sort=False)"],
    "plot(s)": [
        "return s.plot.bar(title='Sales', ax=plt.subplots()[1])",
        "return s.plot.barh(title='Sales', ax=plt.subplots()[1])",
        "return s.plot.bar(title='Sales', ax=plt.subplots()[1]).figure",
        "ax = plt.subplots()[1]; ax.bar(s.index, s); ax.set_title('Sales'); return ax",
    ],
    "sketch(s, ax=None)": ["s.plot(ax=ax)", "s.plot(ax=plt.subplots()[1])", "(ax or plt).plot(s); plt.show()"],
    "reverse(node)": [
        "last = None\n    while node: node.next, node.back, last, node = last, node.next, node, node.next\n"
        "    return last",
        "last = None\n    while node: node.next, last, node = last, node, node.next\n    return last",
        "last = None\n    for value in given.values(node): last = given.Node(value, last)\n    return last",
    ],
    "vine(size)": [
        "top = None\n    for n in range(size): old, top = top, given.Node(n); top.others = [{old: n}]\n    return top",
        "top = None\n    for n in range(size): old, top = top, given.Node(n); top.others = [{old: 0}]\n    return top",
    ],
}
HEAD = f"""{IMPORTS}
import matplotlib.pyplot as plt
import matplotlib.axes, pytest, given, work
from given import facts
def sales(): return pd.DataFrame({{"shop": ["b", "a", "b"], "n": [1.0, np.nan, 3.0]}})
def matrix(): return np.arange(12).reshape(3, 4).copy()
"""
VALUE_CHECKS = [
    "assert work.describe({0}) == facts({0})",
    "assert facts(work.make({0!r})) == facts({0})",
]
CHECKS = [
    "for value in (matrix(), matrix()[1], sales(), sales().n, sales().index): assert work.same(value) is value",
    "a = matrix(); work.zero(a); assert not a.any()",
    "a = matrix(); work.zero(a[:, 1::2]); assert a.sum() == 30",
    "a = matrix(); work.zero(a.T[::-1][0]); assert a[:, 3].tolist() == [0, 0, 0] and a[0, 1] == 1",
    "a = np.arange(6); assert work.evens(a).tolist() == [0, 2, 4]",
    "a = np.arange(6); work.evens(a)[0] = 9; assert a[0] == 0",
    "a = matrix(); assert not np.shares_memory(work.evens(a[:, 1]), a)",
    "a = np.array(['a', None, 2]); work.evens(a)[1] = 9; assert a[2] == 2",
    "a = matrix(); assert work.flat(a).base is a",
    "a = np.asfortranarray(matrix()); assert not np.shares_memory(work.flat(a), a)",
    "a = matrix(); assert work.shift(a, a[1]) == 70 and a.sum() == 70",
    "a = matrix(); work.keep(a[2]); work.bump(); work.bump(); assert a[2].tolist() == [8, 11, 12, 13]",
    "work.row(1)[0] += 1; assert work.row(1)[0] == 0",
    "assert type(work.mean(np.ones(2, 'f4'))) is np.float32",
    "assert work.mean([]) is np.nan",
    "with pytest.raises(np.linalg.LinAlgError, match='Singular'): work.invert(np.zeros((2, 2)))",
    "np.random.seed(3); first = work.roll(9); np.random.seed(3); assert (first == np.random.randint(1, 7, 9)).all()",
    "np.random.seed(3); work.roll(9); after = np.random.rand(); np.random.seed(3); np.random.randint(1, 7, 9); "
    "assert after == np.random.rand()",
    *(
        f"one, other = {generator}, {generator}; assert (work.draw(one) == other.normal(size=3)).all(); "
        "assert one.normal() == other.normal()"
        for generator in ("np.random.default_rng(5)", "np.random.RandomState(5)")
    ),
    "f = sales(); work.clean(f); assert list(f) == ['shop', 'n', 'double'] and f.double.tolist() == [2, 6]",
    "f = sales(); work.clean(f); assert f.index.name is None and f.index.tolist() == [0, 2]",
    "s = pd.Series([2, 1], name='n'); work.ranked(s); pd.testing.assert_series_equal(s, pd.Series([2, 1], name='n'))",
    "assert work.ranked(pd.Series([2, 1])).equals(pd.Series([1, 2], [1, 0]))",
    "with pytest.raises(pd.errors.MergeError): work.join(pd.concat([sales(), sales()]), sales())",
    "assert work.cost() == 6 and list(given.PRICES) == ['price']",
    "groups = work.grouped(sales()); assert groups['n'].sum().to_dict() == {'a': 0, 'b': 4} and len(groups) == 2",
    "assert [name for name, _ in work.grouped(sales())] == ['a', 'b']",
    "assert isinstance(work.grouped(sales()), pd.api.typing.DataFrameGroupBy)",
    "ax = work.plot(pd.Series([4, 2], ['a', 'b'])); assert isinstance(ax, matplotlib.axes.Axes); "
    "assert [bar.get_height() for bar in ax.patches] == [4, 2] and ax.get_title() == 'Sales'",
    "ax = work.plot(pd.Series([4, 2], ['a', 'b'])); assert ax.figure.axes[0] is ax; "
    "assert [label.get_text() for label in ax.get_xticklabels()] == ['a', 'b'] == list('ab'[:len(ax.containers[0])])",
    "plt.close('all'); work.sketch(sales().n); work.sketch(sales().n); assert len(plt.gca().lines) == 2",
    "work.sketch(sales().n); plt.clf(); work.sketch(pd.Series([5])); assert len(plt.gcf().axes[0].lines) == 1",
    "plt.close('all'); figure, axes = plt.subplots(1, 2); work.sketch(sales().n, axes[1]); assert axes[1].has_data(); "
    "plt.close(figure); assert plt.get_fignums() == []",
    "head = given.chain(400); last = work.reverse(head); assert given.values(last) == list(range(400))[::-1]; "
    "assert head.next is None",
    "head = given.chain(400, doubly=True); second = head.next; work.reverse(head); assert head.back is second",
    "node = work.vine(400)\n    while node: ((below, number),) = node.others[0].items(); assert number == node.value; "
    "node = below",
]


def make_suite(chance, value_count):
    """Every check, in a random order, among checks of this many of the values."""
    bodies = [chance.choice(VALUE_CHECKS).format(value) for value in chance.sample(VALUES, value_count)] + CHECKS
    chance.shuffle(bodies)
    tests = "".join(f"def test_{number}():\n    {body}\n" for number, body in enumerate(bodies))
    return {"public_tests/test_values.py": HEAD + tests}


def make_solution(choose):
    """`choose` is given each function's bodies, the reference's first."""
    lines = [IMPORTS, "import copy, given", "import matplotlib.pyplot as plt", "MEMORY = []", "GRID = np.zeros((2, 2))"]
    lines += [f"def {head}:\n    {choose(bodies)}" for head, bodies in BODIES.items()]
    return "\n".join(lines) + "\n"
