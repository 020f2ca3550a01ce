"""From a pytest suite to verdicts."""
