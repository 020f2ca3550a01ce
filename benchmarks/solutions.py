"""Puts one student's solution together from the pieces, in that student's own words."""

import random
import re
import string
import textwrap

from benchmarks.deck_pieces import METHODS
from benchmarks.evaluator_pieces import FUNCTIONS, HELPERS, SORTS_IN_PLACE

_MISTAKE = re.compile(r"<<(.*?)\|(.*?)>>(?!>)")
_IN_PLACE_SHARE = 0.3
_NAMES = {
    "cards": "cards hand card_list five_cards my_cards",
    "card": "card current each_card one_card",
    "value": "value rank face wanted",
    "values": "values ranks numbers faces",
    "suit": "suit suit_number kind",
    "counts": "counts tallies frequencies buckets",
    "total": "total count matches counter",
    "number": "num_cards amount how_many number",
    "rest": "rest remaining leftover bottom",
    "low": "low start lowest first",
    "seen": "seen so_far collected noted",
    "found": "found present is_there",
    "values_of": "_values_of _get_values _card_values _to_numbers",
    "tally": "_tally _count_values _frequencies _make_counts",
    "how_many": "_how_many _count_value _occurrences _times_seen",
    "in_order": "_in_order _sort_values _ordered _low_to_high",
    "run_from": "_run_from _straight_from _check_straight _goes_up_by_two",
    "pile": "_cards _deck _pile _card_list _stack",
    "other": "other other_deck original source",
    "position": "position index place spot",
    "half": "half middle split midpoint",
    "mixed": "mixed new_order result rearranged",
    "top": "top top_packet upper first_half",
    "dealt": "dealt taken removed dealt_cards",
}
_REMARKS = (
    "checked this against the examples in the handout",
    "took me a while to get right",
    "same idea as in the lab",
    "TODO: is there a shorter way?",
    "worked this out on paper first",
    "careful with the indexes here",
)


class Author:
    """One student's habits."""

    def __init__(self, chance: random.Random) -> None:
        self._chance = chance
        self._names = {word: chance.choice(choices.split()) for word, choices in _NAMES.items()}
        self._sorts_in_place = chance.random() < _IN_PLACE_SHARE
        self._talkative = chance.choice((0.0, 0.2, 0.5))
        self._docstrings = chance.random() < 0.5

    def evaluator(self, mistakes: int) -> str:
        pieces = [self._function(name, "$cards", bodies) for name, bodies in FUNCTIONS.items()]
        helpers = {**HELPERS, **({"in_order": ("$cards", SORTS_IN_PLACE)} if self._sorts_in_place else {})}
        used: list[str] = []
        for name, (parameters, bodies) in reversed(helpers.items()):  # A helper calls only earlier ones.
            if any(f"${name}(" in piece for piece in pieces + used):
                used.insert(0, self._function(f"${name}", parameters, bodies))
        return self._finish("\n\n".join(self._chance.choice((used + pieces, pieces + used))), mistakes)

    def deck(self, mistakes: int) -> str:
        methods = "\n".join(self._function(name, *method) for name, method in METHODS.items())
        imported = "SUITS, VALUES, Card" if "SUITS" in methods else "Card"
        return self._finish(
            f"from card import {imported}\n\n\nclass Deck:\n{textwrap.indent(methods, '    ')}", mistakes
        )

    def _function(self, name: str, parameters: str, bodies: str) -> str:
        choices = bodies.strip("\n").split("\n--\n")
        # Whoever has written a sort tends to use it.
        weights = [4 if self._sorts_in_place and "$in_order" in body else 1 for body in choices]
        body = self._chance.choices(choices, weights)[0]
        if self._chance.random() < self._talkative:
            body = f"# {self._chance.choice(_REMARKS)}\n{body}"
        if self._docstrings and name.startswith("has_"):
            body = f'"""Check the cards for: {name.removeprefix("has_").replace("_", " ")}."""\n{body}'
        return f"def {name}({parameters}):\n{textwrap.indent(body, '    ')}\n"

    def _finish(self, text: str, mistakes: int) -> str:
        wrong = self._chance.sample([place.start() for place in _MISTAKE.finditer(text)], mistakes)
        text = _MISTAKE.sub(lambda place: place[2 if place.start() in wrong else 1], text)
        return string.Template(text).substitute(self._names)
