"""Works out from a class's signature how one of its objects could be built."""

import functools
import inspect
from typing import Any

from harness.runner.explain.value_text import attributes_of


def split_attributes(value: Any) -> tuple[list[tuple[str, Any]] | None, dict[str, Any]]:
    """The arguments for the object's constructor, each after its "keyword=" if it needs one; and the other attributes.

    A parameter is taken to be stored under its own name, with or without an underscore. If one that is required is
    not, there are no arguments.
    """
    others = attributes_of(value)
    arguments = []
    needs_keyword = False
    kind: type = type(value)
    for parameter in _parameters(kind):
        name = next((name for name in (parameter.name, f"_{parameter.name}") if name in others), None)
        if name is None and parameter.default is parameter.empty:
            return None, attributes_of(value)
        item = parameter.default if name is None else others.pop(name)
        if item is parameter.default:
            needs_keyword = True
        elif needs_keyword or parameter.kind is parameter.KEYWORD_ONLY:
            arguments.append((f"{parameter.name}=", item))
        else:
            arguments.append(("", item))
    return arguments, others


@functools.cache
def _parameters(kind: type) -> list[inspect.Parameter]:
    try:
        parameters = inspect.signature(kind).parameters.values()
    except (TypeError, ValueError):
        return []
    return [found for found in parameters if found.kind not in (found.VAR_POSITIONAL, found.VAR_KEYWORD)]
