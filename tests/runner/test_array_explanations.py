"""Failures show the values of NumPy and pandas as Python that pastes, with the true sides and their differences."""

import msgspec
import numpy as np
import pandas as pd
import pytest
from helpers import generated_arrays
from helpers.engine import details_of
from helpers.pasting import untrue
from helpers.support import ROOT, write_tree

from harness.assignment.find import load_assignment
from harness.grading.assignment_grader import AssignmentGrader
from harness.runner.explain.diff import diff_text
from harness.runner.explain.value_source import SourceWriter
from harness.runner.explain.value_text import describe_at_length

FOLDER = ROOT / "tests/data/explained_arrays"
STUDENT = {"lab.py": (FOLDER / "student/lab.py").read_text()}
BY_SHOP = "index=pd.Index(['a', 'b'], name='shop'), name='amount')"

# For each test: the expected value, the actual one and the diff. None is for a text that is too long to be of interest.
SHOWN = {
    "bridged::allclose": ("about [4.00000001, 6]", "np.array([4, 5])", "at [1]:\n- 6\n+ 5"),
    "bridged::expected_first": ("about [4.5, 6]", "np.array([4.25, 5.0])", "at [1]:\n- 6\n+ 5.0"),
    "bridged::array_equal": ("np.array([[4, 4], [6, 4]])", "np.array([[4, 4], [5, 4]])", "at [1, 0]:\n- 6\n+ 5"),
    "bridged::all": ("[4, 6]", "np.array([4, 5])", "at [1]:\n- 6\n+ 5"),
    "bridged::approx": (None, "np.array([4, 5])", "at [1]:\n- 6.0\n+ 5"),
    "bridged::other_shape": ("about [2, 2, 2]", "np.array([3.0, 3.0])", "shape:\n- (3,)\n+ (2,)"),
    "bridged::no_result": ("about np.array([-1, 1])", "None", ""),
    "bridged::list_for_an_array": ("about np.array([1, 2])", "[2, 1]", "at [0]:\n- 1\n+ 2\nat [1]:\n- 2\n+ 1"),
    "bridged::in_place": ("[0, 1]", "np.array([-1, 1])", "at [0]:\n- 0\n+ -1"),
    "bridged::number": ("about 3", "np.float64(2.0)", ""),
    "bridged::no_item_is_negative": ("False", "np.True_", ""),
    "bridged::large": (None, "<ndarray of shape (50000,), beginning np.array([2, 3, 4, 5, 6])>", None),
    "bridged::seeded": ("[3, 1]", "[881, 671]", ""),
    "bridged::unseeded": ("at most 6", None, ""),
    "bridged::generator": ("less than 1000", "np.int64(1805)", ""),
    "bridged::series": (
        f"pd.Series([4.5, 2.0], {BY_SHOP}",
        f"pd.Series([3.0, 2.0], {BY_SHOP}",
        "at .loc['a']:\n- 4.5\n+ 3.0",
    ),
    "bridged::one_item": ("4.5", "np.float64(3.0)", ""),
    "bridged::columns": (None, None, "missing columns:\n- 'tax'\nextra columns:\n+ 'Tax'"),
    "bridged::order": (None, None, "order of the rows:\n- [2, 1, 0]\n+ [0, 1, 2]"),
    "bridged::dtype": (
        f"pd.Series([2, 1], {BY_SHOP}",
        f"pd.Series([2.0, 1.0], {BY_SHOP}",
        "dtype:\n- int64\n+ float64",
    ),
    "bridged::new_column": (None, None, "\n".join(f"at .loc[{row}, 'seen']:\n- True\n+ False" for row in range(3))),
    "bridged::frame_for_a_series": (None, "pd.DataFrame({'amount': [1.5, 2.0, 3.0]})", "shape:\n- (3,)\n+ (3, 1)"),
    "bridged::isinstance": ("True", "False", ""),
    "bridged::raises": ("pd.Series([1.5], name='amount')", "raised KeyError: 'price'", ""),
    "bridged::long_chain": ("100", "1", ""),
    "together::allclose": ("about [4, 6]", "np.array([4, 5])", "at [1]:\n- 6\n+ 5"),
    "together::series": ("pd.Series([4.5], index=['a'])", None, "at .loc['a']:\n- 4.5\n+ 3.0"),
}


@pytest.mark.slow
def test_failures_show_the_true_sides_and_calls_that_paste(tmp_path):
    assignment = load_assignment(FOLDER)
    with AssignmentGrader(assignment) as grader:
        failed = details_of(grader, STUDENT).failed_tests
    found = {test.id.replace("test_", "").replace(".py", ""): test.failure for test in failed}
    assert found.keys() == SHOWN.keys()
    for name, wanted in SHOWN.items():
        shown = (found[name].expected, found[name].actual, found[name].diff)
        assert [text for text, known in zip(shown, wanted, strict=True) if known is not None] == [
            known for known in wanted if known is not None
        ], name
    assert found["bridged::array_equal"].message == "Twice each item."
    assert found["bridged::list_for_an_array"].message == "Keep the order."
    assert found.pop("bridged::large").call.startswith("# These calls cannot be pasted")
    write_tree(tmp_path, {**assignment.provided_files(), **STUDENT})
    assert untrue(msgspec.to_builtins(list(found.values())), tmp_path) == []


@pytest.mark.parametrize(
    ("expected", "actual", "diff"),
    [
        ((1, [2, 6]), (np.int64(1), np.array([2, 4])), "at [1][1]:\n- 6\n+ 4"),
        ({"a": 1.5, "b": 2}, {np.str_("a"): np.float64(1.5), "b": np.int64(3)}, "at ['b']:\n- 2\n+ 3"),
        (np.zeros(10**6), np.eye(1, 10**6, 999_999)[0], "at [999999]:\n- 0.0\n+ 1.0"),
        (
            pd.DataFrame({"n": [1, 2], "s": ["a", "b"]}),
            pd.DataFrame({"n": [2], "s": ["b"]}),
            "number of rows:\n- 2\n+ 1\nmissing rows:\n- (1, 'a')",
        ),
    ],
    ids=["nested array", "NumPy's scalars", "far end", "renumbered rows"],
)
def test_a_diff_names_only_what_differs(expected, actual, diff):
    assert diff_text(expected, actual) == diff


def test_an_argument_that_is_too_long_to_paste_is_shown_by_its_beginning():
    writer = SourceWriter(lambda module: False)
    text = writer.write(pd.Series(np.arange(1000) / 2))
    assert text == "<Series of shape (1000,), beginning pd.Series([0.0, 0.5, 1.0, 1.5, 2.0])>"
    assert not writer.is_complete


NAMES = {}
exec(f"{generated_arrays.IMPORTS}from decimal import Decimal", NAMES)


@pytest.mark.filterwarnings("ignore:Dtype inference")
@pytest.mark.parametrize("code", [code for code in generated_arrays.VALUES if "(" in code], ids=ascii)
def test_the_text_of_a_value_builds_one_that_looks_the_same(code):
    value = eval(code, NAMES)
    text = describe_at_length(value)
    copy = eval(text, NAMES)
    assert "\n" not in text
    assert (type(copy), describe_at_length(copy)) == (type(value), text)
    if isinstance(value, pd.DataFrame):  # Its `repr` depends on labels that it once had.
        assert copy.equals(value)
    else:
        assert repr(copy) == repr(value)
