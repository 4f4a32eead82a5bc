from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from projects.actions.evidence import source_of
from projects.plan.references import Reference
from retrieval.embedding import embedder
from retrieval.models import Paper
from retrieval.search import terms

register = template.Library()


@register.filter
def highlight(text: str, query: str) -> SafeString:
    pieces = terms.highlight(text, query)
    return format_html_join("", "{}", ((format_html("<mark>{}</mark>", it) if hit else it,) for it, hit in pieces))


@register.filter
def imprint(paper: Paper) -> str:
    """Authors, year and venue on one line."""
    return " · ".join(str(part) for part in (Reference(0, source_of(paper)).authors, paper.year, paper.venue) if part)


@register.filter
def web_link(paper: Paper) -> str:
    return Reference(0, source_of(paper)).link


@register.simple_tag
def embedding_host() -> str:
    return embedder().host
