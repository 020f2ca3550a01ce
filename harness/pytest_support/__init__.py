"""What plain pytest needs to run an assignment's tests as grading does.

Each handout has a copy of this package, named `harness_pytest`. So it imports only pytest, the standard library and,
by relative imports, itself, and it keeps to what pytest 7 can do.
"""
