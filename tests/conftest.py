import signal

collect_ignore = ["data", "released"]  # Assignments that the tests grade, not tests of the harness.


def pytest_configure():
    # A shell's background job ignores Ctrl-C, and so would every command that a test starts and then interrupts.
    signal.signal(signal.SIGINT, signal.default_int_handler)
