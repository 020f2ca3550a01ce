"""From what one student sent to the files that are graded: archives, names, encodings and repairs."""
