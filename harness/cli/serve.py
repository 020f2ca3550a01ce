"""`harness serve`."""

import argparse

from harness.cli import options
from harness.cli.server_extra import require_server_extra
from harness.errors import Exit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_course(parser)
    parser.add_argument("--host", default="127.0.0.1", metavar="H", help="where to listen (default: 127.0.0.1)")
    parser.add_argument("--port", type=options.port, default=8000, metavar="N", help="(default: 8000)")
    parser.add_argument("--url", metavar="URL", help="the address that students open, if a proxy stands in front")
    parser.add_argument(
        "--check", action="store_true", help="run Django's deployment check on these settings, and stop"
    )
    options.add_workers(parser)


def run(args: argparse.Namespace) -> Exit:
    require_server_extra()
    from harness.server.course_folder import CourseFolder
    from harness.server.serving import ServeOptions, check_deployment, serve

    folder = CourseFolder.find(args.course)
    chosen = ServeOptions(args.host, args.port, args.url, args.jobs, args.scheduler)
    if args.check:
        return Exit.DONE if check_deployment(folder, chosen) else Exit.FAILED
    serve(folder, chosen)
    return Exit.DONE
