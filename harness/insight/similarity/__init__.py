"""`harness similar`: finds the pairs of submissions that share code which few others have.

No library serves. copydetect weighs what a whole class writes like what only two students write, is misled by inserted
statements, and needs matplotlib. Dolos needs Node.js, and compare50 is under the GPL. docs/similar.md has the figures.
"""
