"""Which calls are valid, in one module for each exercise.

A call is valid if its arguments are of the kind that the description and the course's tests show, the description does
not rule it out, and the reference answers it. A description that wants to rule out an input can say so, and one does.
The stricter reading also rules out what an instructor may have assumed without saying it. Each module gives both.
"""
