"""Starts, limits and stops the processes that run student code."""
