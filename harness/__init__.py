"""An autograder for Python courses. The `harness` command is the public interface; these modules are internal."""

__version__ = "0.2.0"

# For the HTML reports, building a bug set and reading workbooks. The students' wheel does without them.
INSTRUCTORS_LIBRARIES = ("hypothesis", "jinja2", "libcst", "markupsafe", "mutmut", "openpyxl")
