class ModelError(Exception):
    """The endpoint gave no reply. The message names the cause, and is shown to people."""


class BadReply(Exception):
    """The endpoint answered, but not with what was asked for."""
