class StackError(Exception):
    """A failure that the user can act on. The message is one sentence, shown as it is."""


def reason(error: BaseException) -> str:
    """The first line of a library's error, fit to stand inside a sentence."""
    text = error.strerror if isinstance(error, OSError) and error.strerror else str(error)
    lines = text.strip().splitlines()
    return lines[0].rstrip(". ") if lines else type(error).__name__
