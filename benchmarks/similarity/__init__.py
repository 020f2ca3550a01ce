"""Measures `harness similar` on synthetic copies that are hidden among real students' programs.

docs/similar.md has the method and the figures.
"""
