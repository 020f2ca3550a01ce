"""Makes new scenarios from those of the suites."""

import dataclasses
import itertools
import random
import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from harness.bridge.protocol.messages import Op
from harness.calls.python_text import scenario_text
from harness.calls.steps import Scenario, Step
from harness.calls.values import Named, Variable, variables_in
from harness.probing.variations import Variations, with_argument

_ATTEMPTS_PER_SCENARIO = 15
_LONGEST_TEMPLATE = 600  # Characters. A larger call is a test of speed, and no model for others.
_MOST_CHANGES = 4
_MOST_STEPS = 12
_MOST_OBSERVERS = 5
_SHARE_WITH_EARLIER_VALUES = 0.5

Allows = Callable[[Step], bool]


def new_scenarios(
    seeds: Sequence[Scenario], variations: Mapping[Named, Variations], allows: Allows, count: int, rng: random.Random
) -> list[Scenario]:
    """Up to `count` different scenarios whose steps are all allowed, and which are not among the seeds."""
    if all(len(seed) == 1 and not seed[0].makes for seed in seeds):
        candidates = _single_calls(seeds, variations, allows, rng)
    else:
        candidates = _Sequences(seeds, variations, allows, rng).scenarios()
    known = set(map(scenario_text, seeds))
    found: list[Scenario] = []
    for _, scenario in zip(range(_ATTEMPTS_PER_SCENARIO * count), candidates, strict=False):
        text = scenario_text(scenario)
        if scenario and text not in known:
            known.add(text)
            found.append(scenario)
        if len(found) == count:
            break
    return found


def with_an_argument_left_out(scenario: Scenario) -> Iterator[Scenario]:
    """The scenario without one step's last argument, or one of its keywords. That may well be invalid."""
    for position, step in enumerate(scenario):
        shorter = [dataclasses.replace(step, args=step.args[:-1])] if step.args else []
        for left_out in step.kwargs:
            kwargs = {name: value for name, value in step.kwargs.items() if name != left_out}
            shorter.append(dataclasses.replace(step, kwargs=kwargs))
        for changed in shorter:
            yield (*scenario[:position], changed, *scenario[position + 1 :])


def with_a_number_in_a_text_changed(scenario: Scenario, numbers: Sequence[float]) -> Iterator[Scenario]:
    """The scenario with one of the whole numbers in place of a run of digits: "1:75" becomes "1:60"."""
    replacements = [str(number) for number in numbers if type(number) is int]
    for position, step in enumerate(scenario):
        for key, value in step.arguments.items():
            if not isinstance(value, str) or not _is_template(step):
                continue
            for digits, replacement in itertools.product(re.finditer("[0-9]+", value), replacements):
                text = value[: digits.start()] + replacement + value[digits.end() :]
                yield (*scenario[:position], with_argument(step, key, text), *scenario[position + 1 :])


def _is_template(step: Step) -> bool:
    return len(scenario_text((step,))) <= _LONGEST_TEMPLATE


def _single_calls(
    seeds: Sequence[Scenario], variations: Mapping[Named, Variations], allows: Allows, rng: random.Random
) -> Iterator[Scenario]:
    originals = [step for (step,) in seeds if _is_template(step)]
    descendants = list(originals)
    while originals:
        step = rng.choice(rng.choice([originals, descendants, descendants]))
        for _ in range(rng.randint(1, _MOST_CHANGES)):
            varied = variations[step.callee].varied(step)
            if allows(varied):
                step = varied
        descendants.append(step)
        yield (step,)


class _Sequences:
    """A source of sequences: the start of a seed, further steps such as the suites make, and then a look at the result.

    A step that reads another object out of one is never used. Right programs may differ in such inner structure.
    """

    def __init__(
        self, seeds: Sequence[Scenario], variations: Mapping[Named, Variations], allows: Allows, rng: random.Random
    ) -> None:
        self._variations = variations
        self._allows = allows
        self._rng = rng
        self._seeds = [steps for steps in map(_outer_steps, seeds) if steps]
        self._templates: dict[tuple[Named, Op], list[Step]] = {}
        for seed in self._seeds:
            for step in seed:
                self._templates.setdefault((step.callee, step.op), []).append(step)

    def scenarios(self) -> Iterator[Scenario]:
        rng = self._rng
        while self._seeds:
            seed = rng.choice(self._seeds)
            steps: list[Step] = []
            for step in seed[: rng.choice([1, rng.randint(1, _MOST_STEPS)])]:
                steps.append(self._varied(step, steps, rng.choice([0, 0, 1])))
            weights = [rng.random() ** 2 for _ in self._templates]  # So that some scenarios dwell on a few methods.
            for templates in rng.choices(list(self._templates.values()), weights, k=rng.randint(0, _MOST_STEPS)):
                self._append(rng.choice(templates), steps)
            observers = [templates[0] for templates in self._templates.values() if _is_observer(templates[0])]
            for observer in rng.sample(observers, min(len(observers), _MOST_OBSERVERS)):
                self._append(observer, steps)
            yield tuple(steps)

    def _varied(self, step: Step, earlier: list[Step], changes: int) -> Step:
        for _ in range(changes):
            varied = self._variations[step.callee].varied(step, earlier)
            if self._allows(varied) and set(varied.uses) == set(step.uses):
                step = varied
        return step

    def _append(self, template: Step, steps: list[Step]) -> None:
        """Add a step like the template, on objects that the steps have made, unless they have made none that fit."""
        made = [step.makes for step in steps if step.makes]
        if template.makes and not template.uses and not self._takes_two_objects():
            return
        step = template
        for key, value in {"": template.subject, **template.arguments}.items():
            if not variables_in(value):
                continue
            fitting = [variable for variable in made if isinstance(value, Variable) and variable.of == value.of]
            if not fitting:
                return
            if key == "":
                step = dataclasses.replace(step, subject=self._rng.choice(fitting))
            else:
                step = with_argument(step, key, self._rng.choice(fitting))
        if step.makes:
            number = max((variable.number for variable in made), default=0) + 1
            step = dataclasses.replace(step, makes=dataclasses.replace(step.makes, number=number))
        if self._rng.random() < _SHARE_WITH_EARLIER_VALUES and (familiar := self._with_earlier_value(step, steps)):
            steps.append(familiar)
        else:
            steps.append(self._varied(step, steps, self._rng.randint(0, 2)))

    def _with_earlier_value(self, step: Step, earlier: list[Step]) -> Step | None:
        """The step with an argument that another method was given before, as when a key is looked up once it is in."""
        others = [value for other in earlier if other.callee != step.callee for value in other.arguments.values()]
        variations = self._variations[step.callee]
        choices = [
            with_argument(step, key, value) for key in step.arguments for value in others if variations.fits(key, value)
        ]
        valid = list(filter(self._allows, choices))
        return self._rng.choice(valid) if valid else None

    def _takes_two_objects(self) -> bool:
        return any(len(set(step.uses)) > 1 for templates in self._templates.values() for step in templates)


def _is_observer(step: Step) -> bool:
    return isinstance(step.subject, Variable) and not step.arguments and not step.makes


def _outer_steps(seed: Scenario) -> list[Step]:
    """The steps that can be repeated, without those on objects that were read out of others."""
    made: set[Variable] = set()
    steps = []
    for step in seed:
        reads_an_object = step.op is Op.GET and step.makes is not None
        if reads_an_object or not made.issuperset(step.uses) or not _is_template(step):
            continue
        steps.append(step)
        if step.makes:
            made.add(step.makes)
    return steps
