"""The user's own choice of model, as the environment states it."""

import os
from pathlib import Path
from urllib.parse import urlsplit

from config.stack.errors import StackError

OPENAI_ADDRESS = "https://api.openai.com/v1"


def configured_endpoint() -> dict[str, str] | None:
    """The variables of the endpoint, if there is one. A key alone is often set for other tools."""
    url, key, model = map(os.environ.get, ("OPENAI_BASE_URL", "OPENAI_API_KEY", "LABMAP_MODEL"))
    if not url and not (key and model):
        return None
    if not model:
        raise StackError("OPENAI_BASE_URL is set, so set LABMAP_MODEL to a model that it serves.")
    if url and not _is_web_address(url):
        raise StackError(f"OPENAI_BASE_URL must be an address such as {OPENAI_ADDRESS}.")
    variables = {"OPENAI_BASE_URL": url or OPENAI_ADDRESS, "LABMAP_MODEL": model}
    return variables | ({"OPENAI_API_KEY": key} if key else {})


def named_local_model() -> str | None:
    """LABMAP_LOCAL_MODEL as a hub name or an absolute path."""
    named = os.environ.get("LABMAP_LOCAL_MODEL")
    if not named:
        return None
    path = Path(named).expanduser()
    if path.exists():
        return os.path.abspath(path)  # noqa: PTH100 (a link's own name is the model's name)
    if named.startswith((".", "/", "~")):
        raise StackError(f"LABMAP_LOCAL_MODEL names {named}, which does not exist.")
    return named


def requested_model() -> dict[str, str]:
    """What a stack must have been started with to honour this environment."""
    if endpoint := configured_endpoint():
        return endpoint
    if local := named_local_model():
        return {"LABMAP_LOCAL_MODEL": local, "LABMAP_MODEL_IS_LOCAL": "1"}
    return {}


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    return parts.scheme in {"http", "https"} and bool(parts.hostname)
