"""The style rules, with a module for each way of finding faults.

A new rule needs such a module, a name, a cost and a text in table.py, and a call in style/check.py.
"""
