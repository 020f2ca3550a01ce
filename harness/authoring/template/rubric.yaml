format: 1
name: Piggy Bank
files:                            # All of them lie in reference/.
  provided: [coins.py]            # Students receive these as they are.
  submitted: [piggy_bank.py]      # Students receive starter files, and hand these in.
parts:                            # Any part may be left out.
  public: {points: 20}            # public_tests/: students have these.
  release: {points: 40}           # release_tests/: a token reveals a little.
  secret:                         # secret_tests/: hidden until grades are out.
    points: 20
    # together: [test_window.py]  # For a file that must share a process with the code. `verify` says if one must.
  style:
    points: 5
    lint: standard                # Common mistakes, such as an unused variable or `except:` alone.
    # allowed_names: [x, y]       # Short names that the task itself uses.
    banned: [sum]
    private_state: [PiggyBank]
  student_tests:                  # Scored by the bugs they catch: mutants, and those in reference/bugs.py.
    points: 15
    file: student_tests.py
    target: piggy_bank.py
    must_pass: false              # A test counts even if the student's own code fails it.
# deadline:
#   due: 2027-03-01 23:59
#   timezone: America/New_York
#   percent_per_day: 10
#   max_days: 3
