"""What an instructor does before grading: start an assignment, verify it, and write its handout."""
