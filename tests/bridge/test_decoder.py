"""Whatever a sandbox sends, the test process gets plain values of its own types or a Garbled error."""

import contextlib
import socket
import sys
import types
from dataclasses import dataclass

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.bridge.protocol import value_types
from harness.bridge.protocol.codec import Codec
from harness.bridge.protocol.messages import Interface, pack, read_answer, read_batch, read_request
from harness.bridge.test_side.stand_in_codec import StandInCodec
from harness.runner.events import read_event
from harness.sandbox.frames import FrameSocket, MalformedMessage

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=300)
INTERFACE = Interface(("given_coins",), {"work": ("f",)}, {}, ("Thing",), ())


@dataclass(frozen=True)
class Coin:
    cents: int

    def worth(self):
        return self.cents


@pytest.fixture(autouse=True, scope="module")
def provided_module():
    module = sys.modules["given_coins"] = types.ModuleType("given_coins")
    Coin.__module__, module.Coin, module.sys = "given_coins", Coin, sys
    yield
    del sys.modules["given_coins"]


class Caller:
    muted = True

    def module(self, name):
        return name

    def note_look_inside(self, name, frame):
        pass

    def method(self, subject, name):
        return name


WORDS = [
    *value_types.MUTABLE,
    *value_types.IMMUTABLE,
    "int",
    "str",
    "bytes",
    "same",
    "type",
    "provided",
    "error type",
    "record",
]
WORDS += ["object", "fields", "member", "error", "handle", "class", "module", "method", "given_coins", "Coin", "enum"]
WORDS += ["builtins", "os", "system", "eval", "ValueError", "frozen", "dataclass", "__class__", "work", "Thing", "x"]
ATOMS = st.none() | st.booleans() | st.integers(-3, 300) | st.floats() | st.binary(max_size=6) | st.sampled_from(WORDS)
MESSAGES = st.recursive(
    ATOMS, lambda inner: st.builds(lambda tag, rest: [tag, *rest], st.sampled_from(WORDS), st.lists(inner, max_size=5))
)
HASHABLE = st.none() | st.booleans() | st.integers() | st.text() | st.binary() | st.fractions() | st.dates()
VALUES = st.recursive(
    HASHABLE | st.floats(allow_nan=False) | st.decimals(allow_nan=False) | st.builds(Coin, st.integers()),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(HASHABLE, inner) | st.sets(HASHABLE),
    max_leaves=12,
)


@SEEDED
@given(MESSAGES)
def test_malformed_values_are_refused_or_harmless(message):
    with contextlib.suppress(MalformedMessage):
        value = StandInCodec(INTERFACE, Caller()).decode(message)
        assert not isinstance(value, (types.ModuleType, types.BuiltinFunctionType, types.FunctionType))


@SEEDED
@given(st.binary(max_size=40) | MESSAGES.map(pack))
def test_malformed_frames_are_refused(frame):
    for read in (read_answer, read_request, read_batch, read_event):
        with contextlib.suppress(MalformedMessage):
            assert read(frame) is not None


@SEEDED
@given(VALUES)
def test_values_survive_the_crossing(value):
    sent = read_answer(pack([0, Codec(INTERFACE).encode(value)])).value
    received = Codec(INTERFACE).decode(sent)
    assert received == value and type(received) is type(value)


@pytest.mark.parametrize(
    "message",
    [
        ["provided", "os", "system"],
        ["provided", "given_coins", "sys"],
        ["provided", "given_coins", "Coin.__init__.__globals__"],
        ["type", "type"],
        ["object", ["type", "list"]],
        ["object", ["provided", "given_coins", "Coin"], "__class__", 1],
        ["record", "dataclass", "Name", "x=__import__('os')"],
        ["record", "tuple", "Name", "x): pass"],
        ["error", ["type", "list"], "", [], []],
        ["same", 3],
        ["handle", "1", ["type", "int"], None],
        {"a": 1},
        [],
    ],
)
def test_known_tricks_are_refused(message):
    with pytest.raises(MalformedMessage):
        StandInCodec(INTERFACE, Caller()).decode(message)


def test_a_method_of_a_provided_class_cannot_be_replaced():
    coin = Codec(INTERFACE).decode(pack(("given_coins:Coin", {"cents": 1, "worth": 100})))
    assert coin.worth() == 1


@pytest.mark.parametrize("name", [("builtins", "KeyboardInterrupt"), ("unittest.case", "SkipTest"), ("pytest", "skip")])
def test_no_exception_can_steer_pytest(name):
    assert type(Codec(INTERFACE).decode(["error", ["error type", *name], "", [], []])) is Exception


def test_deep_nesting_is_refused():
    with pytest.raises(MalformedMessage):
        Codec(INTERFACE).decode(read_answer(b"\x92\x00" + b"\x92\xa4list" * 100_000 + b"\x00").value)


def test_an_oversized_frame_is_refused_before_it_is_read():
    ours, theirs = socket.socketpair()
    with ours, theirs, pytest.raises(MalformedMessage):
        theirs.sendall(b"\xff\xff\xff\xff")
        FrameSocket(ours).receive()
