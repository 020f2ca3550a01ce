"""Results as CSV: grades.csv, and the gradebook files of each LMS."""
