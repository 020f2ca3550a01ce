"""Whatever a sandbox sends, the test process gets values of its own types, or else MalformedMessage is raised."""

import collections
import dataclasses
import datetime
import enum
import random
import socket
import sys
import types
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest
from helpers.long_run import sized
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.bridge.protocol import value_types
from harness.bridge.protocol.codec import Codec
from harness.bridge.protocol.messages import (
    UNREADABLE_ANSWER,
    Answer,
    AnswerKind,
    Extras,
    Interface,
    Op,
    Request,
    pack,
    read_answer,
    read_batch,
    read_request,
)
from harness.bridge.test_side.client import Client, Interrupted
from harness.runner.events import Done, read_event
from harness.sandbox.frames import FrameSocket, MalformedMessage

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=sized(usual=100, long=300))
INTERFACE = Interface(provided=("given_coins",), names={"work": ("f",)}, imported={}, classes=("Thing",), packages=())


@dataclasses.dataclass(frozen=True)
class Coin:
    cents: int

    def worth(self):
        return self.cents


@dataclasses.dataclass
class Purse:
    coins: list


class Side(enum.Enum):
    HEADS = 1


COIN = ["provided", "given_coins", "Coin"]
PURSE = ["provided", "given_coins", "Purse"]
VALUE_ERROR = ["error type", "builtins", "ValueError"]


@pytest.fixture(autouse=True, scope="module")
def provided_module():
    module = sys.modules["given_coins"] = types.ModuleType("given_coins")
    for kind in (Coin, Purse, Side):
        kind.__module__ = "given_coins"
        setattr(module, kind.__name__, kind)
    module.Path = Path  # As if it had imported this.
    yield
    del sys.modules["given_coins"]


def client_that_gets(*answers):
    """A client whose requests get these answers, in turn."""
    frames = [pack(answer) for answer in answers]

    def ask(request):
        if not frames:
            pytest.fail("the client made a request that it should not have")
        return frames.pop(0)

    with pytest.MonkeyPatch.context() as patch:  # A client replaces these two for good, so have them put back.
        patch.setattr(random.Random, "seed", random.Random.seed)
        patch.setattr(random, "seed", random.seed)
        return Client(INTERFACE, ask, "modules", salt="")


def decode(data):
    """Decode as the test process does."""
    return client_that_gets().codec.decode(data)


def described_class(operators=(), fields=None):
    return ["class", "work:Thing", "Thing", [], list(operators), [], fields]


# Frames.

WELL_FORMED_FRAMES = [
    (read_answer, b"\x92\x00\x07", Answer(AnswerKind.VALUE, 7)),
    (read_answer, pack([1, None, {"out": "hi"}]), Answer(AnswerKind.RAISED, None, Extras(out="hi"))),
    (read_request, pack([6, ["module", "work"], "f", [1]]), Request(Op.METHOD, ["module", "work"], "f", [1])),
    (read_batch, pack([b"one", b"two"]), [b"one", b"two"]),
    (read_event, pack(Done(error="oh")), Done(error="oh")),
]
MALFORMED_FRAMES = {
    "answer of an unknown kind": (read_answer, pack([99, None])),
    "answer without a kind": (read_answer, pack([])),
    "answer that is a map": (read_answer, pack({"kind": 0})),
    "answer whose output is no text": (read_answer, pack([0, None, {"out": 1}])),
    "answer whose text is not UTF-8": (read_answer, b"\x92\x00\xa1\xff"),
    "answer nested too deeply": (read_answer, b"\x92\x00" + b"\x92\xa4list" * 100_000 + b"\x00"),
    "request of an unknown kind": (read_request, pack([99])),
    "request whose name is no text": (read_request, pack([2, None, 5])),
    "request whose arguments are no list": (read_request, pack([6, None, "f", 1])),
    "batch that is no list": (read_batch, pack(b"one")),
    "batch of numbers": (read_batch, pack([1])),
    "event of an unknown kind": (read_event, pack({"type": 99})),
}


@pytest.mark.parametrize(("read", "frame", "expected"), WELL_FORMED_FRAMES)
def test_a_well_formed_frame_is_read(read, frame, expected):
    assert read(frame) == expected


@pytest.mark.parametrize("name", MALFORMED_FRAMES)
def test_a_malformed_frame_is_refused(name):
    read, frame = MALFORMED_FRAMES[name]
    with pytest.raises(MalformedMessage):
        read(frame)


