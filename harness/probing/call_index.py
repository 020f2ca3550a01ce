"""One function's calls in the probes of its topic, and which of them are of each kind."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from harness.calls import conditions
from harness.calls.history import Histories
from harness.calls.kinds import Kind
from harness.calls.signatures import Signature
from harness.calls.steps import Call
from harness.calls.values import Named
from harness.probing.kind_candidates import candidate_kinds
from harness.probing.topic import Topic

_NEARLY_ALL = 0.9
_FEWEST_FOR_A_PATTERN = 4  # Wrong calls of one kind, unless all of that kind are wrong.
_FEWEST_FOR_TWO_KINDS = 8  # There are so many pairs that a few wrong calls fit one by chance.

CallSet = int  # A set of the index's calls, with one bit for each.


class _Site(NamedTuple):
    """Where a call is made."""

    probe: int  # In `Topic.all`.
    position: int


class Pattern(NamedTuple):
    """One or two kinds, which together describe calls that show a fault."""

    kinds: tuple[Kind, ...]
    precision: float  # The share of those calls that show it.

    @property
    def words(self) -> str:
        return " and ".join(kind.words for kind in self.kinds)


class CallIndex:
    """The calls of one function or method, sorted into kinds."""

    def __init__(self, topic: Topic, callee: Named, signature: Signature, changers: Sequence[str]) -> None:
        self.topic = topic
        self.callee = callee
        self.calls: list[Call] = []
        self._sites: list[_Site] = []
        for number, probe in enumerate(topic.all):
            for position, call in enumerate(probe.calls):
                if call.step.callee == callee:
                    self.calls.append(call)
                    self._sites.append(_Site(number, position))
        self.of_the_suites = _call_set(site.probe < len(topic.from_suites) for site in self._sites)
        self._counted = _call_set(True for _ in self._sites) & ~self.of_the_suites or self.of_the_suites
        families = candidate_kinds(signature, self.calls, changers)
        members = self._members([kind for family in families for kind in family])
        meaningful = [kind for kind in members if self._is_meaningful(kind, members)]
        self.members = self._distinct({kind: members[kind] for kind in meaningful})
        self.families = [[kind for kind in family if kind in self.members] for family in families]

    def share(self, calls: CallSet) -> float:
        """The share of the generated calls that are in the set, or without any, of the suites' calls."""
        return (calls & self._counted).bit_count() / self._counted.bit_count()

    def share_of_probes(self, wrong: Mapping[int, int]) -> float:
        """Of the generated probes that make such a call, or without any, of the suites', the share that are wrong."""
        callers = {site.probe for site in self._sites}
        counted = {probe for probe in callers if probe >= len(self.topic.from_suites)} or callers
        return len(counted.intersection(wrong)) / len(counted)

    def suspects(self, wrong: Mapping[int, int]) -> CallSet:
        """The calls that can have caused a fault. `wrong` has the position at which each wrong probe goes wrong."""
        latest: dict[int, int] = {}
        for number, site in enumerate(self._sites):
            if site.position <= wrong.get(site.probe, -1):
                latest[site.probe] = number
        return sum(1 << number for number in latest.values())

    def pattern(self, wrong: Mapping[int, int], precision: float) -> Pattern | None:
        """The kind, or else the pair, that has the most suspects among those that are at least so precise."""
        suspects = self.suspects(wrong)
        # What follows the first wrong step of a probe was not compared.
        compared = _call_set(site.position <= wrong.get(site.probe, site.position) for site in self._sites)
        singles = {(kind,): calls & compared for kind, calls in self.members.items() if calls & suspects}
        pairs = {(*a, *b): singles[a] & singles[b] for a, b in itertools.combinations(singles, 2)}
        for candidates in (singles, pairs):
            fitting = {}
            for kinds, calls in candidates.items():
                hits = (calls & suspects).bit_count()
                if hits >= precision * calls.bit_count() and _is_no_accident(kinds, hits, calls.bit_count()):
                    fitting[Pattern(kinds, hits / calls.bit_count())] = hits
            if fitting:
                return max(fitting, key=lambda pattern: (fitting[pattern], pattern.precision))
        return None

    def narrowest_kind(self, wrong: Mapping[int, int]) -> Kind | None:
        """The kind with the fewest calls that has all of the suspects."""
        suspects = self.suspects(wrong)
        holding = [kind for kind, calls in self.members.items() if suspects and calls & suspects == suspects]
        return min(holding, key=lambda kind: self.members[kind].bit_count(), default=None)

    def _members(self, kinds: list[Kind]) -> dict[Kind, CallSet]:
        """Each kind's calls."""
        verdicts: dict[Kind, list[bool]] = {kind: [] for kind in kinds}
        for probe in self.topic.all:
            histories = Histories()
            for call in probe.calls:
                if call.step.callee == self.callee:
                    for kind, included in verdicts.items():
                        included.append(kind.includes(call, histories.before(call.step)))
                histories.add(call)
        return {kind: _call_set(included) for kind, included in verdicts.items()}

    def _is_meaningful(self, kind: Kind, members: Mapping[Kind, CallSet]) -> bool:
        """Two methods' arguments are compared only if some test gives both the same value, as it does a key."""
        if kind.name not in conditions.GIVEN:
            return True
        return bool(members[replace(kind, name="given")] & self.of_the_suites)

    def _distinct(self, members: Mapping[Kind, CallSet]) -> dict[Kind, CallSet]:
        """Without each kind that has no call, nearly all, or the same as an earlier one."""
        first_with: dict[CallSet, Kind] = {}
        for kind, calls in members.items():
            if 0 < calls.bit_count() < _NEARLY_ALL * len(self.calls):
                first_with.setdefault(calls, kind)
        return {kind: calls for calls, kind in first_with.items()}


def _call_set(included: Iterable[bool]) -> CallSet:
    return sum(1 << number for number, is_included in enumerate(included) if is_included)


def _is_no_accident(kinds: tuple[Kind, ...], hits: int, calls: int) -> bool:
    if len(kinds) > 1:
        return hits >= _FEWEST_FOR_TWO_KINDS
    return hits >= _FEWEST_FOR_A_PATTERN or hits == calls
