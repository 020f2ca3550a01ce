"""Keeps fork as the way in which `multiprocessing` starts a process, unless the code chooses another.

Since Python 3.14 the default needs a socket and named semaphores, and the sandbox refuses both.
"""

import sys


def fork_by_default() -> None:
    if sys.version_info >= (3, 14):
        import multiprocessing.context

        # `set_start_method` would be the public way, but student code could then not call it again.
        multiprocessing.context._default_context._default_context = multiprocessing.get_context("fork")
