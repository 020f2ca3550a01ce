"""Results as people read them: terminal, pages, gradebooks, Gradescope."""
