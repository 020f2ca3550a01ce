"""The output of `harness similar`: similar.csv, the page, and a summary in the terminal."""

from collections.abc import Sequence

from harness.reports.gradebooks.grades_csv import csv_file, spreadsheet_text
from harness.reports.pages.rendering import Renderer
from harness.reports.terminal.printer import Terminal
from harness.results.json_files import write_if_changed
from harness.results.similarity import CAUTION, Author, Pair, Similarity
from harness.results.store import SIMILAR_FILE, SIMILAR_PAGE, Store
from harness.results.wording import count

_COLUMNS = [
    "student_a",
    "student_b",
    "score",
    "stands_out",
    "identical",
    "rare_wrong_answers",
    "file",
    "name_a",
    "name_b",
    "results_b",
]
_MOST_PRINTED = 10
_RENDERER = Renderer(styles=("page.css", "similar.css"))


def write_similarity(store: Store, found: Similarity) -> None:
    rows = [_row(found, pair) for pair in found.pairs]
    page = _RENDERER.render(
        "similar.html",
        assignment=store.rubric.name,
        found=found,
        compared=_compared(found),
        summary=_summary(found),
        caution=CAUTION,
        csv_name=SIMILAR_FILE,
    )
    write_if_changed(store.root / SIMILAR_FILE, csv_file([_COLUMNS, *rows]))
    write_if_changed(store.root / SIMILAR_PAGE, page)


def _row(found: Similarity, pair: Pair) -> Sequence[str]:
    """The cells in the order of the columns."""
    cells = (
        pair.first.student,
        pair.second.student,
        f"{pair.score:.3f}",
        _yes_or_no(found.stands_out(pair)),
        _yes_or_no(pair.is_identical),
        str(len(pair.rare_answers)),
        pair.file,
        pair.first.name,
        pair.second.name,
        pair.second.term,
    )
    return [spreadsheet_text(cell) for cell in cells]


def _yes_or_no(is_so: bool) -> str:
    return "yes" if is_so else "no"


def print_similarity(terminal: Terminal, store: Store, found: Similarity) -> None:
    terminal.say(f"Compared {_compared(found)}.")
    for warning in found.warnings:
        terminal.say(warning, "yellow")
    for note in found.notes:
        terminal.say(note, "dim")
    terminal.heading(_summary(found))
    if pairs := found.outstanding:
        rows = [(f"{pair.score:.3f}", _who(pair.first), _who(pair.second)) for pair in pairs[:_MOST_PRINTED]]
        terminal.table(("Score", "Student", "Is like"), rows, numeric=("Score",))
    if len(pairs) > _MOST_PRINTED:
        terminal.say(f"... and {len(pairs) - _MOST_PRINTED} more", "dim")
    terminal.say()
    terminal.say(f"{CAUTION} No grade has changed, and no student sees this.")
    terminal.verbatim(str(store.root / SIMILAR_FILE), label="Pairs:        ")
    terminal.verbatim(str(store.root / SIMILAR_PAGE), label="Side by side: ")


def _who(author: Author) -> str:
    details = ", ".join(filter(None, (author.name, author.term)))
    if details:
        return f"{author.student} ({details})"
    return author.student


def _compared(found: Similarity) -> str:
    text = count(found.compared, "submission")
    if found.compared_earlier:
        text += f", and {found.compared_earlier} of earlier terms"
    return text


def _summary(found: Similarity) -> str:
    if not found.pairs:
        return "No two submissions share rare code."
    if found.threshold is None:
        return "No pair is said to stand out."
    number = len(found.outstanding)
    subject = {0: "No pair stands", 1: "1 pair stands"}.get(number, f"{number} pairs stand")
    text = f"{subject} out. That takes a score of {found.threshold:.2f} or more."
    if found.typical_score is not None:
        text += f" A typical student's nearest match scores {found.typical_score:.2f}."
    return text
