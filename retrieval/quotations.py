"""Find a quotation in stored text."""

import re
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Q

from retrieval.models import Paper, Sighting


@dataclass(frozen=True)
class Location:
    paper: Paper | Sighting
    page: int | None


def locate(
    quote: str, *, libraries: Collection[int], paper_id: str, checksum: str, doi: str, page: int | None
) -> Location | None:
    """Look in the paper that has this id, checksum or DOI: on the page, or on every page where none is given."""
    match = Q(pk__in=[])
    with suppress(ValueError):
        match |= Q(pk=UUID(paper_id))
    if doi:
        match |= Q(doi=doi.lower())
    sightings = Sighting.objects.filter(match, library__in=libraries) if page is None else []
    if checksum:
        match |= Q(checksum=checksum)
    # Whole words only: "able to" is not what a paper says where it has "unable to".
    wanted = re.compile(rf"(?<![A-Za-z0-9]){re.escape(' '.join(quote.split()))}(?:(?<![A-Za-z0-9])|(?![A-Za-z0-9]))")
    for paper in sorted(Paper.objects.filter(match, library__in=libraries), key=lambda it: str(it.pk) != paper_id):
        passages = paper.passages.filter(page=page) if page else paper.passages.all()
        words_by_page: defaultdict[int | None, list[str]] = defaultdict(list)
        for number, text in passages.order_by("position").values_list("page", "text"):
            words_by_page[number] += text.split()
        for number, words in words_by_page.items():
            if wanted.search(" ".join(words)):
                return Location(paper, number)
    return next((Location(it, None) for it in sightings if wanted.search(" ".join(it.found.text.split()))), None)
