"""The parts public, release and secret: a submission's verdicts on the instructor's tests."""
