"""The use cases that every way in shares: grade a submission or a class, adjust a grade, ask for a token."""
