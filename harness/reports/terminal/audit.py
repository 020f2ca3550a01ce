"""An audit's findings in the terminal."""

from harness.reports.terminal.printer import Terminal
from harness.results.audit import DISPUTED, Audit, AuditFault
from harness.results.wording import count
from harness.text import listed, printable

_MOST_ANSWERS = 3
_MOST_STUDENTS = 5


def print_audit(terminal: Terminal, audit: Audit) -> None:
    terminal.say(f"Tried {count(audit.submissions, 'submission')} on {count(audit.inputs, 'new input')}.")
    terminal.section("Inputs were taken to be valid if", audit.assumptions)
    terminal.section("Notes", audit.notes)
    for fault in audit.faults:
        _print_fault(terminal, fault)
    faults = [fault for fault in audit.faults if not fault.disputed]
    if faults:
        terminal.heading(
            f"The suites miss {count(len(faults), 'fault')}, in {count(len(audit.students), 'submission')}."
        )
    elif audit.faults:
        terminal.heading("Found no fault that the suites miss, apart from the disputed inputs.")
    else:
        terminal.heading("Found no fault that the suites miss.")


def _print_fault(terminal: Terminal, fault: AuditFault) -> None:
    terminal.heading("; ".join(fault.steps))
    if fault.disputed:
        terminal.say(f"{DISPUTED} ({len(fault.students)} of {fault.tried} differ.)", "yellow", indent=2)
    terminal.say(printable(f"The reference {fault.reference}."), indent=2)
    for answer in fault.answers[:_MOST_ANSWERS]:
        students = listed(answer.students, _MOST_STUDENTS)
        terminal.say(printable(f"The code of {students} {answer.answer}."), indent=2)
    if others := [student for answer in fault.answers[_MOST_ANSWERS:] for student in answer.students]:
        terminal.say(printable(f"The code of {listed(others, _MOST_STUDENTS)} is wrong in other ways."), indent=2)
