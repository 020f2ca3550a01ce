"""Prints the figures, as Markdown that also reads well in a terminal."""

import statistics
from collections.abc import Iterator, Sequence

from benchmarks.processes import CAN_PIN, hardware, usable_cores
from benchmarks.rows import Row
from benchmarks.trials import Plan, Trials

_HUGE = 100_000
_CLUSTER_CORES = 64


def report(trials: Trials, rows: Sequence[Row]) -> Iterator[str]:
    unit = statistics.median(trials.units)
    yield f"- Hardware: {hardware()}"
    yield (
        f"- Unit: {unit:.3f} s, for a second run of pytest on 100 trivial tests "
        f"(the median of {len(trials.units)}, from {min(trials.units):.3f} to {max(trials.units):.3f} s)"
    )
    if trials.peer_runs:
        each = "; ".join(
            f"pytest {run.pytest_seconds:.1f} s + mutmut {run.mutmut_seconds:.1f} s for {run.mutants} mutants"
            for run in trials.peer_runs
        )
        yield f"- Peer: {trials.peer:.1f} s or {trials.peer / unit:.1f} units a submission (the median of: {each})"
    yield ""
    yield from _table(rows, unit)
    if estimates := list(_estimates(trials)):
        yield f"\nEstimated for {_HUGE:,} submissions, if every cost stays linear:\n"
        yield from (f"- {estimate}" for estimate in estimates)
    if cautions := list(_cautions(trials)):
        yield ""
        yield from (f"Caution: {caution}" for caution in cautions)


def _table(rows: Sequence[Row], unit: float) -> Iterator[str]:
    cells = [("Work", "Measured", "From", "Target", "Result")]
    for row in rows:
        figure, target = f"{row.figure(unit):.2f} {row.measure}", f"{row.bound} {row.target:.4g}"
        cells.append((row.work, figure, row.detail, target, "met" if row.is_met(unit) else "NOT MET"))
    return markdown_table(cells)


def markdown_table(cells: Sequence[Sequence[str]]) -> Iterator[str]:
    """The first row is the heading."""
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for line in (cells[0], ["-" * width for width in widths], *cells[1:]):
        yield f"| {' | '.join(map(str.ljust, line, widths))} |"


def _duration(seconds: float) -> str:
    return f"{seconds / 3600:.1f} hours" if seconds >= 5400 else f"{seconds / 60:.0f} minutes"


def _extended(plan: Plan, on_small: float, on_large: float) -> float:
    """The line through the two classes, at the huge one. Where noise hides the growth, all counts as growing."""
    growth = (on_large - on_small) / (plan.large - plan.small)
    return on_large + (growth if growth > 0 else on_large / plan.large) * (_HUGE - plan.large)


def _estimates(trials: Trials) -> Iterator[str]:
    """Only from what the chosen rows have measured anyway."""
    plan, work = trials.plan, 0.0
    if trials.class_runs.keys() >= {(plan.few, 1), (plan.small, 1)}:
        work = _HUGE * trials.slope(plan.few, plan.small, cores=1)
    if work > 0:
        peer = f" The peer would take {_duration(_HUGE * trials.peer)}." if trials.peer_runs else ""
        yield f"On one core: {_duration(work)}.{peer}"
    if trials.class_runs.keys() >= {(plan.small, 2), (plan.large, 2)}:
        runs = [trials.class_runs[size, 2] for size in (plan.small, plan.large)]
        yield f"On two cores: {_duration(_extended(plan, *(run.seconds for run in runs)))}."
        sizes = [[path.stat().st_size for path in run.command.folder.rglob("*") if path.is_file()] for run in runs]
        total, files = _extended(plan, *map(sum, sizes)), _extended(plan, *map(len, sizes))
        yield f"Results: {total / 1e9:.1f} GB in {round(files, -3):,.0f} files."
    if trials.footprints.keys() >= {plan.small, plan.large}:
        yield from _limits(trials, work)


def _limits(trials: Trials, work: float) -> Iterator[str]:
    """One process reads, scores and stores every submission, however many grade them."""
    first, second = (trials.footprints[size] for size in (trials.plan.small, trials.plan.large))
    serial = _extended(trials.plan, first.own_seconds, second.own_seconds)
    memory = _extended(trials.plan, first.own_peak, second.own_peak)
    yield f"The one process that reads, scores and stores: {_duration(serial)} of CPU time and {memory / 1e9:.1f} GB."
    if work > serial > 0:
        yield (
            f"On {_CLUSTER_CORES} worker cores: at best {_duration(max(serial, (work - serial) / _CLUSTER_CORES))}. "
            f"Beyond about {work / serial:.0f} cores, that one process is the limit. Dask's own cost is not counted."
        )


def _cautions(trials: Trials) -> Iterator[str]:
    yield from trials.doubts
    plan, full = trials.plan, Plan()
    if (plan.small, plan.large) != (full.small, full.large):
        yield f"the targets are set for classes of {full.small:,} and {full.large:,}, not for these sizes."
    if not CAN_PIN:
        yield "this system cannot pin a process to a core, so one core only means --jobs 1."
    if len(usable_cores()) < 2:
        yield "this machine has one core, so the runs on two cores shared it."
    if max(trials.units) > 1.5 * min(trials.units):
        yield "the unit varied by more than half, so the machine was probably busy."
