"""Reads the downloads of each LMS: whose files are whose, and which attempt is the latest."""
