"""The targets, and the measurement that each is held against."""

from collections.abc import Callable
from dataclasses import dataclass

from benchmarks.first_release import FIRST_RELEASE
from benchmarks.processes import MEMORY_KIND, BenchmarkError
from benchmarks.trials import Trials

UNITS = "units"


@dataclass(frozen=True)
class Row:
    work: str
    value: float  # In seconds if the measure is UNITS, since the unit is known only at the end.
    measure: str
    bound: str  # "at most", "at least" or "under".
    target: float
    detail: str = ""

    def figure(self, unit: float) -> float:
        return self.value / unit if self.measure == UNITS else self.value

    def is_met(self, unit: float) -> bool:
        figure, target = self.figure(unit), self.target
        return {"at most": figure <= target, "at least": figure >= target, "under": figure < target}[self.bound]


def _timed(work: str, seconds: float, most: float) -> Row:
    return Row(work, seconds, UNITS, "at most", most, f"{seconds:.3f} s")


def _ratio(work: str, seconds: float, against: float, bound: str, target: float) -> Row:
    return Row(work, seconds / against, "times", bound, target, f"{seconds:.2f} s / {against:.2f} s")


def _one_more(trials: Trials) -> float:
    seconds = trials.slope(trials.plan.few, trials.plan.small, cores=1)
    if seconds <= 0:
        raise BenchmarkError("the larger class took no longer than the smaller. Choose sizes further apart.")
    return seconds


def _against_first_release(trials: Trials) -> Row:
    work = f"One more submission, against {FIRST_RELEASE}"
    return _ratio(work, _one_more(trials), trials.first_release_slope(), "at most", 1)


def _loops(trials: Trials) -> Row:
    without = trials.class_run(trials.plan.small, cores=1).seconds
    work = f"One in ten with an endless loop, against none, on {trials.plan.small:,}"
    return _ratio(work, trials.with_endless_loops(), without, "at most", 2)


def _cores(trials: Trials) -> Row:
    one, two = (trials.class_run(trials.plan.small, cores).seconds for cores in (1, 2))
    return _ratio(f"Two cores against one, on {trials.plan.small:,}", one, two, "at least", 1.7)


def _scale(trials: Trials) -> Row:
    small, large = trials.plan.small, trials.plan.large
    short, long = (trials.class_run(size, cores=2).seconds for size in (small, large))
    return _ratio(f"{large:,} submissions against {small:,}", long, short, "at most", 11 * large / small / 10)


def _memory(trials: Trials) -> Row:
    small, large = (trials.footprint(size).peak / 1e6 for size in (trials.plan.small, trials.plan.large))
    work = f"Peak {MEMORY_KIND} of all processes, on {trials.plan.large:,}"
    return Row(work, large, "MB", "under", 1000, f"{small:.0f} MB on {trials.plan.small:,}")


ROWS: dict[str, Callable[[Trials], Row]] = {
    "slope": lambda trials: _timed("One more submission, on one core", _one_more(trials), 3),
    "release": _against_first_release,
    "peer": lambda trials: _ratio("Faster than the peer", trials.peer, _one_more(trials), "at least", 20),
    "loops": _loops,
    "cores": _cores,
    "scale": _scale,
    "memory": _memory,
    "again": lambda trials: _timed(f"The same {trials.plan.large:,} again", trials.regrade(), 20),
    "single": lambda trials: _timed("harness grade on one submission, cold", trials.single(), 8),
    "check": lambda trials: _timed("harness check", trials.check(), 5),
    "help": lambda trials: _timed("harness --help", trials.help(), 1),
}
