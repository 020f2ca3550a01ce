"""The rubric's `files` section: what is provided, and what is submitted."""

from pathlib import Path

from harness.assignment.model import StudentTestsRule
from harness.assignment.rubric.paths import existing_path
from harness.assignment.rubric.yaml_values import YamlValue
from harness.files import covers, read_files

FileList = dict[str, YamlValue]  # Each path, with the entry that names it.


def read_file_lists(entry: YamlValue, folder: Path) -> tuple[FileList, FileList]:
    """The provided paths and the submitted ones. Each must exist in `folder`, and none may hold another."""
    readers = {"provided": YamlValue.items, "submitted": YamlValue.items}
    lists = entry.fields(readers, required=["submitted"])
    if not folder.is_dir():
        raise entry.error(f"these files must lie in {folder.name}/, and there is no such folder beside the rubric.")
    if not lists["submitted"]:
        raise entry.error("'submitted' is empty. List the files that students hand in.")
    seen: FileList = {}
    for item in [*lists.get("provided", []), *lists["submitted"]]:
        name = existing_path(item, folder)
        for other, earlier in seen.items():
            if _holds(folder / name, folder / other) or _holds(folder / other, folder / name):
                raise item.error(f"{name!r} overlaps {other!r}, under {earlier.key!r}. List each file once.")
        if not read_files(folder, [name]):
            raise item.error(f"the folder {name!r} holds no files.")
        seen[name] = item
    provided = {name: item for name, item in seen.items() if item.key == "provided"}
    submitted = {name: item for name, item in seen.items() if name not in provided}
    return provided, submitted


def check_answers_unlisted(tests: StudentTestsRule, listed: FileList, folder: Path) -> None:
    """Refuse a list that would hand the model tests or the written bugs to students."""
    answers = {tests.file: "the model tests", tests.bugs: "the written bugs"}
    for name, item in listed.items():
        for file, what in answers.items():
            if _holds(folder / name, folder / file):
                raise item.error(
                    f"{name!r} under {item.key!r} would give students {what} ({file}). "
                    "Remove it here: the part 'student_tests' takes care of that file."
                )


def _holds(outer: Path, inner: Path) -> bool:
    """Whether `inner` is `outer` or lies in it, once links are followed."""
    return covers(outer.resolve().as_posix(), inner.resolve().as_posix())
