"""What to do about a submission with no total yet: one text for the instructor and another for the student."""

from harness.results.model import Cause, Result, Status

HOW_TO_MARK = "Fill in the sheet from `harness marks --out marks.csv`, or mark on the server's staff pages."
_FOR_INSTRUCTOR = {
    Cause.INTAKE: (
        "Put the right files in a folder and run `harness grade FOLDER --mend STUDENT`, or grade a new submission."
    ),
    Cause.GRADING: (
        "Change the rubric or the test and run `harness grade`, "
        "or edit a copy of the files and run `harness grade FOLDER --mend STUDENT`."
    ),
    Cause.FAULT: "Fix the cause and run `harness grade` again, which retries this student.",
    Cause.OUTDATED: "No submission needs to be named: the stored files are graded.",
    Cause.QUEUED: "Keep `harness serve` running, and the grade follows.",
}
_FOR_STUDENT = {
    Cause.INTAKE: (
        "Pack your files with `harness check --zip submission.zip`, and ask your instructor how to hand them in again."
    ),
    Cause.GRADING: (
        "Run `harness check` on your files, look for slow code or an endless loop, "
        "and ask your instructor how this will be graded."
    ),
    Cause.FAULT: (
        "The fault is the grader's and not yours, so do not hand in again. Ask your instructor to grade it once more."
    ),
    Cause.OUTDATED: "The class is being graded again, so you need do nothing. Your instructor will send new feedback.",
    Cause.QUEUED: "Your work is waiting to be graded, so you need do nothing. Look again later.",
}


def next_step_for_instructor(result: Result) -> str:
    """It is nothing unless the result is held, or waits for a marker."""
    if result.status is Status.WAITING:
        return HOW_TO_MARK
    if result.status is not Status.HELD:
        return ""
    cause = _cause(result)
    if cause.needs_only_grading:
        return _FOR_INSTRUCTOR[cause]
    unset = [name for name, part in result.parts.items() if part.earned is None]
    if len(unset) == len(result.parts):
        unset = ["total"]
    marks = " ".join(f"--set {name}=POINTS" for name in unset)
    return f"{_FOR_INSTRUCTOR[cause]} To mark it by hand: `harness adjust STUDENT {marks} --reason TEXT`."


def next_step_for_student(result: Result) -> str:
    """It is nothing unless the result is held, or waits for a marker."""
    if result.status is Status.WAITING:
        return "You have no total yet, which is not a zero. It follows once a person has marked your work."
    if result.status is not Status.HELD:
        return ""
    return f"You have no grade yet, which is not a zero. {_FOR_STUDENT[_cause(result)]}"


def _cause(result: Result) -> Cause:
    if result.hold is None:  # Parts are missing, and nothing says why.
        return Cause.FAULT
    return result.hold.cause
