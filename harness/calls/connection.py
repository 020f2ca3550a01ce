"""A module process to which the grader sends its own requests."""

import sys
from collections.abc import Iterable

from harness.assignment.model import Limits
from harness.bridge.protocol.messages import TYPES_NOTHING, AnswerKind, Op, Request, op_of, pack
from harness.runner.module_process import ModuleProcess
from harness.runner.responders import CallAllowance, ModuleResponder


class Connection:
    """Requests to one module process, under the rubric's limits for a call."""

    def __init__(self, process: ModuleProcess, limits: Limits) -> None:
        self.process = process
        self._responder = ModuleResponder(process, limits, {}, _no_limit_on_calls)
        self._waits_for_input = False

    @property
    def is_usable(self) -> bool:
        return not (self._responder.stopped or self._waits_for_input)

    def ask(self, request: bytes) -> bytes:
        answer = self._responder.answer(request)
        if op_of(answer) == AnswerKind.WANTS_INPUT:
            self._waits_for_input = True
        return answer

    def import_modules(self, modules: Iterable[str]) -> bool:
        """Import these modules, and say whether that worked."""
        for module in modules:
            answer = self.ask(pack(Request(Op.IMPORT, None, module)))
            while op_of(answer) == AnswerKind.WANTS_INPUT:
                self._waits_for_input = False
                answer = self.ask(pack(Request(Op.TYPED, None, "OSError", [TYPES_NOTHING])))
            if op_of(answer) != AnswerKind.VALUE:
                return False
        return True


def _no_limit_on_calls(case: str, used: int) -> CallAllowance:
    return CallAllowance(calls=sys.maxsize, items=sys.maxsize, callbacks=sys.maxsize)
