"""Runs inside the new processes and the server that forks them, so it must never load a secret."""
