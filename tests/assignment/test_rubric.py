import re
from datetime import datetime, timezone
from fractions import Fraction

import pytest
from helpers.support import ROOT, harness, write_tree
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.assignment.find import describe_assignment, example_class, find_assignment, load_assignment
from harness.assignment.model import Limits, TokenRule, View
from harness.errors import InputError

RUBRIC = """\
format: 1
name: Shapes
files:
  provided: [unit.py, data]
  submitted: [area.py, shapes]
parts:
  public: {points: 20}
  style: {points: 5}
  student_tests: {points: 10}
"""
DEADLINE = "deadline:\n  due: 2027-03-01 23:59\n  timezone: America/New_York\n"
FILES = {
    "reference/unit.py": "",
    "reference/data/sizes.csv": "1,2\n",
    "reference/area.py": "class Area: ...\n",
    "reference/shapes/__init__.py": "",
    "reference/shapes/square.py": "",
    "reference/bugs.py": "",
    "reference/student_tests.py": "",
    "public_tests/test_area.py": "",
}


def load(folder, text):
    return load_assignment(write_tree(folder, {**FILES, "rubric.yaml": text})).rubric


def test_defaults(tmp_path):
    rubric = load(tmp_path, RUBRIC)
    assert rubric.points == {"public": 20, "style": 5, "student_tests": 10}
    assert rubric.student_tests.targets == ("area.py", "shapes/__init__.py", "shapes/square.py")
    assert (rubric.deadline, rubric.tokens, rubric.limits, rubric.handout) == (None, TokenRule(), Limits(), False)


@pytest.mark.parametrize(
    ("text", "points"), [("0.1", "1/10"), ("1/3", "1/3"), ("010", "10"), ("0", "0"), (".5", "1/2")]
)
def test_points_are_exact(tmp_path, text, points):
    assert load(tmp_path, RUBRIC.replace("20", text)).points["public"] == Fraction(points)


@pytest.mark.parametrize("name", ["no", "23:59", "101", "Größe"])
def test_a_name_is_taken_as_written(tmp_path, name):
    assert load(tmp_path, RUBRIC.replace("Shapes", name)).name == name


@pytest.mark.parametrize("due", ["2027-03-01 23:59", "2027-03-01 23:59:00", "2027-03-01T23:59", "'2027-3-1 23:59'"])
def test_a_deadline_is_in_its_zone(tmp_path, due):
    deadline = load(tmp_path, RUBRIC + DEADLINE.replace("2027-03-01 23:59", due)).deadline
    assert deadline.due == datetime(2027, 3, 2, 4, 59, tzinfo=timezone.utc)


