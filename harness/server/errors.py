"""The error for a request that the server will not carry out."""

from http import HTTPStatus

from harness.errors import InputError


class Refusal(InputError):
    """Its message may be shown to anyone. That of any other error is for staff alone."""

    def __init__(self, message: str, http_status: HTTPStatus = HTTPStatus.BAD_REQUEST) -> None:
        super().__init__(message)
        self.http_status = http_status
