"""Whether a student's fault may be scored as a bug. It must be one that other students' tests can be expected to find.

A fault that was planted on inputs that only its author knows fits no kind of call, and shows on few probes.
"""

from collections.abc import Mapping

from harness.probing.call_index import CallIndex

_COMMON = 0.1  # Of the generated calls. Twenty checks at random are then likely to meet one.
_COMMON_IF_THE_SUITES_SEE_IT = 0.02
_MOST_OF_A_KIND = 0.5


def is_fair(wrong: Mapping[int, int], index: CallIndex) -> bool:
    """`wrong` has the position of the first wrong step in each probe that the program gets wrong."""
    suspects = index.suspects(wrong)
    share = index.share(suspects)
    if share >= _COMMON:
        return True
    if share >= _COMMON_IF_THE_SUITES_SEE_IT and suspects & index.of_the_suites:
        return True
    return index.pattern(wrong, _MOST_OF_A_KIND) is not None
