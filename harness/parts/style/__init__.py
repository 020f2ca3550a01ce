"""The part style: findings about a submission's source, and banned constructs."""
