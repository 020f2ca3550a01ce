"""Puts the bundled assignments into the wheel, under harness/bundled/."""

import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleAssignments(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # It reads the checkout, and a copy would go stale.
            return
        sys.path.insert(0, self.root)
        from harness.assignment.bundled import BUNDLED, assignment_files

        for name, place in BUNDLED.items():
            folder = Path(self.root, place)
            files = assignment_files(folder)
            if "rubric.yaml" not in files:
                raise FileNotFoundError(f"{folder} has no rubric.yaml, so {name} cannot be bundled")
            build_data["force_include"] |= {str(folder / file): f"harness/bundled/{name}/{file}" for file in files}
