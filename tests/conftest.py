collect_ignore = ["conformance"]  # An assignment that the tests grade, not tests of the harness.
