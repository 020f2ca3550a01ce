"""Tries programs on inputs that no test has: makes valid inputs, and finds where a program and the reference differ."""
