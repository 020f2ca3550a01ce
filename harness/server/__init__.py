"""The submit server. It needs the `server` extra, and the students' wheel leaves it out."""
