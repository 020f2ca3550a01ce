"""The rules of marking and of appeals, over HTTP."""

import json
from datetime import datetime, timedelta, timezone

import pytest
from bs4 import BeautifulSoup
from helpers.marked_course import BADLY_NAMED, add_marked_parts
from helpers.server_course import ServedCourse, words
from helpers.tiny_course import ABSOLUTE, RIGHT

pytestmark = pytest.mark.slow

CLASS = "/staff/assignments/1/"
MARKING = f"{CLASS}marking/"


class Desk:
    """An open marking page, which saves as its script does."""

    def __init__(self, visitor, path):
        self.visitor = visitor
        self.page = visitor.get(path)
        desk = BeautifulSoup(self.page.text, "html.parser").select_one(".desk")
        self.constants = json.loads(desk["data-constants"])
        self.state = json.loads(desk["data-state"])

    def save(self, field, value, status=200):
        seen = self.state["stamps"].get(field, "")
        answer = self.visitor.post(
            f"{self.page.url}save/", status, field=field, value=value, seen=seen, **self.constants
        )
        if status == 200:
            self.state = answer.json()["state"]
        return answer

    def give(self, helpers, names):
        self.save("mark:design: Helpers", helpers)
        self.save("mark:design: Names", names)


def test_hidden_names_partners_and_appeals(tmp_path):
    with ServedCourse(tmp_path / "course").create() as course:
        add_marked_parts(course.week1)
        course.start()
        prof, marker, ben, cy = map(course.sign_in, ["prof", "ta1", "ben", "cy"])
        ben.upload(BADLY_NAMED)
        cy.upload(RIGHT)
        course.wait_for_grades(ben="waiting", cy="waiting", di="waiting")
        Desk(marker, marker.find(MARKING, "Cy Okoro and Di Varga")).give("5", "3")
        assert "di (Di Varga): 118 / 120" in course.run("show", "di")  # Whether or not the keeper has caught up.

        sheet = tmp_path / "marks.csv"
        course.run("marks", "--out", sheet)
        sheet.write_text(sheet.read_text().replace("ben,Ben Marsh,,,", "ben,Ben Marsh,ta2,3,"))
        desk, same_marker = (Desk(marker, marker.find(MARKING, "Ben Marsh")) for _ in range(2))
        course.run("marks", "--import", sheet)
        assert "ta2 has given 3 for design" in desk.save("mark:design: Names", "4", 409).json()["error"]
        Desk(marker, desk.page.url).save("mark:design", "")
        assert "has been removed since" in course.run("marks", "--import", sheet, status=2)
        desk.save("comment:overall", json.dumps({"text": "In one tab"}))
        same_marker.save("comment:overall", json.dumps({"text": "In another"}), 409)

        prof.post(f"{MARKING}organise/", hides_names="yes")
        desk = Desk(marker, f"{MARKING}next/")
        assert "open elsewhere" in prof.read(f"{MARKING}next/")
        assert "# By [name] [name]" in words(desk.page)
        for text in (desk.page.url, desk.page.text, json.dumps(desk.state), marker.get(MARKING).text):
            assert "Marsh" not in text and "ben" not in text.casefold().split("/")

        marker.post(f"{MARKING}comments/", text="Too long", cost="1", part="design")
        desk.save("comment:a", json.dumps({"reusable": 1, "file": "twice.py", "line": 2}))
        desk.save("comment:b", json.dumps({"text": "?", "file": "twice.py", "line": 99}), 400)
        desk.save("comment:b", json.dumps({"text": "?", "part": "release", "cost": "1"}), 400)
        other_desk = Desk(prof, desk.page.url)
        desk.save("comment:a", json.dumps({"text": "Far too long"}))
        assert "ta1 has meanwhile given" in other_desk.save("comment:a", "", 409).json()["error"]
        desk.save("comment:c", json.dumps({"reusable": 1}))
        seen = BeautifulSoup(prof.get(MARKING).text, "html.parser").select_one("[name=seen]")["value"]
        prof.post(f"{MARKING}comments/1/", 400, text="Too long", seen=seen, remove="yes")
        prof.post(f"{MARKING}comments/1/", text="Too long", cost="2", part="design", seen=seen)
        assert "prof has meanwhile made" in words(marker.post(f"{MARKING}comments/1/", 409, text="Long", seen=seen))

        today = datetime.now(timezone.utc).date()
        cy.post("/assignments/1/appeal/", 403, part="design", reason="Early")
        assert "marking of 1 student is not finished" in prof.read(CLASS)
        prof.post(f"{CLASS}publish/", view="public", appeals_until=today + timedelta(days=1))
        assert "not marked yet, so you have no total" in ben.read("/assignments/1/")
        ben.post("/assignments/1/appeal/", 400, part="design", reason="It has no points yet")
        cy.post("/assignments/1/appeal/", 400, part="design", reason=" ")
        cy.post("/assignments/1/appeal/", part="design", reason="<b>Look again</b>")
        cy.post("/assignments/1/appeal/", 400, part="design", reason="Twice")
        cy.post("/assignments/1/appeal/", part="style", reason="And this")
        assert "<b>Look again</b>" in marker.read(f"{CLASS}appeals/")
        assert "Look again" not in course.sign_in("di").read("/assignments/1/")
        marker.post(f"{CLASS}appeals/1/", 400, answer="Yes", points="11")
        marker.post(f"{CLASS}appeals/1/", 400, answer="Yes", points="+2")
        answered = marker.post(f"{CLASS}appeals/1/", answer="Yes", points="9,5", partners="yes")
        assert "di: design 8 -> 9.5, and the grade 118 -> 119.5 (+1.5)." in words(answered)
        assert "ta1 has answered this" in words(prof.post(f"{CLASS}appeals/1/", 409, answer="No", points="0"))
        prof.post(f"{prof.student_page('Di Varga')}adjust/", action="set style", points="2", reason="Did not take part")
        assert "This changes nothing for Di Varga" in marker.read(f"{CLASS}appeals/")
        prof.post(f"{CLASS}appeals/2/", answer="It is right", points="10", partners="yes")
        course.wait_for_grades(cy="119.5", di="111.5", ben="waiting")
        assert "It is right This part stays at 10 / 10." in cy.read("/assignments/1/")
        prof.post(f"{CLASS}appeals/until/", appeals_until=today - timedelta(days=1))
        cy.post("/assignments/1/appeal/", 403, part="public", reason="Late")
        assert "The last day for appeals was" in cy.read("/assignments/1/")


