"""Results as people read them: in the terminal, on pages and in gradebooks."""
