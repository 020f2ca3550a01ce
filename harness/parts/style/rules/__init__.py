"""The style rules, with a module for each way of finding faults.

A new rule needs such a module, a name and a text in assignment/style_rules.py, a cost in style_costs.py beside it,
and a call in style/check.py. One more of ruff's rules for `lint: standard` needs only a row in standard.py.
"""
