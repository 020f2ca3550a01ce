"""The values of NumPy and pandas cross truly or are refused, and nothing but a listed one is built from a message."""

import pytest
from helpers import generated_arrays

from harness.bridge.protocol.codec import Codec
from harness.bridge.protocol.messages import Answer, AnswerKind, Interface, pack, read_answer

INTERFACE = Interface(provided=(), names={}, imported={}, classes=(), packages=())
NAMES = {}
exec(generated_arrays.IMPORTS + generated_arrays.FACTS, NAMES)
facts = NAMES["facts"]


class Side(Codec):
    def encode_other(self, value):
        return self.classes.by_name(value)


def crossed(value):
    frame = pack(Answer(AnswerKind.VALUE, Side(INTERFACE).encode(value)))
    return Side(INTERFACE).decode(read_answer(frame).value)


@pytest.mark.parametrize("code", generated_arrays.VALUES, ids=ascii)
def test_a_value_crosses_with_all_that_a_test_could_see(code):
    value = eval(code, NAMES)
    assert facts(crossed(value)) == facts(value)
