"""The record of one test's calls across the bridge."""

from dataclasses import dataclass, field

from harness.bridge.interpreter.locations import NO_LOCATION, Location


@dataclass
class CallLog:
    """What happened across the bridge during one test, kept to explain a failure."""

    exchanges: list[tuple[bytes, bytes]] = field(default_factory=list)  # Each request, with its answer.
    printed: str = ""  # The end of what the module printed.
    location: Location = NO_LOCATION  # Where the module last raised or was stopped.
    raised: BaseException | None = None  # What the module last raised.
    interruption: str = ""  # Why the test could not go on.
    cannot_cross: str = ""  # The first thing that the test needed and the bridge does not offer.
    lost_patch: str = ""  # A patch that a student's test made, and that the module process knows nothing of.
    import_problem: str = ""  # Why a name that the test used could not be imported.
    import_error: tuple[BaseException, str] | None = None  # From an import inside the test, with its explanation.
    doubt: str = ""  # Why plain pytest might pass this test, should it fail.
