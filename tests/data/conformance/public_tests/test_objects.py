import copy
import dataclasses

import pytest
from given import Animal, Coin, Jar
from objects import *  # noqa: F403
from objects import Account, BankError, Dog, Hand, Loan, Log, Money, Node, Overdrawn, Point, Savings, Size, Stack, Till

SHARED = Account("shared", 10)


@pytest.fixture(scope="module")
def account():
    return Account("Ada", 10)


def test_attribute_is_read_and_set(account):
    account.owner = "Bo"
    assert (account.owner, account.label()) == ("Bo", "Bo")
    assert not hasattr(account, "colour")


def test_property(account):
    account.balance = 5
    assert account.balance == 5


def test_class_constant():
    assert Account.FEE == SHARED.FEE == 2


def test_class_attribute_changes():
    before = Account.opened
    Account("Ada")
    assert Account.opened == before + 1


def test_class_method():
    assert type(Savings.joint("Ada", "Bo")) is Savings


def test_static_method():
    assert Account.is_valid("Ada") and SHARED.is_valid("Bo")


def test_method_returns_self():
    assert SHARED.withdraw(0) is SHARED


def test_inheritance():
    assert isinstance(Loan("Ada"), Account) and issubclass(Loan, Account)
    assert not isinstance(Account("Ada"), Loan)


def test_provided_base_class():
    assert isinstance(Dog(), Animal)
    assert Dog().greet() == "woof!"


def test_own_exception_and_its_base():
    with pytest.raises(BankError):
        Account("Ada").withdraw(5)


def test_own_exception_message_and_attribute():
    with pytest.raises(Overdrawn, match="short by 5") as caught:
        Account("Ada").withdraw(5)
    assert caught.value.short == 5


def test_with():
    with Account("Ada") as opened:
        assert not opened.closed
    assert opened.closed


def test_with_swallows_an_exception():
    with Account("Ada"):
        raise KeyError("inside")


def test_equality():
    assert Money(5) == Money(5) and Money(5) != Money(6)


def test_equality_with_a_plain_value():
    assert Money(5) == 5


def test_ordering():
    assert [money.cents for money in sorted([Money(2), Money(1)])] == [1, 2]
    assert Money(2) >= Money(1)


def test_hash():
    assert len({Money(1), Money(1)}) == 1


def test_arithmetic():
    assert (Money(1) + Money(2)).cents == sum([Money(1), Money(2)]).cents == 3


def test_negation():
    assert (-Money(1)).cents == -1


def test_str():
    assert str(Money(5)) == f"{Money(5)}" == "5c"


def test_repr():
    assert repr([Money(5)]) == "[Money(5)]"


def test_len_and_truth():
    assert len(Stack([1, 2])) == 2 and not Stack([])


def test_in():
    assert 1 in Stack([1]) and 2 not in Stack([1])


def test_indexing_and_iteration():
    stack = Stack([1, 2, 3])
    assert (stack[0], stack[1:], list(stack)) == (1, [2, 3], [1, 2, 3])


def test_item_assignment():
    stack = Stack([1])
    stack[0] = 7
    assert stack.items() == [7]


def test_constructor_copies_its_list():
    items = [1]
    stack = Stack(items)
    items.append(2)
    assert stack.items() == [1]


def test_result_is_a_copy():
    stack = Stack([1])
    stack.items().append(2)
    assert stack.items() == [1]


def test_kept_list_stays_shared():
    lines = []
    log = Log(lines)
    log.add("a")
    log.lines.append("b")
    log.add("c")
    assert lines == ["a", "b", "c"] and log.lines is lines


def test_kept_provided_object_stays_shared():
    jar = Jar(Coin(1))
    till = Till(jar)
    jar.coins.append(Coin(2))
    assert till.take() == Coin(2)
    assert jar.total() == 1


def test_linked_structure():
    tail = Node(2)
    head = Node(1, tail)
    assert reverse(head) is tail  # noqa: F405
    assert tail.next is head and head.next is None


def test_deep_copy():
    money = Money(3)
    twin = copy.deepcopy(money)
    assert twin is not money and twin == money


def test_own_enum():
    assert [(size.name, size.value) for size in Size] == [("SMALL", 1), ("LARGE", 2)]
    assert Size(2) is Size.LARGE is Size["LARGE"]


def test_own_dataclass():
    assert Point(1) == Point(x=1, y=0)
    assert dataclasses.asdict(Point(1)) == {"x": 1, "y": 0}


def test_own_named_tuple():
    start, end = span = span_of([3, 1])  # noqa: F405
    assert isinstance(span, tuple) and span == (1, 3)
    assert (start, end, span.end, span._asdict()) == (1, 3, 3, {"start": 1, "end": 3})


def test_subclass_of_list():
    hand = Hand([1, 3])
    hand.append(2)
    assert isinstance(hand, list) and hand == [1, 3, 2] and hand.best() == 3
