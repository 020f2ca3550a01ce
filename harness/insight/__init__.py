"""What the graded class shows about the assignment and itself: missed faults, bugs to learn, and similar work."""
