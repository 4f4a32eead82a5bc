from typing import Any

from django import forms
from django.db.models import Count, F, Func, QuerySet

from retrieval.models import Paper

MOST_TAGS_SHOWN = 24


class PaperFilter(forms.Form):
    """Narrows a list of papers, or a search, on the page and over REST."""

    tag = forms.CharField(required=False, max_length=60)
    since = forms.IntegerField(label="From year", required=False, min_value=1, max_value=9999)
    until = forms.IntegerField(label="To year", required=False, min_value=1, max_value=9999)
    library = forms.IntegerField(required=False, min_value=1, max_value=2**62)
    full_text = forms.BooleanField(required=False)

    def narrow(self, papers: QuerySet[Paper]) -> QuerySet[Paper] | None:
        """None where no filter is set, so that a search need not list every paper."""
        data = self.cleaned_data
        conditions: dict[str, Any] = {
            "tags__contains": data.get("tag") and [data["tag"].lower()],
            "year__gte": data.get("since"),
            "year__lte": data.get("until"),
            "library": data.get("library"),
        }
        conditions = {name: value for name, value in conditions.items() if value not in (None, "", 0)}
        if data.get("full_text"):
            conditions["checksum__gt"] = ""
        return papers.filter(**conditions) if conditions else None


def commonest_tags(papers: QuerySet[Paper]) -> list[tuple[str, int]]:
    tags = papers.exclude(tags=[]).annotate(tag=Func(F("tags"), function="unnest")).values_list("tag")
    return list(tags.annotate(count=Count("pk")).order_by("-count", "tag")[:MOST_TAGS_SHOWN])
