"""Release tokens: who may spend one, what it reveals, and when it returns. Pure: every time is passed in."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from harness.assignment.model import TokenRule
from harness.records import Record
from harness.results.deadlines import in_utc
from harness.results.details import CheckedTest, SuiteDetails
from harness.results.wording import count, format_time
from harness.text import first_few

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
    """One token that was spent. `files` and `suite` are those of its TokenRequest."""

    at: Annotated[datetime, Meta(tz=True)]
    files: str = ""
    suite: str = ""
    answer: TokenAnswer | None = None  # None if the record was lost, so that we only suppose a token was spent.


@dataclass(frozen=True)
class TokenRequest:
    """A student's request to run the release tests."""

    at: datetime  # Zone-aware. Times are told to the student in this zone.
    files: str  # A fingerprint of the submission.
    suite: str  # A fingerprint of all on the assignment's side that can change the answer.


@dataclass(frozen=True)
class TokenReply:
    """What a student is told about a request, and the tokens that they have spent after it."""

    answered: bool
    text: str  # For the student.
    spends: tuple[Spend, ...]


def shared_spends(ledgers: Iterable[Sequence[Spend]]) -> tuple[Spend, ...]:
    """The tokens that partners have spent between them. One that stands in several ledgers counts once."""
    shared: list[Spend] = []
    for ledger in ledgers:
        known = {(spend.at, spend.files) for spend in shared}
        shared += [spend for spend in ledger if (spend.at, spend.files) not in known]
    return tuple(shared)


def tokens_left(spends: Sequence[Spend], now: datetime, rule: TokenRule) -> int:
    # Requests may be handled out of order, so a token that was spent shortly after `now` is away too.
    away = [spend for spend in spends if abs(in_utc(spend.at) - in_utc(now)) < rule.window]
    return max(0, rule.count - len(away))


def next_return(spends: Sequence[Spend], now: datetime, rule: TokenRule) -> datetime | None:
    """When there will be more tokens than now, or None if none is away."""
    left = tokens_left(spends, now, rule)
    for when in sorted(_returns_at(spend, rule) for spend in spends):
        if when > now and tokens_left(spends, when, rule) > left:
            return when
    return None


def _returns_at(spend: Spend, rule: TokenRule) -> datetime:
    return in_utc(spend.at) + rule.window


def describe_tokens_left(spends: Sequence[Spend], now: datetime, rule: TokenRule) -> str:
    """How many tokens are left and when the next returns, in words."""
    text = f"You have {tokens_left(spends, now, rule)} of {count(rule.count, 'token')} left."
    if when := next_return(spends, now, rule):
        local = when.astimezone(now.tzinfo)
        text += f" The next one returns at {format_time(local)}."
    lost = [spend for spend in spends if spend.answer is None]
    if any(_returns_at(spend, rule) > now for spend in lost):
        text += " The record of some recent uploads was lost, so each of those counts as a token until it returns."
    return text


def reveal(details: SuiteDetails, rule: TokenRule) -> TokenAnswer:
    """As much of the release suite's verdicts as a token shows."""
    total = len(details.counted_tests)
    failing = details.failed_tests
    named = tuple(test.name for test in failing[: rule.reveal])
    return TokenAnswer(passed=total - len(failing), total=total, failing=named)


def answer_request(
    spends: Sequence[Spend], request: TokenRequest, rule: TokenRule, run: Callable[[str], SuiteDetails]
) -> TokenReply:
    """Answer or decline a request. `run` gives a suite's verdicts, and is asked only for those that are needed."""

    def reply(text: str, *, answered: bool, spends_after: Sequence[Spend] = spends) -> TokenReply:
        left = describe_tokens_left(spends_after, request.at, rule)
        return TokenReply(answered, f"{text}\n{left}", tuple(spends_after))

    if not rule.count:
        text = "Declined: this assignment gives no release tokens."
        return TokenReply(answered=False, text=text, spends=tuple(spends))

    earlier = _spend_on(request.files, spends)
    if earlier and earlier.answer and earlier.suite == request.suite:
        cost = f"You have sent these same files before. {NOTHING_SPENT}"
        return reply(f"{_describe_answer(earlier.answer)}\n{cost}", answered=True)
    if not earlier and not tokens_left(spends, request.at, rule):
        return reply(f"Declined: all your tokens are in use. {NOTHING_SPENT}", answered=False)
    if failing := run("public").failed_tests:
        text = f"Declined: you must pass every public test first. {NOTHING_SPENT}"
        return reply(f"{text}\n{_describe_public_failures(failing)}", answered=False)

    answer = reveal(run("release"), rule)
    if earlier:  # The change is the instructor's, so the student does not pay twice.
        renewed = replace(earlier, suite=request.suite, answer=answer)
        spends_after = [renewed if spend is earlier else spend for spend in spends]
        cost = (
            "You have sent these same files before, and the release tests have changed since "
            f"(or the grader has). {NOTHING_SPENT}"
        )
    else:
        new = Spend(at=in_utc(request.at), files=request.files, suite=request.suite, answer=answer)
        spends_after = [*spends, new]
        cost = "One token was spent."
    return reply(f"{_describe_answer(answer)}\n{cost}", answered=True, spends_after=spends_after)


def _spend_on(files: str, spends: Sequence[Spend]) -> Spend | None:
    """The token that has already bought an answer about these files, if any."""
    for spend in spends:
        if spend.answer and spend.files == files:
            return spend
    return None


def _describe_answer(answer: TokenAnswer) -> str:
    lines = [f"Release tests: {answer.passed} of {answer.total} passed."]
    if answer.failing:
        names_all = len(answer.failing) == answer.total - answer.passed
        lines.append("Failing:" if names_all else "The first to fail:")
        lines += [f"  {name}" for name in answer.failing]
    if answer.passed < answer.total:
        lines.append("These tests are hidden, so their details and what each costs are withheld.")
    return "\n".join(lines)


def _describe_public_failures(failing: Sequence[CheckedTest]) -> str:
    names = first_few([test.name for test in failing], _MOST_NAMED)
    return "\n  ".join(["These public tests fail, and `harness check` explains why:", *names])
