"""The step of `harness verify` that runs the reference's notebooks."""

from collections.abc import Iterator

from harness.authoring.verify_check import Check
from harness.runner.run_context import RunContext


def check_reference_cells(context: RunContext) -> Iterator[Check]:
    """A cell may raise, as one that shows students an error does. One that hangs would hang with every bug too."""
    survey = context.cell_survey(context.solution)
    if not survey.failures:
        return
    failures = tuple(f"In the reference, {failure.describe(file)}" for file, failure in survey.failed_cells())
    if survey.stops:
        advice = "Change or remove that cell, or raise limits.test_seconds or limits.memory_mb in the rubric."
        yield Check(False, "A cell of the reference had to be stopped:", (*failures, advice))
    elif failures:
        yield Check(True, "Not every cell of the reference runs to its end.", failures)
    else:
        yield Check(True, "Every cell of the reference runs to its end.")
