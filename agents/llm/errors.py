class ModelError(Exception):
    """The endpoint gave no reply. The message names the cause, and is shown to people."""


class BadReply(Exception):
    """The endpoint answered, but not with what was asked for."""


class TooLarge(ModelError):
    """The endpoint cannot take this much, whatever its context is said to be."""


class Abandoned(Exception):
    """Nobody wants the reply any more."""
