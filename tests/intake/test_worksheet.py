"""Moodle's grading worksheet as a roster, in any language."""

from datetime import datetime

import pytest
from helpers.intake_samples import DEADLINE, OTHER, STACK, read_class, states

FILES = {"Ada Quill_71_assignsubmission_file/stack.py": STACK}
LANGUAGES = {
    "Japanese": (
        "ID,氏名,メール,ステータス,評点,最大評点,評定は変更できます,最終更新日時 (提出),最終更新日時 (評定)",
        "参加者",
        "下書き (未提出)",
        "2027年 03月 2日(火曜日) 21:15",
    ),
    "Chinese": (
        "标识符,全名,邮箱,状态,成绩,最高分,可以更改,最后修改（学生）,最后修改（教师）",
        "参与者",
        "草稿（未提交）",
        "2027年03月2日 星期二 21:15",
    ),
    "French, without brackets": (
        "Identifiant,Nom complet,Courriel,État,Note,Note maximale,Modifiable,Remis le,Évalué le",
        "Participant",
        "Brouillon (non remis)",
        '"mardi 2 mars 2027, 21:15"',
    ),
    "English": (
        "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
        "Last modified (submission),Last modified (grade)",
        "Participant ",
        "Draft (not submitted)",
        '"Tuesday, 2 March 2027, 9:15 PM"',
    ),
}


@pytest.mark.parametrize(("header", "word", "draft", "time"), LANGUAGES.values(), ids=LANGUAGES)
def test_ids_names_times_and_drafts_are_found(tmp_path, header, word, draft, time):
    rows = f"{word}71,Ada Quill,a@x.edu,{draft} - +1,,10.00,y,{time},-\n{word}72,Bo Neil,b@x.edu,x,,10.00,y,-,-\n"
    intake = read_class(tmp_path, FILES, f"{header}\n{rows}", deadline=DEADLINE)
    ada, bo = intake.submissions
    assert (ada.aliases, ada.submitted_at) == (("a@x.edu",), datetime(2027, 3, 2, 21, 15))
    assert ada.notes[0] == f"Moodle lists this work as a draft: '{draft}'."
    assert (bo.student, bo.name, bo.missing, bo.notes) == ("72", "Bo Neil", True, ())
    assert intake.warnings == ("Only a draft in Moodle, and graded like any submission: Ada Quill (71, line 2).",)


@pytest.mark.parametrize(
    ("roster", "name"),
    [
        ("식별자,이름,상태,성적,최고 성적\n참여자71,Ada Quill,x,,10\n참여자72,Bo Neil,x,7,10\n", "Bo Neil"),
        ("ID,Vollständiger Name,Status,Note,Bestnote\nTeilnehmer/in72,Bo Neil,x,,10\n", "Bo Neil"),
        ("Номер,Статус,Оценка,Максимум,Можно\nУчастник71,x,,10,Да\nУчастник72,x,,10,Да\n", ""),
    ],
    ids=["Korean", "German", "blind marking"],
)
def test_it_is_known_without_its_dates_and_addresses(tmp_path, roster, name):
    bo = read_class(tmp_path, FILES, roster).submissions[1]
    assert (bo.student, bo.name) == ("72", name)


@pytest.mark.parametrize("header", ["ID,Name,Email,Lab,Out of", "Username,Wer,Post,Lab,Von"])
def test_a_gradebook_of_numbered_logins_is_no_worksheet(tmp_path, header):
    roster = f"{header}\nstudent01,Ada,a@x.edu,,10\nstudent02,Bo,b@x.edu,,10\n"
    assert states(read_class(tmp_path, {"student01/stack.py": STACK}, roster)) == {
        "student01": 1,
        "student02": "missing",
    }


GROUPED = "識別碼,全名,信箱,狀態,群組,評分者,成績,最高成績\n" + "".join(
    f"參與者{number},{name},{number}@x.edu,x,{group},Ada Quill,,10\n"
    for number, name, group in [(71, "Ada Quill", "甲組"), (72, "Bo Neil", "甲組"), (73, "Cy Reyes", "預設群組")]
)


def test_the_download_shows_which_translated_column_holds_the_groups(tmp_path):
    files = {"甲組_73_assignsubmission_file/stack.py": STACK, "預設群組_assignsubmission_file/stack.py": OTHER}
    assert states(read_class(tmp_path, files, GROUPED)) == {"71": 1, "72": 1, "73": 2}


def test_a_marker_with_a_students_name_is_no_group(tmp_path):
    assert states(read_class(tmp_path, FILES, GROUPED)) == {"71": 1, "72": "missing", "73": "missing"}