def test_a_late_attempt_counts_only_if_it_scores_more_with_the_mark(tmp_path):
    """On time 70 + design, against 90% of (100 + design). They are level at a design of 200."""
    with ServedCourse(tmp_path / "course").create() as course:
        course.week1.edit("rubric.yaml", "parts:", "parts:\n  design: {points: 300, by_hand: true}")
        course.start()
        prof, ada = map(course.sign_in, ["prof", "ada"])
        ada.upload(ABSOLUTE)
        just_after = datetime.now(timezone.utc) + timedelta(seconds=1)
        course.wait_for_grades(ada="waiting")
        course.week1.extend_rubric(f"deadline: {{due: '{just_after:%F %T}', timezone: UTC, percent_per_day: 10}}")
        prof.post(f"{CLASS}regrade/")
        ada.wait_for("/assignments/1/", "Your deadline has passed")
        ada.upload(RIGHT)
        assert "370 / 400" in prof.wait_for(prof.student_page("Ada Quill"), "360 / 400")
        desk = Desk(prof, prof.find(MARKING, "Ada Quill"))
        desk.save("mark:design", "250")
        course.wait_for_grades(ada="320")
        desk.save("mark:design", "100")
        course.wait_for_grades(ada="180")
        assert [flag["concern"] for flag in course.week1.result("ada")["flags"]] == ["second look"]
        assert "Reload it" in words(desk.save("second-look", "yes", 400))
        # These points are for the late attempt. With them, the other would score more.
        prof.post(f"{prof.student_page('Ada Quill')}adjust/", action="set release", points="50", reason="On appeal")
        Desk(prof, desk.page.url).save("mark:design", "120")
        course.wait_for_grades(ada="189")  # 90% of 40 + 50 + 120.
        assert ",189,400,1," in prof.get(f"{CLASS}grades.csv").text
