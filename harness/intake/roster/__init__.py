"""Reads rosters and gradebooks, and matches submissions to their rows."""
