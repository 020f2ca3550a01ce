"""The Hold'em simulator."""
