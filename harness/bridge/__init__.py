"""Calls between a process that runs tests and one that holds the modules under test."""
