# Every test here passes on reference/, and fails on it once WRONG is turned to True in each submitted file.
format: 1
name: Conformance
files:
  provided: [given.py, words.txt]
  submitted: [values.py, objects.py, world.py, greet.py, shapes]
libraries: [numpy]
parts:
  public: {points: 10, together: [test_together.py]}
