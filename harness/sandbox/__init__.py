"""Starts, confines, limits and stops the processes that run student code. It knows nothing of tests or grades."""
