"""The bug set, and which of its bugs a student's tests catch."""
