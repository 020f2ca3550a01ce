"""Scores, storage, adjustments, deadlines, tokens, and what a student may see."""
