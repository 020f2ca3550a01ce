"""Carries changes made in place, to provided variables and to shared objects, in a message's extras."""

from collections.abc import Callable

from harness.bridge.protocol import library_values, value_types
from harness.bridge.protocol.codec import CannotCross, Codec, as_malformed
from harness.bridge.protocol.layouts import Uncopyable
from harness.bridge.protocol.messages import Extras
from harness.bridge.protocol.provided_state import variable_of
from harness.sandbox.frames import MalformedMessage


def write_changes(codec: Codec, extras: Extras) -> None:
    """Add what has changed on this side: provided variables, then shared objects."""
    for key, name, value in codec.provided_state.changes(with_code=codec.is_test_side):
        extras.variables.append((key, name, codec.encode(value)))
    for object_key, contents in codec.shared_objects.changes():
        codec.check_container(codec.shared_objects.get(object_key))
        extras.changed.append((object_key, codec.encode_all(contents)))


def apply_changes(codec: Codec, extras: Extras, follows: Callable[[str], bool] = lambda variable: True) -> None:
    """Make the other side's changes here. `follows` is asked about each provided variable that they touch."""
    shared_objects = codec.shared_objects
    has_changed_an_array = False
    try:
        for key, name, data in extras.variables:
            value = codec.decode(data)
            if follows(variable_of(key, name)):
                codec.provided_state.assign(key, name, value, with_code=not codec.is_test_side)
        for object_key, items in extras.changed:
            contents = codec.decode_all(items)
            variable = variable_of(object_key)
            if shared_objects.knows(object_key) and (not variable or follows(variable)):
                value_types.fill(shared_objects.get(object_key), contents)
                shared_objects.agree(object_key)
                has_changed_an_array |= library_values.is_plain_array(shared_objects.get(object_key))
        if has_changed_an_array and codec.is_test_side and shared_objects.has_changed_array():
            raise Uncopyable("arrays that overlap in memory, and of which one is changed in place")
    except Uncopyable as reason:
        raise CannotCross(str(reason)) from None
    except (MalformedMessage, MemoryError):
        raise
    except Exception as error:
        raise as_malformed(error) from None
