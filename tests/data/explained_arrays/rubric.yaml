format: 1
name: Explained arrays
files:
  provided: [node.py]
  submitted: [lab.py]
libraries: [numpy, pandas]
parts:
  public: {points: 10, together: [test_together.py]}
