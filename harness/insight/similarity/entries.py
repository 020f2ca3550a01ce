"""Reads from a results folder what each student handed in, and the wrong answers that it gave. It writes nothing."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from harness.insight.similarity.profiles import Patterns, Profile, profile_of
from harness.insight.similarity.sources import code_files
from harness.insight.similarity.wrong_answers import Answers, answers_in
from harness.intake.model import Submission
from harness.results.json_files import DamagedFile
from harness.results.similarity import Author
from harness.results.store import Store


@dataclass(frozen=True, eq=False)
class Entry:
    """One student's part in the comparison."""

    author: Author
    submission: Submission  # As it was handed in, with its source files alone.
    profile: Profile
    answers: Answers


def read_entries(store: Store, term: str, handed_out: Patterns) -> Iterator[Entry]:
    """Everyone who has submitted, whatever the status of their result."""
    for folder in store.folders():
        work = store.work_in(folder)
        if work is None or work.submission.missing:
            continue
        submission = replace(work.submission, files=code_files(work.submission.files))
        author = Author(term, submission.student, submission.name)
        yield Entry(author, submission, profile_of(submission.files, handed_out), _answers(store, folder))


def _answers(store: Store, folder: Path) -> Answers:
    with contextlib.suppress(DamagedFile):  # The code can still be compared.
        result = store.result_in(folder)
        if result and not result.graded_with.mended:  # A mended copy's answers are not the student's.
            return answers_in(result)
    return Answers()
