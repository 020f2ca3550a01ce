"""Style findings and banned constructs."""