@pytest.mark.parametrize(
    ("target", "files"),
    [("area.py", ["area.py"]), ("[./area.py, shapes/square.py]", ["area.py", "shapes/square.py"])]
    + [("shapes/", ["shapes/__init__.py", "shapes/square.py"])],
)
def test_target_is_a_file_a_list_or_a_package(tmp_path, target, files):
    rule = load(tmp_path, RUBRIC.replace("points: 10", f"points: 10, hints: release, target: {target}")).student_tests
    assert (list(rule.targets), rule.hints) == (files, View.RELEASE)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    assert load(tmp_path, RUBRIC.replace("\n", "\r\n").encode(encoding)) == load(tmp_path, RUBRIC)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("{points: 5}", "{pionts: 5}", 8, "unknown key 'pionts' under 'style'. Did you mean 'points'?"),
        ("{points: 5}", "{points:5}", 8, "Put a space after the colon"),
        ("{points: 5}", "{}", 8, "missing key 'points' under 'style'"),
        ("{points: 5}", "5", 8, "'style' must be a group of keys"),
        ("  style:", "  public:", 8, "repeated key 'public' under 'parts'. It is also on line 7"),
        ("  style:", "\tstyle:", 8, "a tab"),
        ("20", "-20", 7, "must not be negative"),
        *(("20", bad, 7, "must be a number") for bad in ("many", "yes", ".nan", ".inf", "1:30", "[2]", "'2'", "1/0")),
        ("format: 1", "format: 2\nshiny: 1", 1, "format 2 is newer"),
        ("format: 1", "", 1, "missing key 'format'"),
        ("area.py", "aera.py", 5, "'aera.py' is not in reference/. Did you mean 'area.py'?"),
        ("area.py", "Area.py", 5, "Did you mean 'area.py'?"),
        *(("unit.py", bad, 4, "leads outside") for bad in ("../rubric.yaml", "/etc/hosts", r"C:\a.py", r"..\a.py")),
        ("unit.py", ".", 4, "is all of reference/"),
        ("unit.py", "bugs.py", 4, "would give students the written bugs"),
        ("unit.py", "./student_tests.py", 4, "would give students the model tests"),
        ("unit.py", "shapes/square.py", 5, "'shapes' overlaps 'shapes/square.py'"),
        ("unit.py", "data", 4, "listed twice"),
        ("[area.py, shapes]", "area.py", 5, "must be a list"),
        ("[area.py, shapes]", "[]", 3, "'submitted' is empty"),
        ("public:", "secret:", 7, "needs the folder secret_tests/"),
        ("points: 20", "points: 20, together: [test_aera.py]", 7, "Did you mean 'test_area.py'?"),
        ("points: 5", "points: 5, banned: [sort]", 8, "A method is written '.sort'"),
        ("points: 5", "points: 5, private_state: [area]", 8, "Did you mean 'Area'?"),
        ("points: 10", "points: 10, target: unit.py", 9, "is not a submitted .py file"),
        ("points: 10", "points: 10, written_weight: 0", 9, "must be more than 0"),
        ("points: 10", "points: 10, hints: secret", 9, "The choices are: public, release, all"),
        ("New_York", "NewYork", 12, "unknown time zone 'America/NewYork'. Did you mean 'America/New_York'?"),
        ("America/New_York", "../etc", 12, "unknown time zone"),
        ("2027-03-01 23:59", "2027-03-01", 11, "a date and a 24-hour time"),
        ("2027-03-01 23:59", "2027-02-30 23:59", 11, "not a real time"),
        ("2027-03-01 23:59", "2027-03-14 02:30", 11, "skip or repeat"),
        ("deadline:", "deadline:\n  percent_per_day: 110", 11, "at most 100"),
        ("deadline:", "tokens: {count: 1.5}\ndeadline:", 10, "a whole number"),
        ("deadline:", "limits: {call_seconds: 0}\ndeadline:", 10, "more than 0"),
        ("deadline:", "libraries: [--index-url=x]\ndeadline:", 10, "as pip takes them"),
        ("name: Shapes", "name:\xa0Shapes", 3, "Line 2 has a no-break space"),
        ("name: Shapes", "name: Lab 1: Shapes", 2, "put quotes around"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, old, new, line, cause):
    with pytest.raises(InputError, match=rf"rubric\.yaml:{line}: .*{re.escape(cause)}"):
        load(tmp_path, (RUBRIC + DEADLINE).replace(old, new, 1))


@pytest.mark.parametrize("data", [b"", b"- 1", b"name: \xe9", b"\0", b"- " * 5000, b"a: 1\n---\nb: 2", b"&a [*a]"])
def test_a_file_that_is_no_rubric_is_bad_input(tmp_path, data):
    with pytest.raises(InputError, match=r"rubric\.yaml:\d+: "):
        load(tmp_path, data)


def test_damage_never_causes_another_error(tmp_path):
    text = RUBRIC + DEADLINE
    write_tree(tmp_path, FILES)

    @settings(derandomize=True, database=None, deadline=None, max_examples=150)
    @given(st.integers(0, len(text)), st.integers(0, 8), st.text("[]{}:,-&*!?'\"\n 0a/.~", max_size=4))
    def damage(start, length, insert):
        (tmp_path / "rubric.yaml").write_text(text[:start] + insert + text[start + length :], encoding="utf-8")
        try:
            assert load_assignment(tmp_path).rubric.submitted
        except InputError as error:
            assert re.search(r"rubric\.yaml:\d+: ", str(error))

    damage()


@pytest.mark.parametrize(("target", "cause"), [("../../public_tests/test_area.py", "leads outside"), ("x", "nothing")])
def test_a_link_in_a_provided_folder_must_stay_inside(tmp_path, target, cause):
    load(tmp_path, RUBRIC)
    (tmp_path / "reference/data/link.py").symlink_to(target)
    with pytest.raises(InputError, match=cause):
        load_assignment(tmp_path)


