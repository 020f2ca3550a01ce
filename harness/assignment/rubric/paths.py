"""The paths that a rubric names: each must exist, spelled exactly, and stay inside its folder."""

from pathlib import Path, PurePosixPath, PureWindowsPath

from harness.assignment.rubric.yaml_values import YamlValue
from harness.text import suggestion


def relative_path(entry: YamlValue, folder: Path) -> str:
    """The entry as a path inside `folder`, with forward slashes. It need not exist."""
    written = entry.text()
    path = PurePosixPath(written.replace("\\", "/"))
    if not written.isprintable():
        raise entry.error(f"{written!r} is not a file name.")
    if PureWindowsPath(written).anchor or ".." in path.parts:
        raise entry.error(f"{written!r} leads outside {folder.name}/. Give a path inside that folder.")
    if not path.parts:
        raise entry.error(f"{written!r} is all of {folder.name}/. List the files one by one.")
    return path.as_posix()


def existing_path(entry: YamlValue, folder: Path) -> str:
    """Like `relative_path`, for a file or folder that must be there."""
    name = relative_path(entry, folder)
    place = folder
    for part in name.split("/"):
        # Compare with the listing: macOS and Windows would accept the wrong case, and Linux then would not.
        siblings = []
        if place.is_dir():
            siblings = sorted(child.name for child in place.iterdir())
        if part not in siblings:
            advice = suggestion(part, siblings, or_list_all=False)
            if "," in part:
                advice = " Write a list as [a, b]."
            raise entry.error(f"{name!r} is not in {folder.name}/.{advice}")
        place /= part
    _check_links(entry, place, folder)
    return name


def _check_links(entry: YamlValue, place: Path, folder: Path) -> None:
    """Refuse any link, at `place` or under it, that leads nowhere or out of `folder`."""
    for path in [place, *sorted(place.rglob("*"))]:
        shown = path.relative_to(folder).as_posix()
        if not path.exists():
            raise entry.error(f"{shown!r} is a link to nothing.")
        if not path.resolve().is_relative_to(folder.resolve()):
            raise entry.error(f"{shown!r} is a link that leads outside {folder.name}/. Put a copy there instead.")


def existing_file(entry: YamlValue, folder: Path) -> str:
    name = existing_path(entry, folder)
    if not (folder / name).is_file():
        raise entry.error(f"{name!r} is a folder. Name a file.")
    return name
