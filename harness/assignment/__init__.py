"""An assignment folder: its rubric, starter files and handout."""
