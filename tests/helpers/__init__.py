"""What the tests share: small assignments, invented students, and ways to run the real command."""
