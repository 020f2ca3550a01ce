"""Reads rubric.yaml, with a module for each of its sections.

A new key needs a field with a default in assignment/model.py, and a reader in its section's module.
authoring/student_rubric.py decides whether the students' rubric has it too.
"""
