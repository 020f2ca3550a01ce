"""The rules that the rubric's `lint` can name: those of the installed ruff, and one of ours."""

import functools
import string

import msgspec

STANDARD = "standard"  # Stands for the set in parts/style/rules/standard.py.
UNREACHABLE = "unreachable-code"  # Ruff 0.17 has no such rule, not even in preview, so this one is ours.


class RuffRule(msgspec.Struct, frozen=True):
    """One rule, as `ruff rule` describes it."""

    code: str | None  # Some rules in preview have none.
    name: str
    status: dict[str, object]

    @property
    def is_stable(self) -> bool:
        return "Stable" in self.status

    def is_named_by(self, selector: str) -> bool:
        """Whether the selector is its code (`F401`), its name (`unused-import`) or its group (`F4`, `F`)."""
        if selector.lower() == self.name:
            return True
        code = self.code or ""
        prefix = selector.upper()
        # `F` is not the group of FA100, but `PL` is that of PLC, PLE, PLR and PLW.
        is_same_group = prefix == "PL" or prefix.rstrip(string.digits) == code.rstrip(string.digits)
        return is_same_group and code.startswith(prefix)


@functools.cache
def ruff_rules() -> list[RuffRule]:
    """Every rule that ruff knows, with those that are in preview or have been removed."""
    from harness.assignment.ruff_program import run_ruff

    return msgspec.json.decode(run_ruff(["rule", "--all"]), type=list[RuffRule])


@functools.cache
def stable_codes(selector: str) -> frozenset[str]:
    """The codes of the rules that the selector names. Rules in preview are left out: a patch release may change one."""
    if selector == UNREACHABLE:
        return frozenset([UNREACHABLE])
    return frozenset(rule.code for rule in ruff_rules() if rule.code and rule.is_stable and rule.is_named_by(selector))
