"""The parts of a grade. Each turns a submission's files into that part's details."""
