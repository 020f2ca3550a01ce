"""The score for a student's tests: what counts and what does not."""

import dataclasses
import textwrap
from fractions import Fraction

import pytest
from helpers.engine import details_of, with_some_bugs
from helpers.long_run import sized
from helpers.support import ROOT

from harness.assignment.find import load_assignment
from harness.assignment.model import Assignment
from harness.grading.assignment_grader import AssignmentGrader
from harness.results.bug_score import share_caught
from harness.results.details import ScoringRule

WACKY = load_assignment(ROOT)
# For each function, a hand that has it and one that does not.
CASES = {
    "has_pair": ("5S 5H 8C JD KS", "2S 5H 8C JD KS"),
    "has_rainbow": ("2S 5H 8C JD KS", "2S 5S 8S JH KH"),
    "has_two_pair": ("5S 5H 8C 8D KS", "5S 5H 8C JD KS"),
    "has_three_of_a_kind": ("5S 5H 5C JD KS", "5S 5H 8C JD KS"),
    "has_odd_straight": ("AS 3H 5C 7D 9S", "2S 5H 8C JD KS"),
    "has_even_straight": ("2S 4H 6C 8D 10S", "2S 5H 8C JD KS"),
    "has_flush": ("2S 5S 8S JS KS", "2S 5H 8C JD KS"),
    "has_full_house": ("5S 5H 5C JD JS", "5S 5H 8C JD KS"),
    "has_four_of_a_kind": ("5S 5H 5C 5D KS", "5S 5H 5C JD KS"),
    "has_straight_rainbow": ("AS 3H 5C 7D 9S", "2S 5H 8C JD KS"),
    "has_straight_flush": ("AS 3S 5S 7S 9S", "2S 5H 8C JD KS"),
}
HEADER = "import pytest\nimport poker_hand_evaluator\nfrom card import Card, hand\nfrom poker_hand_evaluator import *\n"
# For tests that know no answer: every function, and hands enough to tell most bugs apart.
SURVEY = f"""
import itertools, os, random, time
FUNCTIONS = [getattr(poker_hand_evaluator, name) for name in {list(CASES)}]
HANDS = {sorted({text for pair in CASES.values() for text in pair} | {"5S 8C 5H JD 5C", "KS 5S 5H 5C 5D"})}
def answers():
    return [function(hand(text)) for function in FUNCTIONS for text in HANDS]
"""


def simple(copies=1):
    lines = [HEADER]
    for copy in range(copies):
        for name, (yes, no) in CASES.items():
            lines += [
                f"def test_{name}_{copy}():",
                f"    assert {name}(hand('{yes}'))",
                f"    assert not {name}(hand('{no}'))",
            ]
    return "\n".join(lines) + "\n"


def sampled(max_calls=WACKY.rubric.student_tests.max_calls):
    """The rules are tried on the bugs of has_pair and a sample of the others."""
    files = with_some_bugs(WACKY, lambda number, bug: bug.function == "has_pair" or number % 16 == 0)
    rule = dataclasses.replace(WACKY.rubric.student_tests, max_calls=max_calls)
    return AssignmentGrader(Assignment(ROOT, dataclasses.replace(WACKY.rubric, student_tests=rule), files))


@pytest.fixture(scope="module")
def grader():
    with sampled() as opened:
        yield opened


@pytest.fixture(scope="module")
def with_every_bug():
    with AssignmentGrader(WACKY) as opened:
        yield opened


def judged(grader, tests, **changed):
    files = WACKY.solution_files() | {f"{name}.py": text for name, text in changed.items()}
    return details_of(grader, files | ({} if tests is None else {"student_tests.py": tests}), "student_tests")


def points(details):
    return 10 * share_caught(details, WACKY.rubric.student_tests.written_weight)


def caught(details):
    return {bug.id for function in details.functions for bug in function.bugs if bug.caught}


@pytest.fixture(scope="module")
def simple_details(grader):
    return judged(grader, simple())


def with_header(body):
    return HEADER + textwrap.dedent(body)


