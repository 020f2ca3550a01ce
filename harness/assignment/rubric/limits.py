"""The rubric's `limits` section."""

from harness.assignment.model import Limits
from harness.assignment.rubric.yaml_values import YamlValue

_READERS = {
    "call_seconds": YamlValue.positive_float,
    "test_seconds": YamlValue.positive_float,
    "submission_seconds": YamlValue.positive_float,
    "memory_mb": YamlValue.positive_whole,
    "output_kb": YamlValue.positive_whole,
    "file_mb": YamlValue.positive_float,
    "unpacked_mb": YamlValue.positive_float,
    "archive_depth": YamlValue.positive_whole,
}


def read_limits(entry: YamlValue | None) -> Limits:
    if entry is None:
        return Limits()
    return Limits(**entry.fields(_READERS))
