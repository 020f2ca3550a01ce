"""A chain of provided nodes crosses whole, however much longer it is than the recursion limit."""

import sys
import types

import msgspec
import pytest

from harness.bridge.protocol.codec import Codec
from harness.bridge.protocol.messages import Interface, pack
from harness.sandbox.frames import MalformedMessage

INTERFACE = Interface(provided=("given_nodes",), names={}, imported={}, classes=(), packages=())
NODES = """
import dataclasses, typing
class Plain:
    def __init__(self, value, left, right): self.value, self.left, self.right = value, left, right
class Slotted:
    __slots__ = ("value", "left", "right")
    __init__ = Plain.__init__
class Keyed(Plain):
    def __hash__(self): return hash(self.value[0])
@dataclasses.dataclass(frozen=True)
class Frozen:
    value: object
    left: object
    right: object
class Named(typing.NamedTuple):
    value: object
    left: object
    right: object
"""
LENGTH = 3000


@pytest.fixture(scope="module")
def nodes():
    module = sys.modules["given_nodes"] = types.ModuleType("given_nodes")
    exec(NODES, vars(module))
    yield module
    del sys.modules["given_nodes"]


def crossed(value):
    return Codec(INTERFACE).decode(msgspec.msgpack.decode(pack(Codec(INTERFACE).encode(value))))


@pytest.mark.parametrize("name", ["Plain", "Slotted", "Frozen", "Named"])
def test_a_tree_that_zigzags_with_a_leaf_at_each_level(nodes, name):
    kind = getattr(nodes, name)
    shared = ["shared"]
    top = None
    for number in range(LENGTH):
        children = [top, kind(-number, None, None)]
        top = kind([number, shared], *(children[::-1] if number % 2 else children))
    node = crossed(top)
    shared = node.value[1]
    for number in reversed(range(LENGTH)):
        assert (type(node), node.value[0]) == (kind, number)
        assert node.value[1] is shared
        node, leaf = (node.right, node.left) if number % 2 else (node.left, node.right)
        assert leaf.value == -number
    assert node is None


def test_a_path_of_nodes_that_hold_their_neighbours_in_sets(nodes):
    first = last = nodes.Keyed([0], None, set())
    for number in range(1, LENGTH):
        node = nodes.Keyed([number], last, set())
        last.right.add(node)
        last = node
    node = crossed(first)
    while node.right:
        (following,) = node.right
        assert following in node.right
        assert following.left is node
        node = following
    assert node.value == [LENGTH - 1]


PLAIN = ["provided", "given_nodes", "Plain"]


@pytest.mark.parametrize(
    "data", [["later", PLAIN], ["deep", ["later", PLAIN]], ["deep", 1, []], ["links", PLAIN, [], 1]]
)
def test_a_chain_whose_parts_do_not_fit_is_refused(nodes, data):
    with pytest.raises(MalformedMessage):
        Codec(INTERFACE).decode(data)