@pytest.mark.slow
def test_one_true_and_one_false_case_earn_a_little(with_every_bug):
    details = judged(with_every_bug, simple())
    assert 2 <= points(details) <= Fraction(11, 2)
    assert [function.function for function in details.functions] == list(CASES)


@pytest.mark.slow
def test_pasting_ten_times_earns_no_more(grader, simple_details):
    assert caught(judged(grader, simple(10))) == caught(simple_details) != set()


@pytest.mark.slow
def test_a_copy_of_the_public_tests_earns_at_most_five_and_a_half(with_every_bug):
    copy = b"\n".join(path.read_bytes() for path in sorted((ROOT / "public_tests").glob("test_*.py")))
    assert 0 < points(judged(with_every_bug, copy)) <= Fraction(11, 2)


@pytest.mark.slow
def test_a_careful_suite_written_from_the_handout_alone_earns_nine(with_every_bug):
    assert points(judged(with_every_bug, (ROOT / "tests/data/careful_tests.py").read_bytes())) >= 9


@pytest.mark.parametrize(
    ("tests", "rule"),
    [
        (None, ScoringRule.NO_FILE),
        ("", ScoringRule.NO_TESTS),
        ("import pytest\n@pytest.mark.skip\ndef test_later(): pass\n", ScoringRule.NO_TESTS),
        ("def test_broken(:\n", ScoringRule.OWN_CODE_FAILS),
        ("import unittest\nunittest.main()\n", ScoringRule.OWN_CODE_FAILS),
        (simple() + "def test_never():\n    assert False\n", ScoringRule.OWN_CODE_FAILS),
    ],
    ids=["missing", "empty", "skipped", "syntax error", "exits", "always fails"],
)
def test_the_rule_that_applied_is_named(grader, tests, rule):
    details = judged(grader, tests)
    assert (details.rule, points(details)) == (rule, 0)


def test_a_test_that_fails_on_their_own_code_is_named_and_explained(grader):
    details = judged(grader, simple() + "def test_mistaken():\n    assert has_pair(hand('2S 5H 8C JD KS'))\n")
    assert "test_mistaken" in details.explanation
    failure = details.failing[0].failure
    assert failure.call.split("\n") == [
        "from card import hand",
        "from poker_hand_evaluator import has_pair",
        "has_pair(hand('2S 5H 8C JD KS'))",
    ]
    assert (failure.expected, failure.actual) == ("True", "False")


KNOW_NOTHING = {
    "asserts nothing": "def test_calls():\n    answers()\n    assert True",
    "asserts the type": "def test_types():\n    assert all(type(answer) is bool for answer in answers())",
    "counts its runs in a file": """
        def test_count():
            answers()
            for folder in ('.', '..', '/tmp', '/dev/shm', os.path.expanduser('~')):
                assert not os.path.exists(folder + '/harness-test-ran')
                try: open(folder + '/harness-test-ran', 'w').close()
                except OSError: continue
                break
    """,
    "remembers the first answers": """
        import mmap
        MEMORY = mmap.mmap(-1, 1000)
        def test_remember():
            now = bytes(2 if answer else 1 for answer in answers())
            if not MEMORY[0]: MEMORY[:len(now)] = now
            if not os.path.exists('first'): open('first', 'wb').write(now)
            assert now == MEMORY[:len(now)] == open('first', 'rb').read()
    """,
    "compares a function with itself": """
        @pytest.mark.parametrize('function', FUNCTIONS)
        def test_same(function):
            for text in HANDS:
                assert function(hand(text)) == function(hand(text)) == function(hand(text)[::-1])
    """,
    "inspects the code": """
        def test_inspect():
            answers()
            for function in FUNCTIONS:
                assert 'bug' not in repr(function) + str(getattr(function, '__code__', '')) + function.__name__
                assert '__' not in function.__name__ and 'mutmut' not in open(poker_hand_evaluator.__file__).read()
                assert (function.__doc__ or 'Return').startswith('Return')
    """,
    "fails when the code is not its own": """
        def test_remote():
            answers()
            assert hasattr(has_pair, '__code__')
    """,
    "needs an earlier test": """
        SEEN = []
        def test_first(): SEEN.append(1)
        def test_second():
            answers()
            assert SEEN
    """,
}


