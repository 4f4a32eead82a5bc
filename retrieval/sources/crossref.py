"""Crossref, for what a DOI names and whether it was retracted. Its search is too loose to offer."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from django.conf import settings

from retrieval.readers.records import Author
from retrieval.sources.errors import NotFound
from retrieval.sources.found import Found
from retrieval.sources.pacing import Pause, Rate
from retrieval.sources.service import Service, in_path
from retrieval.sources.shapes import Prose, Shape, at
from retrieval.sources.transfer import Reply

BATCH = 60  # keeps the address of a request within the 4 kB that servers commonly take


def _mailto() -> dict[str, str]:
    """An e-mail address earns a higher rate. The contact may be a web address instead."""
    contact = settings.LABMAP_CONTACT.removeprefix("mailto:")
    return {"mailto": contact} if "@" in contact and "://" not in contact else {}


def _rest_after(reply: Reply) -> Pause | None:
    """Each reply states the limit in force, which may be below the published one."""
    limit, interval = reply.number("X-Rate-Limit-Limit"), reply.headers.get("X-Rate-Limit-Interval", "1s").rstrip("s")
    if reply.status in {200, 404} and limit and interval.isdecimal():
        return Pause(min(int(interval), 60) / limit)
    return None


SERVICE = Service(
    name="crossref",
    label="Crossref",
    url_setting="LABMAP_CROSSREF_URL",
    rate=lambda: Rate(1, 1 / 10 if _mailto() else 1 / 5, one_at_a_time=True),
    rest_after=_rest_after,
)
_LISTS = replace(SERVICE, rate=lambda: Rate(1, 1 / 3 if _mailto() else 1, one_at_a_time=True))


class _Contributor(Shape):
    family: Prose = ""
    given: Prose = ""
    name: Prose = ""


class _Update(Shape):
    type: str = ""


class _Work(Shape):
    doi: str = at("DOI")
    title: Prose = at("title", 0, default="")
    author: list[_Contributor] = []
    year: int | None = at("issued", "date-parts", 0, 0, default=None)
    venue: Prose = at("container-title", 0, default="")
    abstract: Prose = ""
    citations: int | None = at("is-referenced-by-count", default=None)
    updates: list[_Update] = at("updated-by", default=[])

    @property
    def is_retracted(self) -> bool:
        return any(update.type == "retraction" for update in self.updates)

    def found(self) -> Found:
        # Its links to full text are for licensed text mining, and say nothing of open access.
        return Found(
            title=self.title,
            authors=[Author(family=it.family or it.name, given=it.given) for it in self.author if it.family or it.name],
            year=self.year,
            venue=self.venue,
            doi=self.doi,
            url=f"https://doi.org/{in_path(self.doi.lower())}",
            text=self.abstract.removeprefix("Abstract "),
            is_retracted=self.is_retracted,
            citations=self.citations,
            sources=[SERVICE.name],
        )


class _One(Shape):
    message: _Work


class _Many(Shape):
    works: list[_Work] = at("message", "items")


def look_up(doi: str) -> Found:
    return SERVICE.ask(f"/works/{in_path(doi)}", _mailto(), read=_One.read).message.found()


def retracted(dois: Collection[str]) -> set[str]:
    # A comma would end the filter, so such a DOI is asked about alone.
    listable = sorted(doi for doi in dois if "," not in doi)
    result: set[str] = set()
    for start in range(0, len(listable), BATCH):
        batch = listable[start : start + BATCH]
        params = {"filter": ",".join(f"doi:{doi}" for doi in batch), "select": "DOI,updated-by", **_mailto()}
        works = _LISTS.ask("/works", {**params, "rows": len(batch)}, read=_Many.read).works
        result |= {work.doi.lower() for work in works if work.is_retracted}
    for doi in set(dois).difference(listable):
        with suppress(NotFound):
            if look_up(doi).is_retracted:
                result.add(doi)
    return result
