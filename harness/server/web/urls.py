"""Every route, with who may use it."""

from harness.server.roles import Role
from harness.server.web import (
    api,
    appeal_pages,
    attempt_pages,
    export_pages,
    grade_forms,
    marking_overview,
    marking_page,
    oidc,
    people_pages,
    refusals,
    sign_in,
    staff_pages,
    student_pages,
)
from harness.server.web.access import GET, POST, by_link, public, signed_in

STUDENT, MARKER, INSTRUCTOR = Role.STUDENT, Role.MARKER, Role.INSTRUCTOR
_ASSIGNMENT = "assignments/<int:assignment_id>/"
_ATTEMPT = "attempts/<slug:receipt>/"
_CLASS = f"staff/{_ASSIGNMENT}"
_STUDENT = f"{_CLASS}students/<int:person_id>/"
_MARKING = f"{_CLASS}marking/"
_PERSON = "staff/people/<int:person_id>/"

urlpatterns = [
    public(GET, "sign-in/", sign_in.how_to_sign_in, "sign_in"),
    public(GET + POST, "link/<slug:secret>/", sign_in.personal_link, "link"),
    public(GET + POST, "link/<slug:secret>", sign_in.personal_link, "link_without_slash"),
    public(GET, "oidc/start/", oidc.start, "oidc_start"),
    public(GET, "oidc/return/", oidc.finish, "oidc_return"),
    public(POST, "sign-out/", sign_in.sign_out, "sign_out"),
    by_link(GET, "assignments/", api.assignments, "api_assignments"),
    by_link(POST, f"{_ASSIGNMENT}attempts/", api.upload, "api_upload"),
    by_link(GET, _ATTEMPT, api.attempt, "api_attempt"),
    signed_in(STUDENT, GET, "", student_pages.home, "home"),
    signed_in(STUDENT, GET, _ASSIGNMENT, student_pages.assignment, "assignment"),
    signed_in(STUDENT, GET, f"{_ASSIGNMENT}handout.zip", student_pages.handout, "handout"),
    signed_in(STUDENT, POST, f"{_ASSIGNMENT}upload/", student_pages.upload, "upload"),
    signed_in(STUDENT, POST, f"{_ASSIGNMENT}late-days/", student_pages.spend_late_days, "late_days"),
    signed_in(STUDENT, GET, f"{_ASSIGNMENT}feedback/", student_pages.feedback, "feedback"),
    signed_in(STUDENT, POST, f"{_ASSIGNMENT}appeal/", appeal_pages.ask, "appeal"),
    signed_in(STUDENT, GET, _ATTEMPT, attempt_pages.attempt, "attempt"),
    signed_in(STUDENT, GET, f"{_ATTEMPT}download/", attempt_pages.download_attempt, "download"),
    signed_in(STUDENT, POST, f"{_ATTEMPT}token/", attempt_pages.spend_token, "token"),
    signed_in(MARKER, GET, "staff/queue/", staff_pages.queue, "queue"),
    signed_in(MARKER, GET, _CLASS, staff_pages.overview, "overview"),
    signed_in(MARKER, GET, f"{_CLASS}report/index.html", staff_pages.class_report, "class_report"),
    signed_in(MARKER, GET, f"{_CLASS}report/students/<str:folder>/report.html", staff_pages.student_report, "report"),
    signed_in(MARKER, GET, _STUDENT, staff_pages.student, "student"),
    signed_in(MARKER, GET, f"{_STUDENT}feedback/<slug:view>/", grade_forms.preview_feedback, "preview_feedback"),
    signed_in(MARKER, GET, _MARKING, marking_overview.overview, "marking"),
    signed_in(MARKER, GET, f"{_MARKING}next/", marking_page.next_piece, "next_to_mark"),
    signed_in(MARKER, GET, f"{_MARKING}work/<slug:key>/", marking_page.mark, "mark"),
    signed_in(MARKER, POST, f"{_MARKING}work/<slug:key>/save/", marking_page.save, "save_mark"),
    signed_in(MARKER, POST, f"{_MARKING}comments/", marking_overview.add_reusable, "add_reusable"),
    signed_in(MARKER, POST, f"{_MARKING}comments/<int:number>/", marking_overview.change_reusable, "change_reusable"),
    signed_in(MARKER, GET, f"{_CLASS}appeals/", appeal_pages.appeal_list, "appeals"),
    signed_in(MARKER, POST, f"{_CLASS}appeals/<int:appeal_id>/", appeal_pages.answer, "answer_appeal"),
    signed_in(INSTRUCTOR, POST, f"{_MARKING}organise/", marking_overview.organise, "organise_marking"),
    signed_in(INSTRUCTOR, POST, f"{_CLASS}appeals/until/", appeal_pages.move_last_day, "appeals_until"),
    signed_in(INSTRUCTOR, POST, f"{_CLASS}regrade/", grade_forms.regrade, "regrade"),
    signed_in(INSTRUCTOR, POST, f"{_CLASS}publish/", grade_forms.publish, "publish"),
    signed_in(INSTRUCTOR, POST, f"{_CLASS}unpublish/", grade_forms.unpublish, "unpublish"),
    signed_in(INSTRUCTOR, POST, f"{_CLASS}extend/", grade_forms.extend_everyone, "extend_everyone"),
    signed_in(INSTRUCTOR, POST, f"{_STUDENT}extend/", grade_forms.extend_student, "extend_student"),
    signed_in(INSTRUCTOR, POST, f"{_STUDENT}adjust/", grade_forms.adjust, "adjust"),
    signed_in(INSTRUCTOR, POST, f"{_STUDENT}adjustments/<int:number>/undo/", grade_forms.undo_adjustment, "undo"),
    signed_in(INSTRUCTOR, POST, f"{_STUDENT}{_ATTEMPT}set-aside/", grade_forms.set_aside, "set_aside"),
    signed_in(INSTRUCTOR, POST, "staff/extensions/<int:extension_id>/", grade_forms.withdraw_extension, "withdraw"),
    signed_in(INSTRUCTOR, GET, "staff/grades.csv", export_pages.course_grades, "course_grades"),
    signed_in(INSTRUCTOR, GET, f"{_CLASS}grades.csv", export_pages.assignment_grades, "assignment_grades"),
    signed_in(INSTRUCTOR, POST, f"{_CLASS}gradebook/", export_pages.fill_gradebook, "gradebook"),
    signed_in(INSTRUCTOR, GET, "staff/history/", staff_pages.history, "history"),
    signed_in(INSTRUCTOR, GET, "staff/people/", people_pages.people, "people"),
    signed_in(INSTRUCTOR, POST, "staff/people/links.csv", people_pages.all_links, "all_links"),
    signed_in(INSTRUCTOR, GET, _PERSON, people_pages.person, "person"),
    signed_in(INSTRUCTOR, POST, f"{_PERSON}revoke/", people_pages.revoke_link, "revoke"),
    signed_in(INSTRUCTOR, POST, f"{_PERSON}reissue/", people_pages.reissue_link, "reissue"),
    signed_in(INSTRUCTOR, POST, f"{_PERSON}accommodation/", people_pages.set_accommodation, "accommodation"),
]

handler400 = refusals.bad_request
handler404 = refusals.no_such_page
handler500 = refusals.server_fault
