"""The questions of `inspect` that a test may ask about a function or a result. The module process answers them."""

YES_OR_NO = (
    "isasyncgen",
    "isasyncgenfunction",
    "isawaitable",
    "isbuiltin",
    "iscoroutine",
    "iscoroutinefunction",
    "isfunction",
    "isgenerator",
    "isgeneratorfunction",
    "ismethod",
    "isroutine",
)
PLAIN_QUESTIONS = (*YES_OR_NO, "getgeneratorstate")  # Their answers cross as they are.
SIGNATURE = "signature"
NAMES = ("__name__", "__qualname__")
PUBLIC_NAMES = "dir"  # For the `spec` of a mock.
