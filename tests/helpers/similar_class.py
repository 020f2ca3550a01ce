"""Invented programs, and results folders that hold them ungraded, for the tests of `harness similar`."""

import csv
import random

from bs4 import BeautifulSoup

from harness.assignment.find import load_assignment
from harness.cli.main import main
from harness.intake.model import Submission
from harness.results.store import Store
from harness.results.work import Work
from helpers.support import write_tree
from helpers.tiny_course import ASSIGNMENT, TinyCourse


def program(seed, functions=4):
    """About six lines a function. Those of two seeds have next to nothing in common."""
    chance = random.Random(seed)

    def term():
        return f"{chance.choice(['size', 'total'])} {chance.choice('+-*%')} {chance.randrange(10_000)}"

    return "".join(
        f"def step_{seed}_{number}(size, total):\n"
        f"    while {term()} < {term()}:\n"
        f"        size = max({term()}, {term()})\n"
        f"        total = {term()}\n"
        f"    return {term()}\n\n"
        for number in range(functions)
    )


def renamed(code):
    return code.replace("size", "width").replace("total", "so_far").replace("step", "stage")


def others(number):
    """So many students who worked alone."""
    return {f"solo{index}": program(f"solo{index}") for index in range(number)}


class SimilarCourse(TinyCourse):
    def __init__(self, folder):
        super().__init__(write_tree(folder, ASSIGNMENT))

    def store(self, students, results="results", **facts):
        """Each student has the text of twice.py, or else files by name. `facts` are more fields for all of them."""
        store = Store.create(self.folder / results, load_assignment(self.folder))
        for student, files in students.items():
            if isinstance(files, str):
                files = {"twice.py": files.encode()}
            store.save_work(Work(submission=Submission(student, files=files, **facts)))
        return store

    def similar(self, *words, status=0):
        """Run the command in this process."""
        words = ["similar", "--assignment", self.folder, "--results", self.results, *words]
        assert main(list(map(str, words))) == status

    def rows(self):
        with (self.results / "similar.csv").open(encoding="utf-8", newline="") as stream:
            return list(csv.DictReader(stream))

    def scores(self):
        return {(row["student_a"], row["student_b"]): float(row["score"]) for row in self.rows()}

    def outstanding(self, *words):
        self.similar(*words)
        return {(row["student_a"], row["student_b"]) for row in self.rows() if row["stands_out"] == "yes"}

    def page(self):
        return BeautifulSoup((self.results / "similar.html").read_bytes(), "html.parser")
