"""Runs inside the new processes and the server that forks them, so it must load nothing that is hidden."""