@pytest.mark.parametrize(("read", "frame", "_"), WELL_FORMED_FRAMES)
def test_a_frame_that_is_cut_short_or_too_long_is_refused(read, frame, _):
    beginnings = [frame[:length] for length in range(len(frame))]
    for wrong in (*beginnings, frame + b"\x00"):
        with pytest.raises(MalformedMessage):
            read(wrong)


def test_an_oversized_frame_is_refused_before_it_is_read():
    ours, theirs = socket.socketpair()
    with ours, theirs:
        theirs.sendall(b"\xff\xff\xff\xff")
        theirs.shutdown(socket.SHUT_WR)
        with pytest.raises(MalformedMessage):
            FrameSocket(ours).receive()


# Values.

WELL_FORMED_VALUES = [
    (None, None),
    (True, True),
    (1.5, 1.5),
    ("text", "text"),
    (["int", "0x10000000000000000"], 2**64),
    (["str", b"\xed\xa0\x80"], "\ud800"),
    (["bytes", b"ab"], b"ab"),
    (["tuple", 1, ["list", 2]], (1, [2])),
    (["dict", "a", 1, "b", 2], {"a": 1, "b": 2}),
    (["set", 1], {1}),
    (["deque", 3, "a"], collections.deque("a", maxlen=3)),
    (["defaultdict", ["type", "list"], "a", 1], collections.defaultdict(list, a=1)),
    (["Fraction", 1, 3], Fraction(1, 3)),
    (["Decimal", "0.10"], Decimal("0.10")),
    (["date", 2024, 2, 29], datetime.date(2024, 2, 29)),
    (["type", "int"], int),
    (COIN, Coin),
    (pack(("given_coins:Coin", {"cents": 5})), Coin(5)),
    (["object", PURSE, "coins", ["list", 1]], Purse([1])),
    (["member", ["provided", "given_coins", "Side"], 1], Side.HEADS),
    (["error", VALUE_ERROR, "no", ["no"], []], ValueError("no")),
]
MALFORMED_VALUES = {
    "a map": {"a": 1},
    "a map that can be indexed like a list": {0: "list"},
    "a tuple in place of a list": ("list", 1),
    "no tag": [],
    "an unknown tag": ["eval", "1"],
    "an unknown tag inside": ["list", ["tuple", ["eval", "1"]]],
    "too many parts": ["int", "0x1", "0x2"],
    "an int without digits": ["int", "ten"],
    "bytes made from a length": ["bytes", 5],
    "a key without a value": ["dict", "a", 1, "b"],
    "a key that cannot be hashed": ["dict", ["list"], 1],
    "an impossible date": ["date", 2023, 2, 29],
    "an object that has not crossed": ["same", 3],
    "a lasting object that has not crossed": ["same", "key"],
    "a type that is not listed": ["type", "type"],
    "a module that is not provided": ["provided", "fractions", "Fraction"],
    "what a provided module has imported": ["provided", "given_coins", "Path"],
    "the insides of a provided function": ["provided", "given_coins", "Coin.__init__.__globals__"],
    "an object of a standard class": ["object", ["type", "list"]],
    "an object whose class is a function": ["object", ["provided", "given_coins", "Coin.worth"]],
    "a member of a class that is no enum": ["member", COIN, 5],
    "a member that the enum lacks": ["member", ["provided", "given_coins", "Side"], 2],
    "an attribute with a special name": ["object", PURSE, "__special__", 1],
    "an attribute whose name is no text": ["object", PURSE, 1, 1],
    "a compact value of a mutable class": pack(("given_coins:Purse", {"coins": 1})),
    "a compact value that holds a list": pack(("given_coins:Coin", {"cents": [1]})),
    "a compact value with a special attribute": pack(("given_coins:Coin", {"cents": 1, "__special__": 1})),
    "a compact value that is cut short": pack(("given_coins:Coin", {"cents": 5}))[:-1],
    "code as a dataclass's field": ["record", "dataclass", "Name", "x=__import__('os')"],
    "code as a named tuple's field": ["record", "tuple", "Name", "x): pass"],
    "a special name as a dataclass's field": ["record", "dataclass", "Name", "__call__"],
    "a private name as an enum's member": ["record", "enum", "Name", "_hidden", 1],
    "bytes as an enum's value": ["record", "enum", "Name", "A", b"bytes"],
    "an exception of a standard class that is none": ["error", ["type", "list"], "", [], []],
    "an exception of a provided class that is none": ["error", PURSE, "", [], []],
    "an exception whose class is a stand-in": ["error", ["class", "k", "E", [VALUE_ERROR], [], [], None], "", [], []],
    "an exception whose text is a number": ["error", VALUE_ERROR, 1, [], []],
    "a handle of a standard class": ["handle", "1", ["type", "int"], None],
    "a handle whose key is a number": ["handle", 1, described_class(), None],
    "a class that was never described": ["class", "work:Thing"],
    "a class with half a description": ["class", "work:Thing", "Thing", []],
    "a module that is not submitted": ["module", "os"],
}


