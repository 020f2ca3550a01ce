"""TinyCourse with style, and with a part that is marked by hand."""

from helpers.tiny_course import RIGHT

# Style faults the name `x` on line 3, for 1 of its 10 points.
BADLY_NAMED = "# By Ben Marsh\ndef double(number):\n    x = number * 2\n    return x\n"
REWRITTEN = f"# Second try\n{BADLY_NAMED}"
TIDY = f'"""Doubles a number."""\n\n\n{RIGHT}'
PARTS = """parts:
  style: {points: 10}
  design:
    points: 10
    by_hand: true
    items: {Helpers: 6, Names: 4}"""


def add_marked_parts(course):
    """Full marks are then 120."""
    course.edit("rubric.yaml", "parts:", PARTS)
    return course
