"""Tries out the calls that each failure lists, and chooses a short list that really brings the failure about.

A list must give the actual value on the student's code. Where the reference is at hand, it must also give there what
the test's own calls give, so that the expected value is true of it. None of this changes a verdict.
"""

import contextlib
import functools
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from harness.errors import GraderFault
from harness.files import Files
from harness.records import Failure
from harness.runner.explain.listing import Listing, with_listing
from harness.runner.explain.trial import TrialOutcome
from harness.runner.explain.value_text import tidy_text
from harness.runner.recipe import Effect, LastLine, Recipe, Role
from harness.runner.run_context import RunContext
from harness.runner.session import Run
from harness.runner.trial_runner import NoOutcome, TrialRunner
from harness.sandbox import isolation
from harness.sandbox.time_budget import OutOfTime

_SECONDS = 20  # For all the trials of one run. The submission does not pay for them.
_SHORT_LIST = 6  # Statements. A list that the test's own objects call for is left as it is, up to this length.
_MOST_TRIALS_TO_SHORTEN = 60
NOT_CONFIRMED = "# Run alone, these calls give another result. It may depend on files, chance or other set-up."

Chosen = frozenset[int]


def confirm_calls(run: Run, context: RunContext, files: Files, reference: Files | None = None) -> None:
    """Correct the calls in the run's failures. Give `reference` only if no student code ran in the test process."""
    if isolation.mode().confines and not isolation.landlock_abi():
        reference = None  # The student's trials run at the same time and as the same user as the reference's.
    with (
        contextlib.suppress(OutOfTime, GraderFault),
        context.separate_budget(_SECONDS),
        contextlib.closing(TrialRunner(context, files)) as on_student,
        contextlib.closing(TrialRunner(context, reference or {})) as on_reference,
    ):
        for case, finished in run.endings.items():
            if finished.failure and finished.recipe and not finished.was_stopped:
                chooser = _CallChooser(finished.recipe, on_student, on_reference if reference else None)
                with contextlib.suppress(NoOutcome):
                    run.endings[case] = replace(finished, failure=chooser.confirmed(finished.failure))


class _CallChooser:
    """The chooser of one failure's calls."""

    def __init__(self, recipe: Recipe, on_student: TrialRunner, on_reference: TrialRunner | None) -> None:
        self._recipe = recipe
        self._on_student = on_student
        self._on_reference = on_reference

    def confirmed(self, failure: Failure) -> Failure:
        recipe = self._recipe
        for last_line in recipe.last_lines:
            if last_line.effect is Effect.UNCHECKED or not Listing(recipe, last_line, last_line.related).is_complete:
                return with_listing(failure, recipe, last_line, last_line.related)
            chosen = self._choose(last_line)
            if chosen is not None:
                outcome = self._on_student.run(Listing(recipe, last_line, chosen))
                failure = _with_contents(with_listing(failure, recipe, last_line, chosen), outcome)
                return failure if last_line.remark else _with_missing_return(failure, outcome)
        return replace(failure, call=f"{NOT_CONFIRMED}\n{failure.call}")

    def _choose(self, last_line: LastLine) -> Chosen | None:
        """The first of ever longer lists that is true, shortened; or None."""
        related, of_this_test, everything = self._ever_longer_lists(last_line)

        listing_of = functools.cache(functools.partial(Listing, self._recipe, last_line))

        def is_true(chosen: Chosen) -> bool:
            if not self._shows_failure(last_line, listing_of(chosen)):
                return False
            return self._means_the_same(last_line, chosen, of_this_test, listing_of)

        lists = list(dict.fromkeys([related, of_this_test, everything]))
        chosen = next(filter(is_true, lists), None)
        if chosen is None:
            return None
        required = related  # Only the reference can tell whether the expected value needs them.
        if self._on_reference:
            required = related - last_line.settings if len(related) <= _SHORT_LIST else frozenset()
        return _shortened(chosen, sorted(chosen - required), is_true)

    def _ever_longer_lists(self, last_line: LastLine) -> tuple[Chosen, Chosen, Chosen]:
        statements = dict(enumerate(self._recipe.statements[: last_line.after]))
        steps = [position for position, statement in statements.items() if statement.role is not Role.DEFINITION]
        related = last_line.related.intersection(steps)
        runnable = [position for position in steps if statements[position].can_be_run]
        of_this_test = [position for position in runnable if not statements[position].is_from_earlier_test]
        return related, related.union(of_this_test), related.union(runnable)

    def _shows_failure(self, last_line: LastLine, listing: Listing) -> bool:
        outcome = self._on_student.run(listing)
        is_by_chance = outcome.used_random and not listing.seeds_random
        return not is_by_chance and any(_fits(text, last_line) for text in _effects(outcome, last_line.effect))

    def _means_the_same(
        self, last_line: LastLine, chosen: Chosen, of_this_test: Chosen, listing_of: Callable[[Chosen], Listing]
    ) -> bool:
        """Whether the reference answers this list as it answers all of the test's calls."""
        statements = self._recipe.statements
        differences = chosen ^ of_this_test
        if self._on_reference is None or all(statements[position].role is Role.SEED for position in differences):
            return True
        whole = self._on_reference.run(listing_of(of_this_test))
        part = self._on_reference.run(listing_of(chosen))
        if last_line.effect is Effect.PRINTS and whole.printed and part.printed:
            return whole.printed[0].endswith(part.printed[0]) and last_line.related <= chosen
        if not (whole.returned or whole.raised):  # Then the reference cannot tell.
            return all(position in chosen for position in last_line.related & of_this_test)
        return (whole.returned, whole.raised) == (part.returned, part.raised)


def _with_contents(failure: Failure, outcome: TrialOutcome) -> Failure:
    """The failure with the contents of the student's objects in its actual value. The test could not see them."""
    match outcome.returned:
        case (by_content, opaque) if failure.actual.removeprefix("returned ") == tidy_text(opaque):
            return replace(failure, actual=failure.actual.replace(tidy_text(opaque), tidy_text(by_content)))
    return failure


def _with_missing_return(failure: Failure, outcome: TrialOutcome) -> Failure:
    if failure.actual != "None" or not outcome.ended_without_return:
        return failure
    hint = f"`{tidy_text(outcome.ended_without_return)}` reached its end without a `return`, so its result is None."
    return replace(failure, message=f"{failure.message} {hint}".strip())


def _effects(outcome: TrialOutcome, effect: Effect) -> Iterator[str]:
    if effect is Effect.RETURNS:
        yield from outcome.returned
    elif effect is Effect.PRINTS:
        yield from outcome.printed
    elif outcome.raised:
        yield outcome.raised


def _fits(text: str, last_line: LastLine) -> bool:
    if last_line.text is None:
        return True
    if last_line.effect is Effect.PRINTS:  # Importing the modules may print too.
        return text.endswith(last_line.text) and bool(last_line.text or not text)
    if last_line.text.startswith("RecursionError"):  # Its words depend on where the last frame ran out.
        return text.startswith("RecursionError")
    return text == last_line.text


def _shortened(chosen: Chosen, optional: list[int], is_true: Callable[[Chosen], bool]) -> Chosen:
    """Leave out ever smaller stretches of the optional statements, wherever the list stays true."""
    trials = 0
    size = len(optional)
    while size:
        for start in reversed(range(0, len(optional), size)):
            stretch = optional[start : start + size]
            trials += 1
            if trials <= _MOST_TRIALS_TO_SHORTEN and is_true(chosen.difference(stretch)):
                chosen = chosen.difference(stretch)
                del optional[start : start + size]
        size = min(size // 2, len(optional))
    return chosen
