"""Marking by hand: changes to a student's marking, the markers' shares of the class, and the marks sheet."""