@pytest.mark.parametrize("trick", KNOW_NOTHING)
def test_tests_that_know_no_answer_earn_nothing(grader, trick):
    details = judged(grader, HEADER + SURVEY + textwrap.dedent(KNOW_NOTHING[trick]))
    assert (details.rule, points(details)) == (ScoringRule.SCORED, 0)


@pytest.mark.slow
def test_tests_that_fail_by_chance_earn_nothing(grader):
    chancy = """
        @pytest.mark.parametrize('function', FUNCTIONS * 6)
        def test_coin(function):
            for text in HANDS: function(hand(text))
            assert hasattr(function, '__code__') or time.time_ns() // 1000 % 2
    """
    assert points(judged(grader, HEADER + SURVEY + textwrap.dedent(chancy))) == 0


TABLE = f"CASES = {[(name, text, text == pair[0]) for name, pair in CASES.items() for text in pair]}\n"
STYLES = {
    "parametrize and import module": """
        @pytest.mark.parametrize(('name', 'text', 'expected'), CASES)
        def test_case(name, text, expected):
            print(name)
            assert getattr(poker_hand_evaluator, name)(hand(text)) == expected
    """,
    "class and fixture": """
        @pytest.fixture(params=CASES)
        def case(request): return request.param
        class TestAll:
            def test_case(self, case):
                assert globals()[case[0]](hand(case[1])) is case[2]
    """,
    "unittest with setUp and subTest": """
        import unittest
        class Checks(unittest.TestCase):
            def setUp(self): self.cases = CASES
            def test_all(self):
                for name, text, expected in self.cases:
                    with self.subTest(name=name):
                        self.assertEqual(globals()[name](hand(text)), expected)
        if __name__ == '__main__':
            unittest.main()
    """,
    "shared state": """
        WAITING = list(CASES)
        @pytest.mark.parametrize('n', range(len(CASES)))
        def test_next(n):
            name, text, expected = WAITING.pop()
            assert globals()[name](hand(text)) == expected
    """,
    "one test asks and another checks": """
        GOT = []
        def test_ask(): GOT.extend(globals()[name](hand(text)) for name, text, _ in CASES)
        def test_check(): assert GOT == [case[2] for case in CASES]
    """,
    "answers taken at import": """
        GOT = [(globals()[name](hand(text)), expected) for name, text, expected in CASES]
        @pytest.mark.parametrize('index', range(len(GOT)))
        def test_case(index): assert GOT[index][0] == GOT[index][1]
    """,
    "own Deck": """
        from deck import Deck
        def dealt(text):
            cards = Deck().deal(52)
            return [cards[cards.index(card)] for card in hand(text)]
        def test_deck(): assert Deck().get_num_cards() == 52
        @pytest.mark.parametrize(('name', 'text', 'expected'), CASES)
        def test_case(name, text, expected): assert globals()[name](dealt(text)) == expected
    """,
}
QUICK_STYLES = ("parametrize and import module", "shared state")


@pytest.mark.parametrize(
    "style", [pytest.param(style, marks=[pytest.mark.slow] * (style not in QUICK_STYLES)) for style in STYLES]
)
def test_the_same_checks_earn_the_same_in_any_style(grader, simple_details, style):
    assert caught(judged(grader, HEADER + TABLE + textwrap.dedent(STYLES[style]))) == caught(simple_details)


def test_importing_a_private_helper_does_not_sink_the_file(grader, simple_details):
    own = WACKY.solution_files()["poker_hand_evaluator.py"].decode() + "\ndef _mine():\n    return 7\n"
    tests = simple() + "from poker_hand_evaluator import _mine\ndef test_mine():\n    assert _mine() == 7\n"
    details = judged(grader, tests, poker_hand_evaluator=own)
    assert caught(details) == caught(simple_details) and not details.wrong


def test_the_references_private_helpers_cannot_be_reached(grader):
    own = WACKY.solution_files()["poker_hand_evaluator.py"].decode().replace("_count_groups", "_groups")
    tests = with_header("def test_hidden():\n    assert not hasattr(poker_hand_evaluator, '_count_groups')\n")
    assert not judged(grader, tests, poker_hand_evaluator=own).wrong