@pytest.mark.parametrize(("data", "expected"), WELL_FORMED_VALUES, ids=ascii)
def test_a_well_formed_value_is_decoded(data, expected):
    value = decode(data)
    assert type(value) is type(expected)
    assert repr(value) == repr(expected)


@pytest.mark.parametrize("name", MALFORMED_VALUES)
def test_a_malformed_value_is_refused(name):
    with pytest.raises(MalformedMessage):
        decode(MALFORMED_VALUES[name])


def test_a_value_that_is_nested_too_deeply_is_refused():
    data = 0
    for _ in range(sys.getrecursionlimit()):
        data = ["list", data]
    with pytest.raises(MalformedMessage):
        decode(data)


def test_an_object_that_is_sent_twice_is_one_object():
    first, second = decode(["tuple", ["list", 1], ["same", 0]])
    assert first == [1]
    assert first is second


def test_a_method_of_a_provided_class_cannot_be_replaced():
    coin = decode(pack(("given_coins:Coin", {"cents": 1, "worth": 100})))
    assert coin.worth() == 1


def test_an_exception_gets_only_public_attributes_that_are_no_methods():
    attributes = ["line", 3, "_hidden", 1, "with_traceback", 1]
    assert vars(decode(["error", VALUE_ERROR, "", [], attributes])) == {"line": 3}


@pytest.mark.parametrize(
    "name",
    [
        ("builtins", "KeyboardInterrupt"),
        ("builtins", "dict"),
        ("unittest.case", "SkipTest"),
        ("_pytest.outcomes", "Exit"),
        ("pytest", "skip"),
    ],
)
def test_no_exception_can_steer_pytest(name):
    assert type(decode(["error", ["error type", *name], "", [], []])) is Exception


def test_a_stand_in_gets_only_the_listed_operators():
    kind = decode(described_class(operators=["__len__", "__del__"]))
    assert "__len__" in vars(kind)
    assert "__del__" not in vars(kind)


def test_a_stand_in_is_no_dataclass_if_a_field_has_a_special_name():
    assert dataclasses.is_dataclass(decode(described_class(fields=["size"])))
    assert not dataclasses.is_dataclass(decode(described_class(fields=["__call__"])))


# Whole answers, as a test meets them.

MALFORMED_ANSWERS = {
    "a malformed frame": [99],
    "a malformed value": Answer(AnswerKind.VALUE, ["eval", "1"]),
    "a number that is raised": Answer(AnswerKind.RAISED, 1),
    "a warning that is text": Answer(AnswerKind.VALUE, None, Extras(warned=["text"])),
    "a change to an object that has not crossed": Answer(AnswerKind.VALUE, None, Extras(changed=[(3, [])])),
    "a kept object that has not crossed": Answer(AnswerKind.VALUE, None, Extras(kept=[(3, "key")])),
    "an unknown kind of input": Answer(AnswerKind.WANTS_INPUT, ["close", None]),
}


def test_a_well_formed_answer_gives_a_result_and_changes_the_argument():
    client = client_that_gets(Answer(AnswerKind.VALUE, 7, Extras(changed=[(0, [1, 2])])))
    numbers = [2, 1]
    assert client.request(Op.METHOD, None, "f", [numbers]) == 7
    assert numbers == [1, 2]


@pytest.mark.parametrize("name", MALFORMED_ANSWERS)
def test_a_malformed_answer_interrupts_the_test(name):
    client = client_that_gets(MALFORMED_ANSWERS[name])
    with pytest.raises(Interrupted, match=UNREADABLE_ANSWER):
        client.request(Op.METHOD, None, "f")


