"""Your tests of poker_hand_evaluator.py. Only tests in this file count. Run them with: pytest student_tests.py"""

import poker_hand_evaluator

# A test is a function whose name starts with test_. It calls your code and asserts what the answer must be:
#
# def test_what_should_happen():
#     assert what_your_code_gives == the_right_answer
