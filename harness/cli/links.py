"""`harness links`."""

import argparse

from harness.atomic import write_atomically
from harness.cli import options
from harness.cli.server_extra import require_server_extra
from harness.errors import Exit
from harness.reports.terminal.printer import Terminal
from harness.results.wording import count


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_course(parser)
    parser.add_argument("--url", required=True, metavar="URL", help="the address that students open")
    parser.add_argument("--out", type=options.user_path, required=True, metavar="CSV", help="the file to write")
    parser.add_argument("--reissue", metavar="ID", help="first give this person a new link, and end their old one")


def run(args: argparse.Namespace) -> Exit:
    require_server_extra()
    from harness.server.address import PublicUrl
    from harness.server.course_file import read_course_file
    from harness.server.course_folder import CourseFolder
    from harness.server.django_setup import open_course

    folder = CourseFolder.find(args.course)
    url = PublicUrl.parse(args.url)
    folder.refuse_to_overwrite(args.out, read_course_file(folder).roster)
    open_course(folder)
    from harness.server import history, links
    from harness.server.course_sync import sync_course

    sync_course()
    if args.reissue is not None:
        links.reissue(links.find_person(args.reissue), history.COMMAND_LINE)
    people = links.everyone()
    write_atomically(args.out, links.links_csv(people, url), private=True)
    terminal = Terminal()
    terminal.say(f"Wrote {count(len(people), 'row')} to {args.out}.")
    terminal.say("A link is as good as a password. Send each to its owner alone.")
    terminal.section("Revoked, and so left blank", [person.key for person in people if not person.link])
    return Exit.DONE
