"""The probes of an assignment, and the processes that try a whole class on them."""

import collections
import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence

from harness.assignment.model import Assignment
from harness.calls.values import Named
from harness.errors import InputError
from harness.grading.assignment_grader import shortcuts_are_on
from harness.grading.executors.machine import core_count
from harness.grading.executors.pool import Pool
from harness.grading.grader_setup import GraderSetup
from harness.insight.comparison import Comparison, Task, compare_all
from harness.probing.prober import Prober
from harness.probing.runner import Probe
from harness.probing.topic import Topic
from harness.results.store import Store

FEWEST_FOR_A_MAJORITY = 3  # Programs. Fewer say nothing about the reference.
_TASKS_PER_ERRAND = 25

Progress = Callable[[int, int], None]  # It is told how many tasks are done, and of how many.


class ClassProber:
    """A prober, with a pool that starts when there is enough to do."""

    def __init__(self, assignment: Assignment, store: Store, workers: int | None, progress: Progress) -> None:
        self._setup = GraderSetup(assignment, (store.root.resolve(),), None, shortcuts_are_on())
        self._workers = workers or core_count()
        self._progress = progress
        self._stack = contextlib.ExitStack()

    def __enter__(self) -> "ClassProber":
        with self._stack as stack:
            self.grader = stack.enter_context(self._setup.open())
            suites = [self.grader.suite(rule.name) for rule in self._setup.assignment.rubric.suites]
            for suite in suites:
                suite.recording = self.grader.record(suite.rule.name)
            self.prober = stack.enter_context(Prober(self.grader.context, suites))
            self.topics: dict[Named, Topic] = {topic.subject: topic for topic in self.prober.topics}
            if not self.topics:
                raise InputError(
                    "there is nothing to try. That takes a function or class that the suites call outside `together` "
                    "files, and whose answers depend on its arguments alone: not on `random`, files or typed input. "
                    "No inputs are made for a function that takes or gives arrays or frames."
                )
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def compare(self, probes: Sequence[Probe], tasks: Sequence[Task]) -> list[Comparison | None]:
        """Each task's comparison, in their order."""
        starts = range(0, len(tasks), _TASKS_PER_ERRAND)
        errands = [functools.partial(compare_all, probes, tasks[start : start + _TASKS_PER_ERRAND]) for start in starts]
        found: dict[int, Comparison | None] = {}
        for position, comparisons in self._results(errands):
            found.update(enumerate(comparisons, starts[position]))
            self._progress(len(found), len(tasks))
        return [found[number] for number in range(len(tasks))]

    def _results(
        self, errands: Sequence[Callable[..., list[Comparison | None]]]
    ) -> Iterator[tuple[int, list[Comparison | None]]]:
        if self._workers > 1 and len(errands) > self._workers:
            return self._pool.do(errands)
        return enumerate(errand(self.grader) for errand in errands)

    @functools.cached_property
    def _pool(self) -> Pool:
        return self._stack.enter_context(contextlib.closing(Pool(self._setup, self._workers)))


def disputed_probes(comparisons: Sequence[Comparison]) -> set[int]:
    """The probes on which most of these programs differ from the reference."""
    if len(comparisons) < FEWEST_FOR_A_MAJORITY:
        return set()
    counts = collections.Counter(index for comparison in comparisons for index in comparison.differences)
    return {index for index, count in counts.items() if 2 * count > len(comparisons)}
