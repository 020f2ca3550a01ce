"""Results as HTML pages and as JUnit XML."""
