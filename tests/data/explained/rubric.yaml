format: 1
name: One failing test for each way to check a result
files:
  provided: [given.py]
  submitted: [work.py, ask.py]
parts:
  public: {points: 10, together: [test_together.py]}
limits:
  call_seconds: 0.2
  test_seconds: 2
