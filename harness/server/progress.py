"""An attempt's receipt and its way through the queue, in the same words on its page and for `harness submit`."""

from harness.checking.server_messages import Progress
from harness.results.late_wording import describe_late_rule
from harness.results.wording import count
from harness.server import clocks, task_queue
from harness.server.models import Attempt, Request
from harness.server.replies import reply_to
from harness.server.student_work import StudentWork

_LEAST_POLL_SECONDS = 1.0
_MOST_POLL_SECONDS = 30.0
_PLACES_PER_SECOND = 5


def describe_timing(work: StudentWork, attempt: Attempt) -> str:
    """Empty if there is no deadline."""
    lateness = work.lateness(attempt.arrived_at)
    if lateness is None or work.rubric.deadline is None:
        return ""
    if not lateness.days:
        return "It is on time."
    return f"It is {count(lateness.days, 'day')} late. {describe_late_rule(lateness, work.rubric.deadline)}"


def describe_receipt(work: StudentWork, attempt: Attempt) -> str:
    owners = " and ".join(map(str, attempt.owners.all()))
    arrival = clocks.shown_time(attempt.arrived_at, work.course, work.assignment)
    lines = [
        f"Receipt {attempt.receipt}: attempt {attempt.number} of {work.rubric.name}, for {owners}.",
        f"It arrived on {arrival}. {describe_timing(work, attempt)}",
    ]
    return "\n".join(lines).strip()


def progress_of(request: Request) -> Progress:
    if reply := reply_to(request):
        return Progress(is_done=True, text=reply.text, is_declined=reply.is_declined)
    what = "Your token's answer" if request.is_token else "Your check"
    if place := task_queue.place_of(request):
        return Progress(is_done=False, text=f"{what} is number {place} in the queue.")
    return Progress(is_done=False, text=f"{what} is being worked out now.")


def poll_seconds(requests: list[Request]) -> float:
    """The further back, the less often it is worth asking. It is 0 once nothing is left to wait for."""
    places = [task_queue.place_of(request) for request in requests if not request.is_done]
    if not places:
        return 0
    return min(_MOST_POLL_SECONDS, _LEAST_POLL_SECONDS + min(places) // _PLACES_PER_SECOND)


def requests_seen_by(work: StudentWork, attempt: Attempt) -> tuple[Request, list[Request]]:
    """The attempt's check, and from the oldest the requests for a token that this person has paid for."""
    check, *tokens = attempt.requests.order_by("is_token", "pk")
    return check, [token for token in tokens if work.person.is_staff or work.person.key in token.partners]
