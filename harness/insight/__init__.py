"""What the graded class shows about the assignment: the faults that its suites miss, and bugs to learn."""
