"""One student's result as JUnit XML, which CI systems display: a testsuite for each part."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from harness.assignment.model import Rubric
from harness.records import Failure, Verdict
from harness.reports.pages.escaping import abridged, failure_facts, readable
from harness.results.costs import part_costs
from harness.results.details import CheckedTest, StudentTestsDetails, StyleDetails, SuiteDetails
from harness.results.model import Part, Result, Status
from harness.results.part_wording import describe_loss
from harness.results.wording import out_of, points

# Every file holds this, so that `harness feedback` can tell which files are its own to replace.
SIGNATURE = "<!-- grading-harness -->"

_COUNTS = {"tests": "testcase", "failures": "failure", "errors": "error"}
_SUITE_COUNTS = _COUNTS | {"skipped": "skipped"}  # Jenkins's junit-10.xsd does not allow this one on the root.


def junit_xml(result: Result, rubric: Rubric, seconds: Mapping[str, float] | None = None) -> bytes:
    """The XML file, with all that `result` holds. For a student, pass what `views.visible` returns.

    `seconds` is how long each part took. Nothing else is given a time.
    """
    root = Element("testsuites", name=readable(f"{rubric.name}: {result.student}"))
    _add_grade(root, result)
    times = []
    if result.submitted and result.status is not Status.EXCUSED:
        for name, part in result.parts.items():
            suite = _add_part(root, name, part, rubric)
            if seconds and name in seconds and part.details is not None:
                _set_time(suite, seconds[name])
                times.append(seconds[name])
    if times:
        root.set("time", f"{sum(times):.3f}")
    for case in root.iter("testcase"):
        # GitLab takes cases with the same class and name for one, whichever files they are in.
        case.set("classname", readable(f"{result.student}.{case.get('classname')}"))
    _set_counts(root, _COUNTS)
    for suite in root:
        _set_counts(suite, _SUITE_COUNTS)
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{SIGNATURE}\n{tostring(root, "unicode")}\n'.encode()


def _set_counts(element: Element, tags: Mapping[str, str]) -> None:
    for attribute, tag in tags.items():
        element.set(attribute, str(len(list(element.iter(tag)))))


def _set_time(suite: Element, seconds: float) -> None:
    """A case that stands for the whole part has its time too."""
    whole_part = [case for case in suite.iter("testcase") if case.get("classname") == suite.get("name")]
    for element in (suite, *whole_part):
        element.set("time", f"{seconds:.3f}")


def _add_grade(root: Element, result: Result) -> None:
    """Add a case for the grade itself, without which a held or missing student would seem to have no failures."""
    suite = _add_suite(
        root,
        "grade",
        student=result.student,
        status=result.status.value,
        total=points(result.total, result.possible),
        possible=points(result.possible),
    )
    case = SubElement(suite, "testcase", classname="grade", name="submission is graded")
    if result.status is Status.EXCUSED:
        _add_outcome(case, "skipped", "Excused.")
    elif result.status is Status.MISSING:
        _add_outcome(case, "error", "Nothing was submitted.")
    elif result.status is Status.HELD:
        _add_outcome(case, "error", f"Held: {result.held}")
    elif result.status is Status.WAITING:
        _add_outcome(case, "skipped", result.attention[0])


def _add_part(root: Element, name: str, part: Part, rubric: Rubric) -> Element:
    suite = _add_suite(root, name, earned=points(part.earned, part.possible), possible=points(part.possible))
    if isinstance(part.details, SuiteDetails) and not part.by_hand:
        for test in part.details.tests:
            _add_test(suite, name, test)
        return suite
    case = SubElement(suite, "testcase", classname=name, name=name)
    if part.earned is None:
        _add_outcome(case, "skipped", "Not graded.")
    elif part.earned < part.possible:
        summary = f"{out_of(part.earned, part.possible)} points"
        if part.by_hand:
            summary += ", set by hand"
        _add_outcome(case, "failure", summary, "\n".join(_reasons(part, rubric)))
    return suite


def _reasons(part: Part, rubric: Rubric) -> list[str]:
    details = part.details
    if part.items:
        return list(map(describe_loss, part_costs(part, rubric).losses))
    if isinstance(details, StyleDetails):
        findings = [found.summary for found in details.findings]
        losses = part_costs(part, rubric).losses if details.losses or part.deductions else []
        return [*findings, *map(describe_loss, losses), *details.notes]
    if isinstance(details, StudentTestsDetails):
        lines = [details.explanation, *details.notes, *details.bug_notes]
        for function in details.functions:
            lines.append(f"{function.function}: caught {len(function.caught)} of {len(function.bugs)}")
        return lines
    return []


def _add_test(suite: Element, part: str, test: CheckedTest) -> None:
    module = test.id.partition("::")[0].removesuffix(".py").replace("/", ".")
    case = SubElement(suite, "testcase", classname=f"{part}.{module}", name=readable(test.name or test.id))
    if test.is_dropped:
        _add_outcome(case, "skipped", "Weight 0: this test does not count.")
    elif test.verdict is not Verdict.PASSED:
        failure = test.failure or Failure()
        lines = [test.title, abridged(failure.message)]
        lines += [f"{label}: {text}" for label, text in failure_facts(failure)]
        summary = failure.message.partition("\n")[0] or test.verdict.value
        element = _add_outcome(case, "failure", summary, "\n".join(filter(None, lines)))
        element.set("type", test.verdict.value)


def _add_suite(root: Element, name: str, **properties: str) -> Element:
    suite = SubElement(root, "testsuite", name=name)
    holder = SubElement(suite, "properties")
    for key, value in properties.items():
        SubElement(holder, "property", name=key, value=readable(value))
    return suite


def _add_outcome(case: Element, tag: str, message: str, text: str = "") -> Element:
    element = SubElement(case, tag, message=readable(abridged(message)))
    element.text = readable(text)
    return element
