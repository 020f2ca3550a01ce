"""The record of one test's calls across the bridge."""

from collections import deque
from dataclasses import dataclass, field
from types import CodeType
from typing import NamedTuple

from harness.bridge.interpreter.locations import NO_LOCATION, Location

Exchange = tuple[bytes, bytes]  # A request, with its answer.

_MOST_EARLIER_EXCHANGES = 4000
_LARGEST_EARLIER_EXCHANGE = 10_000  # Bytes.


class CallOrigin(NamedTuple):
    """Where a test made a call, and with which objects. It holds none of them, since that would keep them shared."""

    code: CodeType | None = None
    instruction: int = 0  # As a frame's `f_lasti`.
    arguments: tuple[int, ...] = ()  # The id() of each.
    result: int = 0  # Its id().
    seed: object = None  # The last that the test has given to `random.seed`.


@dataclass
class CallLog:
    """What happened across the bridge during one test, kept to explain a failure."""

    exchanges: list[Exchange] = field(default_factory=list)
    origins: dict[int, CallOrigin] = field(default_factory=dict)  # By the position of each call's last exchange.
    # The last ones before this test, since student code may keep something from one test to the next.
    earlier_exchanges: deque[Exchange] = field(default_factory=lambda: deque(maxlen=_MOST_EARLIER_EXCHANGES))
    shares_code: bool = False  # The test has lent a function or object, or awaited one of the module's.
    printed: str = ""  # The end of what the module printed.
    location: Location = NO_LOCATION  # Where the module last raised or was stopped.
    raised: BaseException | None = None  # What the module last raised.
    interruption: str = ""  # Why the test could not go on.
    cannot_cross: str = ""  # The first thing that the test needed and the bridge does not offer.
    lost_patch: str = ""  # A patch that a student's test made, and that the module process knows nothing of.
    import_problem: str = ""  # Why a name that the test used could not be imported.
    import_error: tuple[BaseException, str] | None = None  # From an import inside the test, with its explanation.
    doubt: str = ""  # Why plain pytest might pass this test, should it fail.

    def following(self) -> "CallLog":
        """An empty log for the next test. It takes over this one's exchanges as earlier ones, if they can be listed."""
        if self.shares_code:
            return CallLog(earlier_exchanges=self.earlier_exchanges)
        for request, answer in self.exchanges[-_MOST_EARLIER_EXCHANGES:]:
            if len(request) + len(answer) <= _LARGEST_EARLIER_EXCHANGE:
                self.earlier_exchanges.append((request, answer))
        return CallLog(earlier_exchanges=self.earlier_exchanges)