def test_a_bad_rubric_ends_a_command_with_status_2(tmp_path):
    write_tree(tmp_path, {**FILES, "rubric.yaml": RUBRIC.replace("20", "-1")})
    assert harness("handout", "--out", "out", cwd=tmp_path, status=2).stderr.startswith("harness: rubric.yaml:7: ")


def test_the_default_is_the_nearest_rubric_and_else_the_first_bundled(tmp_path, monkeypatch):
    load(tmp_path / "shapes", RUBRIC)
    monkeypatch.chdir(tmp_path / "shapes/reference/data")
    assert describe_assignment(find_assignment(None)) == f"Assignment: Shapes ({tmp_path.resolve() / 'shapes'})"
    monkeypatch.chdir(tmp_path)
    assert find_assignment(None).root == ROOT
    assert find_assignment("video-poker").root == ROOT / "examples/video_poker"
    assert find_assignment("shapes/rubric.yaml").rubric.name == "Shapes"


def test_what_cannot_be_found_is_explained(tmp_path):
    with pytest.raises(InputError, match="Did you mean 'video-poker'"):
        find_assignment("video_pokr")
    with pytest.raises(InputError, match="has no rubric.yaml. Did you mean 'rubric.yml'"):
        find_assignment(str(write_tree(tmp_path, {"rubric.yml": RUBRIC})))
    load(tmp_path, RUBRIC)
    with pytest.raises(InputError, match="Shapes has no example class"):
        example_class(load_assignment(tmp_path))


def test_the_reference_page_has_every_key_and_a_valid_example(tmp_path):
    page = (ROOT / "docs/rubric.md").read_text(encoding="utf-8")
    source = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("harness/assignment/rubric/*.py"))
    keys = set(re.findall(r'"(\w+)": (?:YamlValue|lambda|list_of|at_most|_)', source))
    assert len(keys) > 30
    assert [key for key in keys if f"{key}`" not in page] == []
    files = {f"reference/{name}.py": "" for name in ("card", "driver", "deck", "poker_hand_evaluator")}
    files |= {f"{suite}_tests/test_it.py": "" for suite in ("public", "release", "secret")}
    write_tree(tmp_path, files | {"rubric.yaml": re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1]})
    assert sum(load_assignment(tmp_path).rubric.points.values()) == 100


@pytest.mark.parametrize("items", ["{Helpers: 6, Clear names: 4}", "[Helpers: 6, Clear  names: 4]"])
def test_a_part_that_is_marked_by_hand(tmp_path, items):
    rubric = load(tmp_path, f"{RUBRIC}  design: {{points: 10, by_hand: true, items: {items}}}\n")
    assert rubric.hand_parts[0].items == {"Helpers": 6, "Clear names": 4}
    assert (rubric.total_points, list(rubric.automatic_points)) == (45, ["public", "style", "student_tests"])


def test_style_can_be_left_wholly_to_a_person(tmp_path):
    rubric = load(tmp_path, RUBRIC.replace("style: {points: 5", "style: {by_hand: yes, points: 5"))
    assert (rubric.style, rubric.points["style"], rubric.deductible_parts) == (None, 5, ["style"])


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        ("design: {points: 3}", "needs `by_hand: true`"),
        ("design: {points: 3, by_hand: false}", "needs `by_hand: true`"),
        ("design: {points: 0, by_hand: true}", "more than 0"),
        ("design: {points: 3, by_hand: true, items: {a: 1, b: 1}}", "add up to 2 points, and the part is worth 3"),
        ("design: {points: 2, by_hand: true, items: [a: 1, A: 1]}", "a name of its own"),
        ("design: {points: 2, by_hand: true, items: [{name: a, points: 2}]}", "its name and its points"),
        ("secret: {points: 3, by_hand: true}", "the harness's to grade"),
        ("Style: {points: 3, by_hand: true}", "the harness's to grade"),
        ("Total: {points: 3, by_hand: true}", "already a column"),
        ("=a: {points: 3, by_hand: true}", "cannot name a part"),
    ],
)
def test_mistakes_in_a_part_that_is_marked_by_hand(tmp_path, part, cause):
    with pytest.raises(InputError, match=rf"rubric.yaml:10: .*{re.escape(cause)}"):
        load(tmp_path, f"{RUBRIC}  {part}\n")
