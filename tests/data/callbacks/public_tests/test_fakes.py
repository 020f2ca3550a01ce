import io
import itertools
from types import SimpleNamespace
from unittest import mock

import dice
import higher
import shop


class Greedy(dice.Player):
    def choose(self):
        return 5


class Colour:
    def __init__(self, name):
        self.name = name

    def __eq__(self, other):
        return self.name == other.name

    def __hash__(self):
        return len(self.name)


def test_subclass_of_a_provided_class():
    assert higher.play(Greedy()) == 10


def test_mock_with_a_spec():
    player = mock.Mock(spec=dice.Player)
    player.twice.return_value = 3
    assert higher.play(player) == 3


def test_mock_records_its_calls():
    client = mock.Mock()
    client.session.get.return_value.json.return_value = {"tea": 2}
    assert shop.fetch(client) == 2
    client.session.get.assert_called_once_with("/prices", timeout=5)


def test_side_effects():
    assert higher.total(2, mock.Mock(side_effect=[1, 2])) == 3
    assert higher.attempt(mock.Mock(side_effect=OSError("down"))) == "OSError: down"


def test_namespace():
    response = SimpleNamespace(json=lambda: {"tea": 3})
    assert shop.fetch(SimpleNamespace(session=SimpleNamespace(get=lambda path, timeout: response))) == 3


def test_file():
    source = io.StringIO("one two\nthree")
    assert higher.first_word(source) == "one"
    assert source.closed


def test_iterator_is_read_no_further_than_needed():
    numbers = itertools.count()
    assert higher.take(2, numbers) == [0, 1]
    assert next(numbers) == 2


def test_equality_and_hash():
    assert higher.distinct([Colour("red"), Colour("red"), Colour("tan")]) == 2


def test_fake_comes_back():
    red = Colour("red")
    assert higher.same({red: [red]}) == {red: [red]}
    assert higher.same(red) is red


def test_tee():
    assert higher.neighbours(iter([1, 2, 3])) == [(1, 2), (2, 3)]


def test_what_a_mock_says_of_itself():
    assert higher.describe(mock.Mock(__name__="pay")) == ("pay", False)
    assert higher.describe(mock.AsyncMock()) == ("AsyncMock", True)


def test_sentinels():
    for marker in (object(), mock.sentinel.marker):
        assert higher.same(marker) is marker
