"""The rubric's `tokens` section."""

from harness.assignment.model import TokenRule
from harness.assignment.rubric.yaml_values import YamlValue, at_most

_READERS = {
    "count": YamlValue.whole,
    "hours": at_most(10**6, YamlValue.positive),
    "reveal": YamlValue.whole,
}


def read_tokens(entry: YamlValue | None) -> TokenRule:
    if entry is None:
        return TokenRule()
    return TokenRule(**entry.fields(_READERS))
