"""The patches that tests have put on the modules under test, and what each one hides."""

import contextlib
from dataclasses import dataclass, field
from typing import Any

ABSENT: Any = object()


@dataclass
class _Patched:
    """One attribute that has at least one patch."""

    owner: Any
    original: Any  # What reading the attribute gave before the first patch.
    hidden: list[Any] = field(default_factory=list)  # For each patch, the owner's own value beneath it.


class Patches:
    """A stack of patches for each attribute, so that undoing one restores exactly what was there."""

    def __init__(self) -> None:
        self._patched: dict[tuple[int, str], _Patched] = {}  # By the owner's id() and the name.

    def original(self, owner: Any, name: str) -> Any:
        """What a patched attribute was. A test that fetched a function earlier still means that one."""
        patched = self._patched.get((id(owner), name))
        return patched.original if patched else ABSENT

    def is_patched(self, owner: Any, name: str) -> bool:
        return (id(owner), name) in self._patched

    def apply(self, owner: Any, name: str, value: Any = ABSENT) -> None:
        """Set the attribute, or without a value delete it."""
        original = getattr(owner, name, ABSENT)
        hidden = _own_value(owner, name, original)
        if value is ABSENT:
            delattr(owner, name)
        else:
            setattr(owner, name, value)
        self._patched.setdefault((id(owner), name), _Patched(owner, original)).hidden.append(hidden)

    def undo(self, owner: Any, name: str) -> None:
        patched = self._patched.get((id(owner), name))
        if patched is None:
            return
        hidden = patched.hidden.pop()
        if not patched.hidden:
            del self._patched[id(owner), name]
        if hidden is ABSENT:
            with contextlib.suppress(AttributeError):
                delattr(owner, name)
        else:
            setattr(owner, name, hidden)


def _own_value(owner: Any, name: str, visible: Any) -> Any:
    """What must be set to undo a patch: a class's own `staticmethod`, say, and nothing for an inherited method."""
    if hasattr(getattr(type(owner), name, None), "__set__"):  # A slot or a property.
        return visible
    return getattr(owner, "__dict__", {}).get(name, ABSENT)
