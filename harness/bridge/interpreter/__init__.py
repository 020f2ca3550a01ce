"""How Python is set up on either side of the bridge: random numbers, hashes, and imports of student code."""
