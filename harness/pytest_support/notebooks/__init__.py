"""Reads Jupyter notebooks, and imports them without a kernel: for plain pytest and for grading alike.

A handout carries a copy, which must work with pytest alone. That is why this uses neither nbformat nor IPython.
"""
