"""Writes steps and values as the Python that a person would type."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from harness.bridge.protocol import value_types
from harness.calls.steps import Ending, Outcome, Scenario, Step
from harness.calls.values import Instance, Named, Record, Variable, parts_of
from harness.runner.explain.call_text import as_python
from harness.runner.explain.value_source import variable_name


class Verbatim(NamedTuple):
    """Text that is written in a value's place just as it is."""

    text: str


class PythonWriter:
    """A writer of one scenario's text. It names the variables, and notes what the text needs to import."""

    def __init__(self, *, with_modules: bool = False, hides_attributes: bool = False) -> None:
        """With `with_modules`, a function is written as `module.function`.

        With `hides_attributes`, an object whose constructor's arguments are unknown is written as `Deck(...)`.
        """
        self._hides_attributes = hides_attributes
        self.imports: set[str] = set()  # Whole statements.
        self._with_modules = with_modules
        self._names: dict[Variable, str] = {}
        self._allows_rounding = False

    def statement(self, step: Step) -> str:
        expression = self.expression(step)
        if step.makes and not step.makes.is_foreign:
            return f"{self.value(step.makes)} = {expression}"
        return expression

    def expression(self, step: Step) -> str:
        subject = self.value(step.subject)
        arguments = [self.value(value) for value in step.args]
        arguments += [f"{name}={self.value(value)}" for name, value in step.kwargs.items()]
        if step.name in ("__copy__", "__deepcopy__"):
            self.imports.add("import copy")
        return as_python(step.op, step.name, subject, arguments)

    def outcome(self, outcome: Outcome) -> str:
        """What a step did, to follow words such as "the reference"."""
        if outcome.ending is Ending.RAISED:
            return f"raises {outcome.value.name}"
        if outcome.ending is not Ending.RETURNED:
            return "never finishes, or crashes"
        effects = []
        if outcome.printed:
            effects.append(f"prints {outcome.printed!r}")
        if outcome.value is None and outcome.changed_args:
            effects.append(f"changes its arguments to {self._listed(outcome.changed_args)}")
        if isinstance(outcome.value, Variable):
            effects.append(f"returns an object of the class {outcome.value.of.name}")
        elif outcome.value is not None or not effects:
            effects.append(f"returns {self.value(outcome.value)}")
        return " and ".join(effects)

    def expected(self, value: Any) -> str:
        """A value as a test compares with it: each float may differ by rounding."""
        self._allows_rounding = True
        text = self.value(value)
        self._allows_rounding = False
        return text

    def value(self, value: Any) -> str:
        match value:
            case Verbatim(text):
                return text
            case Variable():
                return self._variable(value)
            case Named():
                return self._named(value)
            case Record(of, fields):
                keywords = ", ".join(f"{name}={self.value(item)}" for name, item in fields)
                return f"{self._named(of)}({keywords})"
            case Instance("object", of, _) if self._hides_attributes:
                return f"{of.name}(...)"
            case Instance("object", of, parts):  # Its attributes are known, but not how it is built.
                return f"<{of.name} {self._listed(parts)}>"
            case Instance(_, of, parts):
                return f"{self._named(of)}({self._listed(parts)})"
            case float() if not math.isfinite(value):
                return f'float("{value}")'
            case float() if self._allows_rounding:
                return f"pytest.approx({value!r})"
        return self._standard_value(value)

    def _standard_value(self, value: Any) -> str:
        kind = type(value)
        if kind.__module__ == "datetime":
            self.imports.add("import datetime")
        elif kind.__module__ != "builtins":
            self.imports.add(f"from {kind.__module__} import {kind.__name__}")
        parts = parts_of(value)
        if not parts:
            return repr(value)
        if isinstance(value, dict):
            pairs = [f"{self.value(key)}: {self.value(item)}" for key, item in value_types.pairs(parts)]
            text = "{" + ", ".join(pairs) + "}"
        elif isinstance(value, (set, frozenset)):
            text = "{" + self._listed(parts) + "}"
        elif kind is tuple:
            comma = "," if len(parts) == 1 else ""
            text = f"({self._listed(parts)}{comma})"
        else:
            text = f"[{self._listed(parts)}]"
        if kind in (list, tuple, set, dict):
            return text
        return f"{kind.__name__}({text})"

    def _listed(self, values: Iterable[Any]) -> str:
        return ", ".join(map(self.value, values))

    def _named(self, named: Named) -> str:
        if not self._with_modules or named.module == "builtins":
            return named.name
        self.imports.add(f"import {named.module}")
        return f"{named.module}.{named.name}".rstrip(".")

    def _variable(self, variable: Variable) -> str:
        if variable not in self._names:
            name = variable_name(variable.of.name.rpartition(".")[2])
            if self._with_modules or not name.isidentifier():  # It must not hide a module of that name.
                name = f"my_{name}"
            same_class = [other for other in self._names if other.of == variable.of]
            if same_class:
                name += str(len(same_class) + 1)
            self._names[variable] = name
        return self._names[variable]


def scenario_lines(scenario: Scenario) -> list[str]:
    writer = PythonWriter()
    return [writer.statement(step) for step in scenario]


def scenario_text(scenario: Scenario) -> str:
    """The steps on one line. Scenarios with the same text do the same."""
    return "; ".join(scenario_lines(scenario))
