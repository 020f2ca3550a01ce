"""Runs listed calls in a confined process that holds one set of modules."""

import contextlib

import msgspec

from harness.bridge.protocol.messages import UNREADABLE, pack
from harness.files import Files
from harness.runner.explain.listing import Listing
from harness.runner.explain.trial import Trial, TrialOutcome, TrialSetup
from harness.runner.run_context import TRIAL_MAIN, RunContext
from harness.sandbox.process import Process, Stopped

_MOST_STOPS = 3


class NoOutcome(Exception):
    """A signal that trials have been stopped too often to go on with them."""


class TrialRunner:
    """A trial process, which is started at the first trial, and again after one that had to be stopped."""

    def __init__(self, context: RunContext, files: Files) -> None:
        self._context = context
        self._files = files
        self._resources = contextlib.ExitStack()
        self._process: Process | None = None
        self._outcomes: dict[Trial, TrialOutcome] = {}
        self._stops = 0

    def run(self, listing: Listing) -> TrialOutcome:
        """The outcome is empty if the listing cannot be run, or does not get to its end."""
        if not listing.is_complete:
            return TrialOutcome()
        trial = Trial(listing.program(), "".join(listing.typed()))
        if trial not in self._outcomes:
            self._outcomes[trial] = self._ask(trial)
        return self._outcomes[trial]

    def close(self) -> None:
        self._process = None
        self._resources.close()

    def _ask(self, trial: Trial) -> TrialOutcome:
        if self._stops >= _MOST_STOPS:
            raise NoOutcome
        try:
            process = self._process or self._start()
            frame = process.ask(pack(trial), self._context.limits_for(self._files).test_seconds)
            return msgspec.msgpack.decode(frame, type=TrialOutcome)
        except (Stopped, *UNREADABLE):
            self._stops += 1
            self.close()
            return TrialOutcome()

    def _start(self) -> Process:
        context = self._context
        folder = self._resources.enter_context(context.workspace(self._files))
        self._process = self._resources.enter_context(context.test_process(folder, [folder], entry=TRIAL_MAIN))
        self._process.send(pack(TrialSetup(context.interface, str(folder))))
        return self._process
