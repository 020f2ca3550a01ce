"""Your tests of piggy_bank.py, change.py, receipts.py. Only tests in this file count. Run them with: pytest student_tests.py"""

import piggy_bank
import change
import receipts

# A test is a function whose name starts with test_. It calls your code and asserts what the answer must be:
#
# def test_what_should_happen():
#     assert what_your_code_gives == the_right_answer
