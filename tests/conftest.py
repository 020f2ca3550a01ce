collect_ignore = ["data", "released"]  # Assignments that the tests grade, not tests of the harness.
