"""Papers that a search outside found. Their text is kept, so that a quotation from them can be verified."""

from collections.abc import Collection, Sequence

from django.db import transaction
from django.db.models import Q

from retrieval.indexing import lock_library
from retrieval.models import Paper, Sighting
from retrieval.sources import Found


@transaction.atomic
def record_sightings(library_id: int, results: Sequence[Found]) -> list[Sighting]:
    """One for each result. The first text that was stored stays, since plans may quote it."""
    lock_library(library_id)
    sightings = []
    for found in results:
        sighting, is_new = Sighting.objects.get_or_create(
            library_id=library_id, key=found.key[:500], defaults={"doi": found.doi or "", "data": found.model_dump()}
        )
        if not is_new:
            known = Found.model_validate(sighting.data)
            blanks = {name: value for name, value in found.model_dump().items() if not getattr(known, name)}
            sighting.data |= blanks | {"sources": list(dict.fromkeys(known.sources + found.sources))}
            sighting.save(update_fields=["data"])
        sightings.append(sighting)
    return sightings


def mark_retracted(library_ids: Collection[int], dois: Collection[str]) -> bool:
    """Returns whether any of it was news."""
    news = Q(library__in=library_ids, doi__in=[doi for doi in dois if doi], is_retracted=False)
    return bool(sum(kind.objects.filter(news).update(is_retracted=True) for kind in (Paper, Sighting)))


def retracted_dois(library_ids: Collection[int], among: Collection[str]) -> set[str]:
    known = Q(library__in=library_ids, doi__in=among, is_retracted=True) & ~Q(doi="")
    papers = Paper.objects.filter(known).order_by().values_list("doi", flat=True)
    return set(papers.union(Sighting.objects.filter(known).values_list("doi", flat=True)))
