# `harness check` reads this file. Changing it does not change your grade.
format: 1
name: Piggy Bank
handout: true
files:
  provided: [coins.py]
  submitted: [piggy_bank.py, change.py, receipts.py]
parts:
  public: {points: 20}
  release: {points: 40}
  secret: {points: 20}
  style:
    points: 5
    banned: [sum]
    private_state: [PiggyBank]
    files: [change.py, piggy_bank.py, receipts.py]
  student_tests:
    points: 15
    file: student_tests.py
    target: [piggy_bank.py, change.py, receipts.py]
deadline: {due: '2027-03-01 23:59:00', timezone: America/New_York, percent_per_day: 10, max_days: 3}
