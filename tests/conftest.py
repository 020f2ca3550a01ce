collect_ignore = ["conformance", "released"]  # Assignments that the tests grade, not tests of the harness.
