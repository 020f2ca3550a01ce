"""Finds the assignment whose tests plain pytest has been asked to run."""

import os
from dataclasses import dataclass
from pathlib import Path

import pytest

_SUITE_FOLDERS = ("public_tests", "release_tests", "secret_tests")


@dataclass(frozen=True)
class Layout:
    """Where the files of an instructor's folder, or of a handout, lie."""

    root: Path
    modules: Path  # The folder of the provided files and of the modules under test.

    @property
    def import_path(self) -> list[Path]:
        """A hidden test may import from a less hidden suite. pytest itself puts a test's own folder first."""
        return [self.modules, self.root / "release_tests", self.root / "public_tests"]

    @property
    def notebooks(self) -> list[str]:
        """The modules that are notebooks. A student's own notebooks are not among a handout's untouched copies."""
        folder = self.root / "grader" if self.modules == self.root else self.modules
        paths = [path for path in folder.rglob("*.ipynb") if not path.with_suffix(".py").exists()]
        return [".".join(path.relative_to(folder).with_suffix("").parts) for path in paths]

    def has_tests_at(self, path: Path) -> bool:
        """Whether this is the root, or lies among the suites or modules. The root may hold other projects' tests."""
        folders = [self.modules, *(self.root / name for name in _SUITE_FOLDERS)]
        return path == self.root or any(map(path.is_relative_to, folders))

    def are_in_different_suites(self, first: Path, second: Path) -> bool:
        suites = {self._suite_of(first), self._suite_of(second)}
        return len(suites - {None}) == 2

    def _suite_of(self, path: Path) -> str | None:
        return next((name for name in _SUITE_FOLDERS if path.resolve().is_relative_to(self.root / name)), None)


def find_layout(config: pytest.Config) -> Layout | None:
    """The layout of the first assignment that this run has tests of."""
    for path in _paths_to_run(config):
        for folder in (path, *path.parents):
            layout = _layout_at(folder)
            if layout and layout.has_tests_at(path):
                return layout
    return None


def tests_other_modules(config: pytest.Config, layout: Layout) -> bool:
    """Whether the run has been pointed at another version of the modules, as at a student's by `-o pythonpath=ada`."""
    sources = [*layout.modules.glob("*.py"), *layout.modules.glob("*.ipynb"), *layout.modules.glob("*/__init__.py")]
    names = [path.relative_to(layout.modules) for path in sources if path.name != "conftest.py"]
    from_environment = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    for folder in map(Path, [*config.getini("pythonpath"), config.invocation_params.dir, *from_environment]):
        if any((folder / name).exists() for name in names):
            return folder.resolve() != layout.modules
    return False


def _paths_to_run(config: pytest.Config) -> list[Path]:
    """As pytest chooses them. `config.args` is set only after the first conftest.py has been imported."""
    here = config.invocation_params.dir
    arguments = config.known_args_namespace.file_or_dir
    if not arguments and here == config.rootpath:
        arguments = config.getini("testpaths")
    paths = [(here / str(argument).partition("::")[0]).resolve() for argument in arguments]
    # So early on, the value of another plugin's option may be taken for a path.
    return list(filter(os.path.exists, paths)) or [here.resolve()]


def _layout_at(folder: Path) -> Layout | None:
    if not (folder / "rubric.yaml").is_file():
        return None
    if (folder / "grader" / "handout.json").is_file():
        return Layout(folder, folder)
    if (folder / "reference").is_dir():
        return Layout(folder, folder / "reference")
    return None
