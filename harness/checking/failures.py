"""Explains failing tests to a beginner: each cause once, however many tests it fails."""

from collections.abc import Hashable, Sequence

from msgspec.structs import replace

from harness.records import Failure
from harness.reports.terminal.one_grade import print_failure
from harness.reports.terminal.printer import Terminal
from harness.results.details import CheckedTest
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

    def explain(self, tests: Sequence[CheckedTest]) -> None:
        groups: dict[Hashable, list[CheckedTest]] = {}
        for test in tests:
            groups.setdefault(_cause(test), []).append(test)
        unwritten = groups.pop(_UNWRITTEN, [])
        for cause, (first, *others) in groups.items():
            self._terminal.say()
            title = f"{first.name}: {first.title}" if first.title else first.name
            self._terminal.say(printable(title), "bold", 2, f"{first.verdict.value.upper()} ")
            if cause in self._explained and first.failure and not first.failure.call:
                self._terminal.say("The cause is the same as above.", indent=4)
            else:
                print_failure(self._terminal, first)
            self._explained.add(cause)
            if others:
                self._terminal.say(f"The same cause fails {count(len(others), 'more test')}:", indent=4)
                self._list([_in_brief(test) for test in others], indent=6)
        if unwritten:
            self._explain_unwritten(unwritten)

    def _explain_unwritten(self, tests: Sequence[CheckedTest]) -> None:
        places: dict[str, str] = {}
        for failure in (test.failure for test in tests if test.failure):
            call = _last_call(failure)
            places.setdefault(failure.where or call, ": ".join(filter(None, [failure.where, call])))
        self._terminal.say()
        headline = f"{count(len(tests), 'test')} reached code that is not written yet (NotImplementedError):"
        self._terminal.say(headline, "bold", 2, "FAILED ")
        self._list(list(places.values()), indent=4, most=len(places))

    def _list(self, lines: Sequence[str], indent: int, most: int = _MOST_LISTED) -> None:
        for line in lines[:most]:
            self._terminal.item(shorten(printable(line), _LONGEST_LINE), indent=indent)
        if lines[most:]:
            self._terminal.say(f"... and {len(lines) - most} more", "dim", indent)


def _last_call(failure: Failure) -> str:
    return failure.call.rpartition("\n")[2]


def _in_brief(test: CheckedTest) -> str:
    failure = test.failure or Failure()
    facts = [_last_call(failure), failure.expected and f"expected {failure.expected}"]
    return ": ".join(filter(None, [test.name, ", ".join(filter(None, facts))]))
