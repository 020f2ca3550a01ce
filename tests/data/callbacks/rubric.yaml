# Every test here passes on reference/, and fails on it once WRONG is turned to True in each submitted file.
format: 1
name: Callbacks
files:
  provided: [dice.py]
  submitted: [higher.py, shop.py, tasks.py]
parts:
  public: {points: 10}
