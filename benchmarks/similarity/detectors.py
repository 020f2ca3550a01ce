"""The two detectors, each given the same programs and the same starter, and no test results."""

import io
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from benchmarks.real_faults.product import ANSWER_FILE
from benchmarks.similarity.classes import Cohort
from harness.insight.similarity.comparison import compare_entries
from harness.insight.similarity.entries import Entry
from harness.insight.similarity.profiles import handed_out_patterns, profile_of
from harness.insight.similarity.wrong_answers import Answers
from harness.intake.model import Submission
from harness.results.similarity import Author, Similarity

Scores = Mapping[str, Mapping[str, float]]  # For each synthetic copier, their score with each other student.

COPYDETECT_DEFAULT = "k=25, larger share"
_NOISE_THRESHOLDS = (15, 25, 40)
# copydetect gives a share for each file of a pair, and reports the pair if the larger is high enough.
_COMBINATIONS: dict[str, Callable[[Any], float]] = {"larger share": max, "smaller share": min, "sum of shares": sum}


def run_harness(cohort: Cohort) -> Similarity:
    """What `harness similar` does once it has read the results folder."""
    handed_out = handed_out_patterns([{ANSWER_FILE: cohort.starter.encode()}])
    entries = []
    for student, program in cohort.programs.items():
        files = {ANSWER_FILE: program.encode()}
        profile = profile_of(files, handed_out)
        entries.append(Entry(Author("", student), Submission(student, files=files), profile, Answers()))
    return compare_entries(entries, trusts_roster=True)


def harness_scores(cohort: Cohort, found: Similarity) -> Scores:
    """Only the pairs that similar.csv would list."""
    scores: dict[str, dict[str, float]] = {student: {} for student in cohort.programs}
    for pair in found.pairs:
        scores[pair.first.student][pair.second.student] = pair.score
        scores[pair.second.student][pair.first.student] = pair.score
    return scores


def copydetect_scores(cohort: Cohort) -> Iterator[tuple[str, Scores]]:
    """The scores under each of several settings, with that setting's name."""
    from copydetect import compare_files

    for noise_threshold in _NOISE_THRESHOLDS:
        boilerplate = list(_fingerprint(cohort.starter, noise_threshold, []).hashes)
        prints = {name: _fingerprint(text, noise_threshold, boilerplate) for name, text in cohort.programs.items()}
        shares = {}
        for copier in cohort.sources:
            others = [other for other in prints if other != copier]
            shares[copier] = {other: compare_files(prints[copier], prints[other])[1] for other in others}
        for name, combine in _COMBINATIONS.items():
            scores = {copier: {other: combine(two) for other, two in row.items()} for copier, row in shares.items()}
            yield f"k={noise_threshold}, {name}", scores


def _fingerprint(text: str, noise_threshold: int, boilerplate: list[int]) -> Any:
    from copydetect import CodeFingerprint

    # A window of 1, which is the default, keeps every fingerprint.
    return CodeFingerprint(ANSWER_FILE, noise_threshold, 1, boilerplate, fp=io.StringIO(text))
