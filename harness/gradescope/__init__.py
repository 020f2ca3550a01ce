"""The Gradescope autograder: the zip that an instructor uploads, and what runs inside it."""
