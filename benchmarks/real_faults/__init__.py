"""Measures scoring, learning and the audit against real students' faults. Run it with `python -m`, and `--help`.

The programs are those of Refactory (Hu, Ahmed, Mechtaev, Leong and Roychoudhury, ASE 2019; LGPL-3.0), which is data.zip
in github.com/githubhuyang/refactory. The data is no part of this project: the user names their copy.
"""
