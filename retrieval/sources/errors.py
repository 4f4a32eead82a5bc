class SourceFailed(Exception):
    """A source gave no usable answer. The message is one sentence that names it and the cause, and holds no key."""


class NotFound(SourceFailed):
    """The service was asked, and does not know what it was asked for."""
