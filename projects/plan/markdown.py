"""A plan as Markdown."""

import re
from collections.abc import Iterator
from textwrap import indent

from projects.plan.document import Document, Entry
from projects.plan.nodes import Kind, Plan
from projects.plan.prose import as_markdown
from projects.plan.references import Reference

_INLINE_MARKUP = re.compile(r"([\\`*_\[\]<>&#|~$])")


def escape(text: str) -> str:
    """Plain text as one line of Markdown that shows just that text."""
    return _INLINE_MARKUP.sub(r"\\\1", " ".join(text.split()))


def write_markdown(plan: Plan) -> str:
    return "\n\n".join(_blocks(Document(plan))) + "\n"


def _blocks(document: Document) -> Iterator[str]:
    yield f"# {escape(document.plan.question)}"
    yield from (f"> **Note.** {notice}" for notice in document.notices)
    if brief := [f"- **{name.capitalize()}:** {escape(str(text))}" for name, text in document.plan.brief if text]:
        yield from ("## Brief", "\n".join(brief))
    for section in document.sections:
        yield f"## {section.title}"
        for entry in section.entries:
            if entry.node.kind == Kind.STEP and entry.level > 1:  # headings run out at six levels, and lists never do
                margin = "  " * (entry.level - 2)
                yield f"{margin}- **{entry.label}** {escape(entry.node.title)}"
                yield from (indent(block, margin + "  ") for block in _content(entry))
            else:
                yield f"{'#' * (entry.level + 2)} {entry.label} {escape(entry.node.title)}"
                yield from _content(entry)
    if document.references:
        yield from ("## References", reference_list(document.references))


def reference_list(references: list[Reference]) -> str:
    return "\n".join(
        f"{item.number}. {'**Retracted.** ' * item.source.retracted}"
        + escape(f"{item.lead} {item.title} {item.source.venue or ''} {item.link}")
        for item in references
    )


def _content(entry: Entry) -> Iterator[str]:
    if body := as_markdown(entry.node.body):
        yield body
    facts = [(detail.caption, escape(detail.text)) for detail in entry.details]
    for caption, links in [(entry.link_caption, entry.addresses), ("Depends on", entry.depends_on)]:
        if links:
            facts.append((caption, ", ".join(link.label for link in links)))
    if facts:
        yield "\\\n".join(f"**{caption}:** {text}" for caption, text in facts)
    for citation in entry.citations:
        caveat = f" ({citation.caveat})" if citation.caveat else ""
        source = f"{escape(citation.label)} \\[{citation.reference.number}\\]{caveat}"
        yield f"> “{escape(citation.evidence.quote)}” — {source}"
