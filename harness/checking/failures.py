"""Explains failing tests to a beginner: each cause once, however many tests it fails."""

from collections.abc import Hashable, Sequence
from fractions import Fraction

from msgspec.structs import replace

from harness.records import Failure
from harness.reports.terminal.failure import print_failed_test_name, print_failure
from harness.reports.terminal.printer import Terminal
from harness.results.costs import Cost, FailedTest
from harness.results.details import CheckedTest
from harness.results.part_wording import describe_cost
from harness.results.wording import count
from harness.text import printable, shorten

_UNWRITTEN = "not written yet"
_MOST_LISTED = 12
_LONGEST_LINE = 160


def _cause(test: CheckedTest) -> Hashable:
    """A key that is the same for tests which fail for the same reason."""
    failure = test.failure or Failure()
    if failure.actual.startswith("raised NotImplementedError"):
        return _UNWRITTEN
    is_error = failure.actual.startswith(("raised ", "no answer")) or not failure.actual
    if failure.where and is_error and not (failure.call or failure.expected):
        return failure.where  # A file that cannot be imported. Each part words that in its own way.
    if failure.where and is_error:
        return (failure.where, failure.message, failure.actual)
    if failure.call or failure.message:
        return replace(failure, case="")
    return test.id  # Two tests that fail alike with nothing to show for it may well have different causes.


class FailurePrinter:
    """A printer that explains each cause once: one mistake often fails the public tests and the student's own."""

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self._explained: set[Hashable] = set()

    def explain(self, tests: Sequence[FailedTest]) -> None:
        groups: dict[Hashable, list[FailedTest]] = {}
        for failed in tests:
            groups.setdefault(_cause(failed.test), []).append(failed)
        unwritten = groups.pop(_UNWRITTEN, [])
        for cause, (first, *others) in groups.items():
            failure = first.test.failure
            self._terminal.say()
            print_failed_test_name(self._terminal, first, "bold")
            if cause in self._explained and failure and not failure.call:
                self._terminal.say("The cause is the same as above.", indent=4)
            else:
                print_failure(self._terminal, failure)
            self._explained.add(cause)
            if others:
                self._list_others(others)
        if unwritten:
            self._explain_unwritten(unwritten)

    def _list_others(self, tests: Sequence[FailedTest]) -> None:
        self._terminal.say(f"The same cause fails {count(len(tests), 'more test')}:", indent=4)
        for failed in tests[:_MOST_LISTED]:
            self._terminal.item(_one_line(_in_brief(failed.test)) + _their_cost([failed]), indent=6)
        if unlisted := tests[_MOST_LISTED:]:
            self._terminal.say(f"... and {len(unlisted)} more{_their_cost(unlisted)}", "dim", indent=6)

    def _explain_unwritten(self, tests: Sequence[FailedTest]) -> None:
        places: dict[str, str] = {}
        for failure in (failed.test.failure for failed in tests if failed.test.failure):
            call = failure.last_call
            places.setdefault(failure.where or call, ": ".join(filter(None, [failure.where, call])))
        self._terminal.say()
        headline = f"{count(len(tests), 'test')} reached code that is not written yet (NotImplementedError)"
        self._terminal.say(f"{headline}{_their_cost(tests)}:", "bold", 2, "FAILED ")
        for place in places.values():
            self._terminal.item(_one_line(place), indent=4)


def _one_line(text: str) -> str:
    return shorten(printable(text), _LONGEST_LINE)


def _their_cost(tests: Sequence[FailedTest]) -> str:
    """What the tests cost together, to end a line with. It is nothing for the student's own tests."""
    costs = [failed.cost for failed in tests if failed.cost]
    if not costs:
        return ""
    together = sum(costs, Cost(Fraction(0), Fraction(0)))
    return f" ({describe_cost(together)})"


def _in_brief(test: CheckedTest) -> str:
    failure = test.failure or Failure()
    facts = [failure.last_call, failure.expected and f"expected {failure.expected}"]
    return ": ".join(filter(None, [test.name, ", ".join(filter(None, facts))]))
