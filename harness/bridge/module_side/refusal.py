"""The module process's way to say that the bridge cannot do something."""


class Refused(BaseException):
    """The refusal of a request, or of a use of a proxy, that asks for more than the bridge offers."""
