"""From submissions to results: one, a class, or a class on a cluster."""
