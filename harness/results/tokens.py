"""Release tokens: who may spend one, what it reveals, and when it returns. Pure: every time is passed in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timezone
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from harness.assignment.model import TokenRule
from harness.records import Record
from harness.results.details import CheckedTest, SuiteDetails
from harness.results.wording import count, format_time

# A file of this name in an upload asks for a token. Intake passes over .md files without a word.
TOKEN_REQUEST_FILE = "spend-a-token.md"
NOTHING_SPENT = "No token was spent."
_MOST_NAMED = 10


class TokenAnswer(Record, frozen=True, kw_only=True):
    """All that a token reveals. No text in it comes from running the student's code."""

    passed: int
    total: int
    failing: tuple[str, ...]


class Spend(Record, frozen=True, kw_only=True):
    at: Annotated[datetime, Meta(tz=True)]
    files: str = ""
    suite: str = ""
    answer: TokenAnswer | None = None  # None if the record was lost, and the token only may have been spent.


@dataclass(frozen=True)
class TokenRequest:
    at: datetime  # Zone-aware. Times are told to the student in this zone.
    files: str  # A fingerprint of the submission.
    suite: str  # A fingerprint of all on the assignment's side that can change the answer.


@dataclass(frozen=True)
class TokenReply:
    answered: bool
    text: str  # For the student.
    spends: tuple[Spend, ...]  # The ledger from now on.


def tokens_left(spends: Sequence[Spend], now: datetime, rule: TokenRule) -> int:
    # Requests may be handled out of order, so a token that was spent shortly after `now` is away too.
    away = sum(abs(_instant(spend.at) - _instant(now)) < rule.window for spend in spends)
    return max(0, rule.count - away)


def next_return(spends: Sequence[Spend], now: datetime, rule: TokenRule) -> datetime | None:
    """When there will be more tokens than now, or None if none is away."""
    left = tokens_left(spends, now, rule)
    returns = sorted(_instant(spend.at) + rule.window for spend in spends)
    return next((when for when in returns if when > now and tokens_left(spends, when, rule) > left), None)


def _instant(when: datetime) -> datetime:
    # Within one zone Python goes by the clock's face, which would add or drop an hour when the clocks change.
    return when.astimezone(timezone.utc)


def describe_tokens_left(spends: Sequence[Spend], now: datetime, rule: TokenRule) -> str:
    """How many tokens are left and when the next returns, in words."""
    text = f"You have {tokens_left(spends, now, rule)} of {count(rule.count, 'token')} left."
    if when := next_return(spends, now, rule):
        local = when.astimezone(now.tzinfo)
        text += f" The next one returns at {format_time(local)} {local.tzname()}."
    if any(spend.answer is None and _instant(spend.at) + rule.window > now for spend in spends):
        text += " The record of some recent uploads was lost, so each of those counts as a token until it returns."
    return text


def reveal(details: SuiteDetails, rule: TokenRule) -> TokenAnswer:
    total, failing = len(details.counted_tests), details.failed_tests
    return TokenAnswer(passed=total - len(failing), total=total, failing=tuple(t.name for t in failing[: rule.reveal]))


def answer_request(
    spends: Sequence[Spend], request: TokenRequest, rule: TokenRule, run: Callable[[str], SuiteDetails]
) -> TokenReply:
    """Answer or decline a request. `run` gives a suite's verdicts, and is asked only for those that are needed."""

    def told(answered: bool, text: str, ledger: Sequence[Spend] = spends) -> TokenReply:
        return TokenReply(answered, f"{text}\n{describe_tokens_left(ledger, request.at, rule)}", tuple(ledger))

    if not rule.count:
        return TokenReply(False, "Declined: this assignment gives no release tokens.", tuple(spends))
    paid = next((spend for spend in spends if spend.answer and spend.files == request.files), None)
    if paid and paid.answer and paid.suite == request.suite:
        return told(True, f"{_tell(paid.answer)}\nYou have sent these same files before. {NOTHING_SPENT}")
    if not paid and not tokens_left(spends, request.at, rule):
        return told(False, f"Declined: all your tokens are in use. {NOTHING_SPENT}")
    if failing := run("public").failed_tests:
        return told(False, f"Declined: you must pass every public test first. {NOTHING_SPENT}\n{_name(failing)}")
    answer = reveal(run("release"), rule)
    if paid:  # The change is the instructor's, so the student does not pay twice.
        ledger = [replace(spend, suite=request.suite, answer=answer) if spend is paid else spend for spend in spends]
        why = "You have sent these same files before, and the release tests have changed since (or the grader has)."
        return told(True, f"{_tell(answer)}\n{why} {NOTHING_SPENT}", ledger)
    spend = Spend(at=_instant(request.at), files=request.files, suite=request.suite, answer=answer)
    return told(True, f"{_tell(answer)}\nOne token was spent.", [*spends, spend])


def _tell(answer: TokenAnswer) -> str:
    lines = [f"Release tests: {answer.passed} of {answer.total} passed."]
    if answer.failing:
        is_all = len(answer.failing) == answer.total - answer.passed
        lines += ["Failing:" if is_all else "The first to fail:", *(f"  {name}" for name in answer.failing)]
    return "\n".join(lines)


def _name(failing: Sequence[CheckedTest]) -> str:
    lines = [f"  {test.name}" for test in failing[:_MOST_NAMED]]
    lines += [f"  and {len(failing) - _MOST_NAMED} more"] if failing[_MOST_NAMED:] else []
    return "\n".join(["These public tests fail, and `harness check` explains why:", *lines])
