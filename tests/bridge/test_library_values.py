"""The values of NumPy and pandas cross truly or are refused, and nothing but a listed one is built from a message."""

import copy
import random
import subprocess
import sys

import msgspec
import numpy as np
import pandas as pd
import pytest
from helpers import generated_arrays

from harness.bridge.interpreter import numpy_seeding
from harness.bridge.protocol import library_values
from harness.bridge.protocol.changes import apply_changes, write_changes
from harness.bridge.protocol.codec import CannotCross, Codec
from harness.bridge.protocol.library_codec import MUTABLE_TAG, NUMBER_TAG
from harness.bridge.protocol.messages import Extras, Interface, pack
from harness.sandbox.frames import MalformedMessage

pytestmark = pytest.mark.filterwarnings("ignore:Dtype inference")

INTERFACE = Interface(provided=(), names={}, imported={}, classes=(), packages=())
NAMES = {}
exec(generated_arrays.IMPORTS + generated_arrays.FACTS, NAMES)
facts = NAMES["facts"]


class Side(Codec):
    def encode_other(self, value):
        return self.classes.by_name(value)


class Bridge:
    """Two codecs, with what passes between them packed as in a message."""

    def __init__(self):
        self.tests = Side(INTERFACE)
        self.tests.is_test_side = True
        self.module = Side(INTERFACE)

    def send(self, value):
        return self.module.decode(msgspec.msgpack.decode(pack(self.tests.encode(value))))

    def report_changes(self):
        extras = Extras()
        write_changes(self.module, extras)
        apply_changes(self.tests, msgspec.msgpack.decode(pack(extras), type=Extras))
        return extras.changed


@pytest.mark.parametrize("code", generated_arrays.VALUES, ids=ascii)
def test_a_value_crosses_with_all_that_a_test_could_see(code):
    bridge = Bridge()
    value = eval(code, NAMES)
    assert facts(bridge.send(value)) == facts(value)
    assert bridge.report_changes() == []


CHANGES = [
    ("np.arange(6)", "value.resize((2, 3))"),
    ("np.arange(6)", "value.flags.writeable = False"),
    ("np.array([[1], 'a'], object)", "value[0].append(2)"),
    ("np.ma.masked_less([1, 5], 2)", "value[0] = 7; value[1] = np.ma.masked"),
    ("pd.Series([1, 2])", "value.loc['new'] = 3; value.name = 'n'; value.attrs['unit'] = 'kg'"),
    ("pd.DataFrame({'a': [2, 1]})", "value.sort_values('a', inplace=True); value['a'] = value['a'].astype(str)"),
    ("pd.DataFrame({'a': [2, 1], 'b': 0})", "value.set_index('a', inplace=True); del value['b']"),
    ("pd.Index([1, 2])", "value.name = 'n'"),
    ("pd.Categorical(['a', 'b'])", "value[0] = 'b'"),
]


@pytest.mark.parametrize(("code", "change"), CHANGES)
def test_a_change_in_place_comes_back(code, change):
    bridge = Bridge()
    value = eval(code, NAMES)
    received = bridge.send(value)
    exec(change, {**NAMES, "value": received})
    bridge.report_changes()
    assert facts(value) == facts(received) != facts(eval(code, NAMES))


class OwnFrame(pd.DataFrame):
    pass


def array_that_holds_itself():
    array = np.empty(1, object)
    array[0] = array
    return array


