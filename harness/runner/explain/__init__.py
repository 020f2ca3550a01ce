"""Turns a test's failure into words. It runs inside the test process."""
