"""Runs inside the test process, which is sandboxed whenever it may import student code."""
