"""`harness check`: a student's own view of their work, before they submit it."""
