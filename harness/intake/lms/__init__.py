"""Reads the downloads of each LMS: whose files are whose, and which attempt is the latest.

Each LMS has a module. To add one, subclass `base.Lms` in a new module and list it in
`downloads.SYSTEMS`. Gradescope differs: its export says whose a folder is in a metadata
file, not in the folder's name.
"""
