"""The part student_tests: which bugs of the bug set a student's own tests catch."""
