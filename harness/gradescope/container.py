"""Where things lie in Gradescope's container."""

from pathlib import Path

ASSIGNMENT_FOLDER = "assignment"  # Inside the zip.


class ContainerPaths:
    """The files and folders under the container's /autograder."""

    def __init__(self, root: Path) -> None:
        source = root / "source"
        results = root / "results"
        self.assignment = source / ASSIGNMENT_FOLDER
        self.cache = source / "cache"
        self.submission = root / "submission"
        self.metadata = root / "submission_metadata.json"
        self.results_file = results / "results.json"
        self.hidden = (source, results, self.submission, self.metadata)
