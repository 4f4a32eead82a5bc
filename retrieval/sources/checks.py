"""A bad setting of an outside source stops the start, with a hint."""

from collections.abc import Iterator
from typing import Any

import httpx2
from django.conf import settings
from django.core.checks import CheckMessage, Error, register

from retrieval.sources.registry import SERVICES, SOURCE_NAMES


@register()
def check_sources(**_: Any) -> list[CheckMessage]:
    return [*_unknown_names(), *_bad_addresses(), *_bad_headers(), *_bad_times()]


def _unknown_names() -> Iterator[Error]:
    hint = f"Choose from {', '.join(SOURCE_NAMES)}. Leave it unset to allow all, or empty to allow none."
    for name in settings.LABMAP_SOURCES or []:
        if name not in SOURCE_NAMES:
            yield Error(f"LABMAP_SOURCES names the unknown source “{name}”.", hint=hint, id="retrieval.E001")


def _bad_addresses() -> Iterator[Error]:
    for name in [*(service.url_setting for service in SERVICES), "LABMAP_ARXIV_PDF_URL"]:
        if (url := getattr(settings, name)) and not _is_base_url(url):
            hint = "Write it like https://example.org/path, with no query."
            yield Error(f"{name} is not a web address.", hint=hint, id="retrieval.E002")


def _is_base_url(text: str) -> bool:
    try:
        url = httpx2.URL(text)
    except httpx2.InvalidURL:
        return False
    return url.scheme in {"http", "https"} and bool(url.host) and not url.query


def _bad_headers() -> Iterator[Error]:
    for name in ["LABMAP_CONTACT", *(service.key_setting for service in SERVICES if service.key_setting)]:
        value = getattr(settings, name)
        if not (value.isascii() and value.isprintable()):
            yield Error(f"{name} cannot be sent in a header.", hint="Use ASCII, on one line.", id="retrieval.E003")


def _bad_times() -> Iterator[Error]:
    if settings.LABMAP_SOURCE_TIMEOUT <= 0:
        yield Error("LABMAP_SOURCE_TIMEOUT leaves no time.", hint="Set it above 0.", id="retrieval.E004")
    for name in ("LABMAP_SOURCE_WAIT", "LABMAP_SOURCE_PACING"):
        if getattr(settings, name) < 0:
            yield Error(f"{name} is negative.", hint="Set it to 0 or more.", id="retrieval.E004")
