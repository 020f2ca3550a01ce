"""An assignment's folder: its rubric, its files, and the starter files that follow from them."""