def test_a_malformed_batch_of_items_interrupts_the_test():
    client = client_that_gets(
        Answer(AnswerKind.VALUE, ["handle", "1", described_class(operators=["__iter__", "__next__"]), None]),
        Answer(AnswerKind.VALUE, ["handle", "1", ["class", "work:Thing"], None]),
        Answer(AnswerKind.VALUE, ["tuple", "no list", True]),
    )
    iterator = client.request(Op.METHOD, None, "f")
    with pytest.raises(Interrupted, match=UNREADABLE_ANSWER):
        list(iterator)


# Random data.

TAGS = [*value_types.MUTABLE, *value_types.IMMUTABLE]
TAGS += ["int", "str", "bytes", "same", "copy", "type", "provided", "error type", "record"]
TAGS += ["object", "fields", "member", "error", "handle", "class", "module", "method"]
NAMES = ["given_coins", "Coin", "Path", "work", "Thing", "x", "enum", "frozen", "dataclass"]
NAMES += ["builtins", "os", "system", "eval", "ValueError", "__class__"]
ATOMS = st.none() | st.booleans() | st.integers(-3, 300) | st.floats() | st.binary(max_size=6)


def tagged_lists(parts):
    return st.builds(lambda tag, rest: [tag, *rest], st.sampled_from(TAGS), st.lists(parts, max_size=5))


RANDOM_DATA = tagged_lists(st.recursive(ATOMS | st.sampled_from(TAGS + NAMES), tagged_lists))
HASHABLE = st.none() | st.booleans() | st.integers() | st.text() | st.binary() | st.fractions() | st.dates()
VALUES = st.recursive(
    HASHABLE | st.floats(allow_nan=False) | st.decimals(allow_nan=False) | st.builds(Coin, st.integers()),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(HASHABLE, inner) | st.sets(HASHABLE),
    max_leaves=12,
)
TYPE_BY_TAG = {tag: immutable.kind for tag, immutable in value_types.IMMUTABLE.items()}
TYPE_BY_TAG |= value_types.MUTABLE | {"int": int, "str": str, "bytes": bytes}


def places_in(data):
    """Each part of encoded data, at any depth, as the list that holds it and its position there."""
    for position in range(1, len(data)):
        yield data, position
        if isinstance(data[position], list) and data[position][0] not in ("int", "str", "bytes"):
            yield from places_in(data[position])


@SEEDED
@given(VALUES)
def test_a_random_value_survives_the_crossing(value):
    frame = pack(Answer(AnswerKind.VALUE, Codec(INTERFACE).encode(value)))
    received = decode(read_answer(frame).value)
    assert received == value
    assert type(received) is type(value)


@SEEDED
@given(VALUES, st.sampled_from(sorted(MALFORMED_VALUES.keys() - {"an object that has not crossed"})), st.data())
def test_a_random_value_with_one_malformed_part_is_refused(value, name, choices):
    data = Codec(INTERFACE).encode([value])
    holder, position = choices.draw(st.sampled_from(list(places_in(data))))
    holder[position] = MALFORMED_VALUES[name]
    with pytest.raises(MalformedMessage):
        decode(data)


@SEEDED
@given(RANDOM_DATA)
def test_random_data_is_refused_or_gives_the_type_that_its_tag_names(data):
    try:
        value = decode(data)
    except MalformedMessage:
        return
    tag = data[0]
    if tag in TYPE_BY_TAG:
        assert type(value) is TYPE_BY_TAG[tag]
    elif tag == "type":
        assert value in value_types.TYPES.values()
    elif tag == "error type":
        assert issubclass(value, Exception)
    else:
        assert not isinstance(value, (types.BuiltinFunctionType, types.FunctionType))
        assert value not in sys.modules.values()


@SEEDED
@given(st.lists(st.binary(max_size=4) | ATOMS, max_size=3) | RANDOM_DATA | ATOMS)
def test_a_random_frame_is_a_batch_just_if_it_is_a_list_of_bytes(content):
    frame = pack(content)
    if isinstance(content, list) and all(isinstance(item, bytes) for item in content):
        assert read_batch(frame) == content
    else:
        with pytest.raises(MalformedMessage):
            read_batch(frame)


@SEEDED
@given(st.integers(-3, 12) | ATOMS, RANDOM_DATA)
def test_a_random_frame_is_an_answer_just_if_it_starts_with_a_known_kind(kind, value):
    frame = pack([kind, value])
    if type(kind) is int and kind in list(AnswerKind):
        assert pack(read_answer(frame)) == pack(Answer(AnswerKind(kind), value))
    else:
        with pytest.raises(MalformedMessage):
            read_answer(frame)
