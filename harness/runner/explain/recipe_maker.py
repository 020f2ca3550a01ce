"""Makes the recipe for a failure: from the calls across the bridge if those tell all, or else from the test's text."""

import ast
import inspect
from collections.abc import Callable

from harness.bridge.test_side import lender
from harness.bridge.test_side.client import Client
from harness.runner.explain.bridged_recipe import BridgedLastLines, lacks_a_definition
from harness.runner.explain.call_history import latest_calls
from harness.runner.explain.call_statements import CallStatements, WrittenCall
from harness.runner.explain.code_site import CodeSite
from harness.runner.explain.comparison import Comparison
from harness.runner.explain.sides import Sides
from harness.runner.explain.source_recipe import SourceRecipe
from harness.runner.recipe import Effect, LastLine, Recipe

# How many of the latest calls are written: at first, and if those use an object that is older.
_USUAL_CALLS = (100, 1500)
_FEW_CALLS = (8, 100)
_CALLS_IN_A_RUN = 12_000  # After this many, only a few are written for each failure. The submission pays for the time.


class RecipeMaker:
    """The maker of one test process's recipes."""

    def __init__(self, client: Client, sides: Sides, *, is_thorough: bool) -> None:
        self._client = client
        self._sides = sides
        self._calls_left = _CALLS_IN_A_RUN if is_thorough else 0
        self.last_call: WrittenCall | None = None  # Of the latest recipe, if it was made from the bridge.

    def for_call(self, site: CodeSite | None, effect: Effect, text: str | None = None) -> Recipe:
        """For a failure that is about the last call: it raised, did not raise, or never returned."""
        if self._calls_tell_all():
            return self._bridged(lambda lines: lines.for_last_call(effect, text), effect is Effect.RAISES)
        while site and site.caller and isinstance(site.function, ast.AsyncFunctionDef) and _is_nested(site):
            site = site.caller  # Student code has awaited this one.
        return self._from_source(site, lambda source: source.for_statement(effect, text))

    def for_comparison(self, site: CodeSite | None, comparison: Comparison) -> Recipe:
        if self._calls_tell_all():
            return self._bridged(lambda lines: lines.for_comparison(comparison, site), False)
        if site is not self._outside_callbacks(site):  # A check in a callback has failed, so the call raised.
            return self.for_call(site, Effect.RAISES)
        return self._from_source(site, lambda source: source.for_comparison(comparison))

    def _calls_tell_all(self) -> bool:
        return self._client.modules.has_stand_ins and not self._client.call_log.shares_code

    def _outside_callbacks(self, site: CodeSite | None) -> CodeSite | None:
        """The site of the outermost call across the bridge that this one lies in, or else this one."""
        found = site
        while site is not None:
            if site.frame.f_back and site.frame.f_back.f_globals is vars(lender):
                found = site.caller or found
            site = site.caller
        return found

    def _bridged(self, find: Callable[[BridgedLastLines], list[LastLine]], last_one_raised: bool) -> Recipe:
        for most in _USUAL_CALLS if self._calls_left > 0 else _FEW_CALLS:
            calls = latest_calls(self._client.call_log, most, last_one_raised=last_one_raised)
            self._calls_left -= len(calls)
            history = CallStatements(self._client, calls)
            last_lines = find(BridgedLastLines(history, self._client, self._sides))
            if len(calls) < most or not any(lacks_a_definition(history.statements, line) for line in last_lines):
                break
        self.last_call = history.calls[-1] if history.calls else None
        return Recipe(statements=history.statements, last_lines=last_lines)

    def _from_source(self, site: CodeSite | None, find: Callable[[SourceRecipe], list[LastLine]]) -> Recipe:
        self.last_call = None
        site = self._outside_callbacks(site)
        if site is None:
            return Recipe(statements=[], last_lines=[])
        source = SourceRecipe(site, self._client, self._sides)
        return Recipe(statements=source.statements, last_lines=find(source))


def _is_nested(site: CodeSite) -> bool:
    return bool(site.frame.f_code.co_flags & inspect.CO_NESTED)
