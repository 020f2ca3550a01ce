"""The style rules, with a module for each way of finding faults.

A new rule needs such a module, a name and a text in table.py, a cost in assignment/style_costs.py, and a call in
style/check.py. One more of ruff's rules for `lint: standard` needs only a row in standard.py.
"""
