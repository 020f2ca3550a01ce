"""Where things lie in Gradescope's container."""

from pathlib import Path

ASSIGNMENT_FOLDER = "assignment"  # Inside the zip.


class ContainerPaths:
    def __init__(self, root: Path) -> None:
        source, results = root / "source", root / "results"
        self.assignment, self.cache = source / ASSIGNMENT_FOLDER, source / "cache"
        self.submission, self.metadata = root / "submission", root / "submission_metadata.json"
        self.results_file = results / "results.json"
        self.hidden = (source, results, self.submission, self.metadata)
