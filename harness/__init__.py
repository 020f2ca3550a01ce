"""An autograder for Python courses. The `harness` command is the public interface; these modules are internal."""

__version__ = "0.1.0"
