import builtins
import sys

import pytest
from helpers.engine import details_of, failures, make_assignment
from helpers.support import write_tree

from harness.grading.assignment_grader import AssignmentGrader
from harness.pytest_support.scripts import ScriptRun, run_script


@pytest.mark.parametrize(
    ("printed", "piece"),
    [
        ("You  WON!\n", "you won"),
        ("Hello,\nAda.", "Hello Ada"),
        ("Total: $3.50", "total $3.5"),
        ("It is 0.30000000000000004", 0.3),
        ("4.0 letters", "4 letters"),
        ("t_ _ t", "t__t"),
        ("You’re right", "you're right"),
        ("Loading...5 words", "5 words"),
        ("10-3=7", "10 - 3 = 7"),
        ("cafe\u0301", "caf\u00e9"),
        ("1e-05", "0.00001"),
    ],
)
def test_capitals_spacing_punctuation_and_the_form_of_a_number_do_not_matter(printed, piece):
    ScriptRun(printed, 0).expect(piece)
    with pytest.raises(AssertionError, match="should not print"):
        ScriptRun(printed, 0).expect_no(piece)


@pytest.mark.parametrize(
    ("printed", "piece"),
    [
        ("15", 5),
        ("-5", 5),
        ("5.5", 5),
        ("0.5", 5),
        ("3.14159", 3.14),
        ("incorrect", "correct"),
        ("You won't", "you won"),
        ("t_ t", "t_ _ t"),
        (str(10**30 + 1), 10**30),
        ("", "a"),
    ],
)
def test_another_word_or_number_is_no_match(printed, piece):
    ScriptRun(printed, 0).expect_no(piece)
    with pytest.raises(AssertionError, match="should print"):
        ScriptRun(printed, 0).expect(piece)


def test_pieces_come_in_order_and_each_needs_its_own_place():
    run = ScriptRun("one two one", 0)
    run.expect("one", "one")
    with pytest.raises(AssertionError, match="should print 'two' after 'one'"):
        run.expect("two", "one", "two")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sum 3 bye", "prints '4.' where it should print '3 bye'"),
        ("sum 4", "prints 'Bye!' where it should print nothing more"),
        ("sum 4 bye now", "prints nothing more where it should print 'now'"),
    ],
)
def test_the_whole_output_is_compared_up_to_its_first_difference(text, message):
    run = ScriptRun("Sum: 4.\nBye!\n", 0)
    run.expect_only("sum 4 bye")
    with pytest.raises(AssertionError, match=message):
        run.expect_only(text)


@pytest.mark.parametrize("pieces", [(), ("",), ("a", "?!")])
def test_a_check_that_cannot_fail_is_refused(pieces):
    with pytest.raises(ValueError, match="one or more pieces"):
        ScriptRun("a", 0).expect(*pieces)


def test_a_script_gets_its_input_and_arguments_and_leaves_nothing_changed(tmp_path):
    script = "import sys\nprint(input('Name'), sys.stdin.readline(), sys.argv[1])\nsys.stdout.close()\nsys.exit(3)"
    folder = str(write_tree(tmp_path, {"ask.py": script}))
    before = (sys.stdin, sys.stdout, sys.argv, builtins.input)
    assert run_script(folder, "ask.py", ["Ada", 7], args=[1]) == ScriptRun("Name\nAda 7\n 1\n", 3)
    assert run_script(folder, "ask.py", "Ada\n7", args=[1], prompts=False).output == "Ada 7\n 1\n"
    with pytest.raises(EOFError, match="more input than this test types"):
        run_script(folder, "ask.py")
    assert (sys.stdin, sys.stdout, sys.argv, builtins.input) == before


def test_a_function_may_stand_for_the_script():
    def play(secret):
        print("Yes" if input("Guess: ") == secret else "No")

    assert run_script("", play, ["cat"], args=["cat"]).output == "Guess: \nYes\n"


def test_it_gives_the_same_verdicts_bridged_and_together(tmp_path):
    tests = "def test_sum(run_script): run_script('add.py', [1, 2], prompts=False).expect_only('Sum: 3')"
    script = "print('Sum:', int(input('First? ')) + int(input('Second? ')))"
    files = {"reference/add.py": script, "public_tests/test_a.py": tests, "public_tests/test_b.py": tests}
    assignment = make_assignment(tmp_path, files, ["add.py"], parts="public: {points: 1, together: [test_b.py]}")
    with AssignmentGrader(assignment) as grader:
        assert not failures(grader, {"add.py": "print('SUM', float(input()) + float(input('And')))\nexit()"})
        wrong = details_of(grader, {"add.py": script.replace("+", "-")}).tests
    assert [test.failure.message for test in wrong] == ["The program prints '-1' where it should print '3'."] * 2
