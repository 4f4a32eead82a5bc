"""A bad setting stops the start, with a hint."""

from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.checks import CheckMessage, Error, register

ADDRESSES = {
    "LABMAP_URL": "https://labmap.example.org",
    "OPENAI_BASE_URL": "http://gpu:8000/v1",
    "LABMAP_EVALUATOR_URL": "http://gpu:8000/v1",
    "LABMAP_EMBEDDING_URL": "http://gpu:8000/v1",
}
MINIMUMS = {"LABMAP_MODEL_CONTEXT": 4096, "LABMAP_MODEL_CONCURRENCY": 1, "LABMAP_MODEL_TIMEOUT": 1}


@register()
def check_settings(**_: Any) -> list[CheckMessage]:
    errors: list[CheckMessage] = []
    for name, example in ADDRESSES.items():
        url = getattr(settings, name)
        if url and not (urlsplit(url).scheme in {"http", "https"} and urlsplit(url).hostname):
            errors.append(Error(f"{name} is not a web address.", hint=f"Write it like {example}.", id="labmap.E001"))
    if urlsplit(settings.LABMAP_URL).scheme and urlsplit(settings.LABMAP_URL).path:
        errors.append(Error("LABMAP_URL has a path.", hint="Give Labmap a host name of its own.", id="labmap.E002"))
    if settings.LABMAP_EMBEDDING_URL and settings.LABMAP_EMBEDDING_MODEL == settings.LABMAP_DEFAULT_EMBEDDING_MODEL:
        hint = "Set LABMAP_EMBEDDING_MODEL to a model that the endpoint serves."
        errors.append(Error("LABMAP_EMBEDDING_URL needs a model.", hint=hint, id="labmap.E004"))
    errors += [
        Error(f"{name} is {getattr(settings, name)}.", hint=f"Set it to {least} or more.", id="labmap.E003")
        for name, least in MINIMUMS.items()
        if getattr(settings, name) < least
    ]
    return errors
