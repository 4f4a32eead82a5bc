class EmbedderUnavailable(Exception):
    """No vectors can be had. The message names the cause, and is shown to people."""
