"""Streams XML that anyone may have written, within limits on entities, depth and size."""

from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from retrieval.readers.records import UnreadableFile

MAX_DEPTH = 100
HAS_DTD = "The XML declares entities or a DTD, which are refused as unsafe. Save or export the file again."
TOO_DEEP = f"The XML is nested more than the limit of {MAX_DEPTH} levels deep."
_MAX_ELEMENTS = 2_000_000
_MAX_PARTS = 100_000


def stream_elements(source: IO[bytes], *names: str) -> Iterator[Element]:
    """Each outermost element with one of these names, whole. Namespaces are dropped, and nothing else is kept."""
    ancestors: list[Element] = []
    wanted: Element | None = None
    count = wanted_at = 0
    for event, element in _events(source):
        if event == "start":
            _drop_namespaces(element)
            ancestors.append(element)
            count += 1
            if wanted is None and element.tag in names:
                wanted, wanted_at = element, count
            if len(ancestors) > MAX_DEPTH:
                raise UnreadableFile(TOO_DEEP)
            if count > _MAX_ELEMENTS or (wanted is not None and count - wanted_at > _MAX_PARTS):
                raise UnreadableFile("The document has more XML elements than the limit. Save it as a PDF.")
            continue
        ancestors.pop()
        if element is wanted:
            yield element
            wanted = None
        if wanted is None and ancestors:
            ancestors[-1].remove(element)


def _events(source: IO[bytes]) -> Iterator[tuple[str, Element]]:
    try:
        yield from iterparse(source, events=("start", "end"), forbid_dtd=True)
    except DefusedXmlException as error:
        raise UnreadableFile(HAS_DTD) from error


def _drop_namespaces(element: Element) -> None:
    element.tag = element.tag.rpartition("}")[2]
    element.attrib = {name.rpartition("}")[2]: value for name, value in element.attrib.items()}