REFUSED = {
    "a NumPy value of dtype |V4": np.zeros(1, "V4"),
    "an array of type chararray": np.char.array(["a"]),
    "a pandas value of type OwnFrame": OwnFrame(),
    "the frequency <CustomBusinessDay>": pd.bdate_range("2024-01-01", periods=2, freq="C", weekmask="Mon"),
    "a value that is too large to copy": np.broadcast_to(0, 10**8),
    "an array or a frame that holds itself": array_that_holds_itself(),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_cannot_be_copied_truly_is_refused_with_the_cause(cause):
    with pytest.raises(CannotCross) as caught:
        Bridge().send(REFUSED[cause])
    assert str(caught.value) == cause


def test_a_change_of_size_is_refused():
    bridge = Bridge()
    bridge.send(np.arange(2)).resize(3, refcheck=False)
    with pytest.raises(CannotCross, match="size or dtype"):
        bridge.report_changes()


def test_a_change_to_one_of_two_arrays_that_only_overlap_is_refused():
    bridge = Bridge()
    numbers = np.arange(4)
    front, _ = bridge.send((numbers[:3], numbers[1:]))
    front += 1
    with pytest.raises(CannotCross, match="overlap"):
        bridge.report_changes()


def test_a_view_crosses_without_the_rest_of_its_array():
    table = np.array([[1, 987654321], [2, 987654321]])
    assert table[0, 1].tobytes() not in pack(Bridge().tests.encode(table[:, 0]))


@pytest.mark.parametrize("order", ["C", "F"])
def test_a_forged_view_shows_only_items_of_the_array_that_was_passed(order):
    table = np.array([[1, 99], [2, 99], [3, 99]], order=order)
    refused = 0
    for first in range(-2, 5):
        for step in (-2, -1, 0, 1, 2, 2**62, -(2**63)):
            codec = Bridge().tests
            codec.encode(table[:, 0])
            try:
                view = codec.decode(array_message("<i8", [2], bytes(16), ["view", 0, [0], first, [step]]))
            except MalformedMessage:
                refused += 1
            else:
                assert view.tolist() == [first + 1, first + step + 1]
    assert refused == 40


def message(layout, memory=None):
    return [MUTABLE_TAG, memory, ["bytes", pack(layout)]]


def array_message(dtype, shape, items, memory=None):
    return message(["numpy", ["array", "ndarray", True, [dtype, shape, items]]], memory)


def generator_message(position):
    layout = msgspec.msgpack.decode(library_values.contents(np.random.RandomState(0))[0])
    layout[1][1][1]["state"]["pos"] = ["int", hex(position)]
    return message(layout)


def series_message(values, length):
    return message(["pandas", ["series", values, ["range", [None], 0, length, 1], None, []]])


ONE = ["|i1", [1], b"\x01"]
WELL_FORMED = [array_message("<i8", [1], bytes(8)), generator_message(624), series_message(["numpy", ONE], 1)]
MALFORMED = {
    "pointers from bytes": array_message("|O", [1], bytes(range(200, 208))),
    "a dtype that is not listed": array_message("O,O", [1], bytes(16)),
    "a unit of no length": array_message("<M8[0s]", [1], bytes(8)),
    "too few bytes": array_message("<i8", [2], bytes(8)),
    "a shape that is worked out": array_message("<i8", [-1], bytes(8)),
    "countless items of no size": array_message("<U0", [10**12], b""),
    "countless records": array_message([["a", "<i8", [10**4]]], [10**6], []),
    "a class that is not listed": message(["numpy", ["array", "memmap", True, ONE]]),
    "a library that is not listed": message(["os", []]),
    "a position outside a generator's state": generator_message(10**6),
    "an index that is longer than its values": series_message(["numpy", ONE], 10**12),
    "a code that has no category": series_message(["categories", ONE, ["range", [None], 0, 1, 1], False], 1),
    "a time zone that is a path": series_message(["zoned", ["<M8[s]", [1], bytes(8)], ["zoneinfo", "../a"]], 1),
    "a number of another dtype": [NUMBER_TAG, "O", 1],
    "a function in place of a class": ["library type", "pandas", "read_pickle"],
}


@pytest.mark.parametrize("data", WELL_FORMED, ids=["array", "generator", "series"])
def test_a_well_formed_message_is_read(data):
    assert library_values.is_mutable(type(Bridge().tests.decode(data)))


@pytest.mark.parametrize("name", MALFORMED)
def test_a_malformed_message_is_refused(name):
    with pytest.raises(MalformedMessage):
        Bridge().tests.decode(MALFORMED[name])


def test_a_position_outside_the_shared_random_state_is_refused():
    state = numpy_seeding.current_state()
    with pytest.raises(ValueError, match="position"):
        numpy_seeding.adopt_state(state[:2496] + (10**6).to_bytes(4, "little") + state[2500:])


def places_in(layout):
    for position, part in enumerate(layout):
        yield layout, position
        if isinstance(part, list):
            yield from places_in(part)


@pytest.mark.filterwarnings("ignore")
def test_a_layout_with_one_part_of_another_is_refused_or_gives_a_listed_value():
    chance = random.Random(0)
    values = [eval(code, NAMES) for code in chance.sample(generated_arrays.VALUES, 60) if "(" in code]
    layouts = [
        msgspec.msgpack.decode(library_values.contents(v)[0]) for v in values if library_values.is_mutable(type(v))
    ]
    parts = [holder[position] for holder, position in places_in(layouts)] + [-1, 2**62, {}, 1.5]
    built = 0
    for _ in range(1500):
        layout = copy.deepcopy(chance.choice(layouts))
        holder, position = chance.choice(list(places_in(layout)))
        holder[position] = chance.choice(parts)
        try:
            value = Bridge().tests.decode(message(layout))
        except MalformedMessage:
            continue
        built += 1
        assert type(value).__module__.startswith(("numpy", "pandas"))
    assert 0 < built < 1000


def test_the_harness_imports_neither_library_by_itself():
    code = (
        "import sys, harness.cli.main, harness.runner.in_pytest.preload, harness.calls.reader\n"
        "print({'numpy', 'pandas', 'matplotlib'} & sys.modules.keys())"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
