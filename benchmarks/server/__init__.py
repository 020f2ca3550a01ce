"""A deadline's rush on the submit server, on loopback. Run `python -m benchmarks.server --help`."""