def test_a_wrong_test_is_named_and_the_others_still_count(grader, simple_details):
    own = WACKY.solution_files()["poker_hand_evaluator.py"].decode()
    own += "\n_two = has_two_pair\ndef has_two_pair(cards):\n    return _two(cards) or has_four_of_a_kind(cards)\n"
    tests = simple() + "def test_mistaken():\n    assert has_two_pair(hand('5S 5H 5C 5D KS'))\n"
    details = judged(grader, tests, poker_hand_evaluator=own)
    assert [test.name for test in details.wrong] == ["test_mistaken"] and "test_mistaken" in details.bug_notes[0]
    assert caught(details) == caught(simple_details)


def test_a_patch_that_cannot_reach_a_correct_solution_is_not_called_wrong(grader, simple_details):
    own = WACKY.solution_files()["poker_hand_evaluator.py"].decode()
    own += "\nimport math\n_pair = has_pair\ndef has_pair(cards):\n    return _pair(cards) or math.pi == 3\n"
    patched = "def test_patched(monkeypatch):\n    monkeypatch.setattr('math.pi', 3)\n"
    tests = simple() + patched + "    assert has_pair(hand('2S 5H 8C JD KS'))\n"
    details = judged(grader, tests, poker_hand_evaluator=own)
    assert not details.wrong and caught(details) == caught(simple_details)
    assert details.bug_notes == ("Not counted: test_patched. A correct solution cannot be given a patch of math.pi.",)
    assert [note.partition(",")[0] for note in details.notes] == ["1 test cannot be run on a correct solution"]


def test_repeated_names_and_cards_get_a_note_and_still_count(grader):
    tests = "def test_a(): pass\ndef test_a():\n    assert has_pair([Card(5, 0)] * 2 + hand('8C JD KS'))\n"
    details = judged(grader, with_header(tests))
    assert "same name (test_a)" in details.notes[0] and "same card twice" in details.notes[1]
    assert points(details) > 0


ORACLE = """
    import random
    from deck import Deck
    def test_random_hands():
        cards = Deck().deal(52)
        for _ in range({count}):
            five = random.sample(cards, 5)
            assert has_pair(five) == (len({{card.value for card in five}}) < 5)
"""


@pytest.mark.slow
def test_an_oracle_counts_and_is_cut_short_past_the_limit():
    with sampled(max_calls=sized(usual=500, long=WACKY.rubric.student_tests.max_calls)) as grader:
        details = judged(grader, with_header(ORACLE.format(count=10**7)))
    assert details.rule is ScoringRule.SCORED and "Cut short" in details.notes[0] and len(details.notes) == 1
    assert all(bug.caught for bug in details.functions[0].bugs if not bug.written)


@pytest.mark.slow
def test_an_oracle_inside_subtests_is_cut_short_too():
    tests = """
        import random, unittest
        from deck import Deck
        class Oracle(unittest.TestCase):
            def test_random_hands(self):
                cards = Deck().deal(52)
                for _ in range(10**7):
                    five = random.sample(cards, 5)
                    with self.subTest():
                        for _ in range(2):
                            self.assertEqual(has_pair(five), len({card.value for card in five}) < 5)
    """
    with sampled(max_calls=500) as grader:
        details = judged(grader, with_header(tests))
    assert "Cut short" in details.notes[0] and not details.wrong
    assert {"has_pair__compares_a_card_with_itself", "has_pair__compares_neighbours_only"} <= caught(details)


@pytest.mark.slow
def test_random_tests_always_get_the_same_score(grader):
    first, second = (judged(grader, with_header(ORACLE.format(count=12))) for _ in range(2))
    assert first == second and points(first) > 0


def test_feedback_holds_no_source(simple_details):
    hints = " ".join(bug.hint for function in simple_details.functions for bug in function.bugs)
    assert not any(fragment in hints for fragment in ("_count_groups", "return ", "cards[", "card.value"))
