"""Calls across the bridge, as the grader reads and makes them itself. It imports no code of an assignment."""
