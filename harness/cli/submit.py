"""`harness submit`."""

import argparse
import time

from harness.assignment.find import describe_assignment, find_students_assignment
from harness.assignment.model import Assignment
from harness.checking.changed_files import handout_record
from harness.checking.server_client import NoAnswer, ServerClient, choose_assignment
from harness.checking.server_messages import AttemptState
from harness.checking.work_folder import find_work, missing_files, read_work
from harness.cli import options
from harness.errors import Exit, InputError
from harness.files import Files, zipped
from harness.intake.files.archives import MB
from harness.reports.terminal.printer import Terminal
from harness.text import listed

_PATIENCE_SECONDS = 60  # With a server that has stopped answering. It may be starting again.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", type=options.user_path, metavar="DIR", help="your work (default: this folder)"
    )
    parser.add_argument("--link", required=True, metavar="LINK", help="your personal link for signing in")
    parser.add_argument("--token", action="store_true", help="also spend a release token on this upload")
    parser.add_argument("--no-wait", action="store_true", help="stop at the receipt")
    parser.add_argument("--to", metavar="FOLDER", help="which assignment, if the course has two of this name")
    options.add_assignment(parser)


def run(args: argparse.Namespace) -> Exit:
    terminal = Terminal()
    client = ServerClient(args.link)
    assignment = find_students_assignment(args.assignment, args.folder)
    terminal.say(describe_assignment(assignment))
    files = _files_to_submit(terminal, assignment, args)
    state = _upload(client, assignment, files, args)
    terminal.say()
    terminal.say(state.text, "bold")
    terminal.section("Sent, as submission.zip", list(files))
    if missing := missing_files(files, assignment):
        terminal.say(f"Missing: {listed(missing)}.", "bold red", indent=2)
    terminal.say()
    terminal.say(state.page, label="Its page: ")
    if args.no_wait:
        return Exit.DONE
    try:
        state = _wait(terminal, client, state)
    except (InputError, KeyboardInterrupt) as error:
        terminal.say(f"Stopped waiting. Your upload is stored, and its page will have the results. {error}")
        return Exit.DONE
    terminal.say()
    terminal.verbatim(state.check.text)
    if state.token is None:
        return Exit.DONE
    terminal.heading("Release token", "bold underline")
    terminal.say(state.token.text, indent=2)
    return Exit.FAILED if state.token.is_declined else Exit.DONE


def _files_to_submit(terminal: Terminal, assignment: Assignment, args: argparse.Namespace) -> Files:
    source = find_work(assignment, args.folder)
    work = read_work(source, assignment)
    if work.held:
        raise InputError(f"the grader could not use these files, so nothing was sent. {work.held}")
    if not work.files:
        wanted = listed(missing_files({}, assignment))
        raise InputError(f"{source} holds none of the files to submit ({wanted}). Is it the right folder?")
    terminal.section("Notes", work.notes, "bold yellow")
    return work.files


def _upload(client: ServerClient, assignment: Assignment, files: Files, args: argparse.Namespace) -> AttemptState:
    archive = zipped(files)
    record = handout_record(assignment)
    folder = args.to or (record.served_as if record else "")
    try:
        offer = client.offer()
        offered = choose_assignment(offer, assignment.rubric.name, folder)
        if len(archive) > offer.upload_mb * MB:
            raise InputError(f"your files are over the server's limit of {offer.upload_mb} MB, so nothing was sent.")
        return client.upload(offered, archive, args.token)
    except NoAnswer as error:
        raise InputError(f"{error} You have no receipt, so your work is NOT handed in. Try again.") from None


def _wait(terminal: Terminal, client: ServerClient, state: AttemptState) -> AttemptState:
    said = ""
    answered_at = time.monotonic()
    while not state.is_done:
        progress = state.token if state.check.is_done and state.token else state.check
        if progress.text != said:
            said = progress.text
            terminal.say(said, "dim")
        time.sleep(state.poll_seconds)
        try:
            state = client.state(state.receipt)
            answered_at = time.monotonic()
        except NoAnswer:
            if time.monotonic() - answered_at > _PATIENCE_SECONDS:
                raise
    return state
