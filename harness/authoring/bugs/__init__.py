"""Builds the bug set: makes candidate bugs, and selects those worth scoring."""
