"""Notices a set or dict in which a key has changed its hash since it was put there.

The test's side builds its copy from the keys as they are now. That copy would find a key that the real one has lost,
or merge two that have become equal, so no verdict could rest on it.
"""

import contextlib
import io
from collections.abc import Callable
from typing import Any

from harness.bridge.protocol.value_types import ATOMS

CHANGED_KEY = "a set or dict with a key that was changed after it was added"


class ChangedKey(Exception):
    """The error for a container that cannot be copied as it is."""


def require_unchanged_keys(value: Any, is_own: Callable[[type], bool]) -> None:
    """Raises ChangedKey. Only keys that are, or hold, objects of the classes under test are looked at."""
    if not isinstance(value, (set, frozenset, dict)) or ATOMS.issuperset(map(type, value)):
        return
    keys = [key for key in value if _holds_own_object(key, is_own)]
    # Plain pytest would not call __hash__ here, so what it prints is dropped.
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        try:
            is_unchanged = len(set(keys)) == len(keys) and all(key in value for key in keys)
            is_unchanged = is_unchanged and not any(map(_has_stale_hash, keys))
        except Exception:
            is_unchanged = False
    if not is_unchanged:
        raise ChangedKey


def _has_stale_hash(key: Any) -> bool:
    """Since Python 3.14 a tuple remembers its hash, so it finds itself where an equal tuple would not."""
    return _hashes_as_tuple(key) and hash(key) != hash(_with_new_tuples(key))


def _with_new_tuples(key: Any) -> Any:
    if _hashes_as_tuple(key):
        return tuple(map(_with_new_tuples, key))
    return key


def _hashes_as_tuple(key: Any) -> bool:
    return isinstance(key, tuple) and type(key).__hash__ is tuple.__hash__


def _holds_own_object(key: Any, is_own: Callable[[type], bool]) -> bool:
    if is_own(type(key)):
        return True
    return isinstance(key, (tuple, frozenset)) and any(_holds_own_object(item, is_own) for item in key)
