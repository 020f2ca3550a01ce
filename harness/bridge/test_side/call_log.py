"""The record of one test's calls across the bridge."""

from dataclasses import dataclass, field


@dataclass
class CallLog:
    """What happened across the bridge during one test, kept to explain a failure."""

    exchanges: list[tuple[bytes, bytes]] = field(default_factory=list)
    printed: str = ""
    place: tuple[str, str] = ("", "")  # Where the module last raised or was stopped.
    raised: BaseException | None = None
    interruption: str = ""
    cannot_cross: str = ""
    lost_patch: str = ""  # One that a student's test made, and that the module process knows nothing of.
    import_problem: str = ""
    import_error: tuple[BaseException, str] | None = None  # From an import inside the test, with its explanation.
    doubt: str = ""  # Why plain pytest might pass this test, should it fail.
