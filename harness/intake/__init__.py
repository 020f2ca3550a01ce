"""Finds the submissions in a folder, an archive or an LMS download, and reads rosters. Start at collect.py."""
