"""The variables through which the stack configures Django, here and in every child."""

import os
from collections.abc import Mapping

STORE_URLS = ("DATABASE_URL", "REDIS_URL")


def is_setting(name: str) -> bool:
    return name.startswith(("LABMAP_", "OPENAI_")) or name in STORE_URLS


def current_settings() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if is_setting(name)}


def adopt(variables: Mapping[str, str]) -> None:
    if variables.get("LABMAP_MODEL_IS_LOCAL") == "1":
        # The client would send Ollama the keys and headers that were meant for OpenAI.
        for name in [name for name in os.environ if name.startswith("OPENAI_")]:
            del os.environ[name]
    os.environ.update(variables)
