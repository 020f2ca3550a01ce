"""A student who uses the server's pages as a browser does."""

import time
from dataclasses import dataclass

import requests

from benchmarks.processes import BenchmarkError
from harness.files import Files

_TIMEOUT_SECONDS = 60
_RETRY_SECONDS = 0.25


@dataclass(frozen=True)
class Receipt:
    page: str
    seconds: float  # From the first try until the receipt's page has come, so with any time that the server was down.
    tries: int


class Browser:
    def __init__(self, url: str, link: str) -> None:
        self._url = url
        self._session = requests.Session()
        self._session.trust_env = False
        self.get(link)
        self._post(link, None).raise_for_status()
        self._session.close()  # A class does not keep its connections open until it uploads.

    def get(self, address: str) -> requests.Response:
        return self._session.get(address, timeout=_TIMEOUT_SECONDS)

    def _post(self, address: str, files: Files | None) -> requests.Response:
        fields = {"csrfmiddlewaretoken": self._session.cookies["csrftoken"]}
        parts = [("files", item) for item in files.items()] if files else None
        return self._session.post(address, fields, files=parts, timeout=_TIMEOUT_SECONDS)

    def upload(self, files: Files) -> Receipt:
        """With no receipt, the student tries again."""
        began = time.monotonic()
        tries = 0
        while time.monotonic() - began < _TIMEOUT_SECONDS:
            tries += 1
            try:
                response = self._post(f"{self._url}/assignments/1/upload/", files)
            except requests.RequestException:
                time.sleep(_RETRY_SECONDS)
                continue
            if response.status_code != 200 or "is stored" not in response.text:
                raise BenchmarkError(f"an upload was refused, with the status {response.status_code}.")
            return Receipt(response.url, time.monotonic() - began, tries)
        raise BenchmarkError("an upload got no receipt within a minute.")

    def close(self) -> None:
        self._session.close()
