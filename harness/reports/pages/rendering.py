"""Fills a template, and gives every page its styles and its Content-Security-Policy."""

import base64
import contextlib
import functools
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2
from markupsafe import Markup

from harness.fingerprint import fingerprint
from harness.reports.pages.escaping import abridged, failure_facts, readable, with_code
from harness.results import marking_wording, part_wording, wording

# Every page holds this, so that `harness feedback` can tell which files are its own to replace.
SIGNATURE = '<meta name="generator" content="grading-harness">'

TEMPLATES = Path(__file__).with_name("templates")


@dataclass(frozen=True)
class Renderer:
    """Where a kind of page finds its files, and what its policy allows."""

    folders: tuple[Path, ...] = (TEMPLATES,)  # Of templates, styles and scripts.
    styles: tuple[str, ...] = ("page.css",)
    requests: str = "form-action 'none'"  # The policy on what a page may send.

    def policy(self, scripts: Sequence[str] = ()) -> str:
        _, style_hash = _inline(self.folders, *self.styles)
        _, code_hash = _inline(self.folders, *scripts)
        return (
            f"default-src 'none'; style-src {style_hash}; script-src {code_hash}; "
            f"img-src data:; base-uri 'none'; {self.requests}"
        )

    def render(self, template: str, scripts: Sequence[str] = (), **values: object) -> bytes:
        """A whole page. `scripts` names the files that make up the one script it may run."""
        style, _ = _inline(self.folders, *self.styles)
        code, _ = _inline(self.folders, *scripts)
        found = _environment(self.folders).get_template(template)
        return found.render(values, policy=Markup(self.policy(scripts)), style=style, script=code).encode("utf-8")


render = Renderer().render


@functools.cache
def _inline(folders: tuple[Path, ...], *names: str) -> tuple[Markup, str]:
    """The files' text to put in a page, and the hash by which the policy allows it."""
    if not names:
        return Markup(), "'none'"
    paths = [folder / name for name in names for folder in folders if (folder / name).is_file()]
    text = "".join(path.read_text(encoding="utf-8") for path in paths)
    digest = base64.b64encode(hashlib.sha256(text.encode("utf-8")).digest()).decode("ascii")
    return Markup(text), f"'sha256-{digest}'"


def _finalize(value: object) -> object:
    """Jinja2 passes every value through this before it shows it."""
    if type(value) is str:  # Markup is a subclass, and stays as it is.
        return readable(value)
    return value


@functools.cache
def _environment(folders: tuple[Path, ...]) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folders),
        autoescape=True,
        finalize=_finalize,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        bytecode_cache=_compiled_templates(),
    )
    # A class has few different scores, titles and hints, and each takes time to write out.
    cached = functools.lru_cache(maxsize=4096)
    environment.globals.update(
        words=wording,
        part_words=part_wording,
        marking_words=marking_wording,
        points=cached(wording.points),
        out_of=cached(wording.out_of),
        abridged=abridged,
        failure_facts=failure_facts,
        signature=Markup(SIGNATURE),
    )
    environment.filters["with_code"] = cached(with_code)
    return environment


def _compiled_templates() -> jinja2.BytecodeCache:
    """A cache for compiled templates, since compiling takes a tenth of a second.

    It lies beside our .pyc files, never in a shared folder.
    """
    folder = Path(__file__).with_name("__pycache__")
    # Jinja2 notices a changed template or Python, but not changed options or its own upgrade.
    version = fingerprint(jinja2.__version__, Path(__file__).read_bytes())
    return _BestEffortCache(str(folder), f"template-{version}-%s.cache")


class _BestEffortCache(jinja2.FileSystemBytecodeCache):
    """A cache that ignores a failure to write, as the package may be installed where we cannot."""

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with contextlib.suppress(OSError):
            super().dump_bytecode(bucket)
