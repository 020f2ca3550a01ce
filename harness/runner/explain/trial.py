"""What the grader and a process that tries out listed calls say to each other."""

from msgspec import Struct

from harness.bridge.protocol.messages import Interface


class TrialSetup(Struct, frozen=True):
    """The first message to that process."""

    interface: Interface
    folder: str  # Where the modules' files are.


class Trial(Struct, frozen=True):
    """A program to run on freshly imported modules."""

    program: str
    typed: str


class TrialOutcome(Struct, frozen=True, kw_only=True):
    """What the program's last line did. If an earlier line raised, all is empty."""

    returned: tuple[str, ...] = ()  # Its value: by content, and with the student's objects opaque.
    raised: str = ""
    printed: tuple[str, ...] = ()  # The end of the output: with the prompts of `input`, and without.
    used_random: bool = False
    ended_without_return: str = ""  # The student's function that it called, if that ran off its end.
