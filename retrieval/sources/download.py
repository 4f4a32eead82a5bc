"""Downloads a PDF from an address that a stranger chose."""

import time

import httpx2
from django.conf import settings

from retrieval.readers import MAX_FILE_BYTES
from retrieval.readers.pdf import is_pdf
from retrieval.sources import arxiv
from retrieval.sources.addresses import public_addresses
from retrieval.sources.errors import SourceFailed
from retrieval.sources.registry import SERVICES, SOURCE_NAMES, is_allowed
from retrieval.sources.service import origin
from retrieval.sources.transfer import Reply, TransferFailed, Unreachable, transfer

MAX_BYTES = MAX_FILE_BYTES
MAX_SECONDS = 120
MAX_REDIRECTS = 5
_HEADERS = {"Accept": "application/pdf, */*;q=0.1"}
# One service links to another's files, and an operator who left that one out does not want it contacted.
_SITES = {
    "arxiv.org": "arxiv",
    "europepmc.org": "europepmc",
    "github.com": "github",
    "openalex.org": "openalex",
    "semanticscholar.org": "semanticscholar",
    "wikipedia.org": "wikipedia",
}


def download_pdf(url: str) -> bytes:
    if not any(map(is_allowed, SOURCE_NAMES)):
        raise SourceFailed("The PDF was not downloaded, because LABMAP_SOURCES allows no outside source.")
    deadline = time.monotonic() + MAX_SECONDS
    target = _web_address(httpx2.URL(), url)
    try:
        for _ in range(MAX_REDIRECTS + 1):
            reply = _get(target, deadline)
            if not reply.location:
                return _pdf_in(reply)
            target = _web_address(target, reply.location)
        raise TransferFailed(f"redirected more than {MAX_REDIRECTS} times")
    except TransferFailed as error:
        raise SourceFailed(f"The PDF was not downloaded, because {target.host} {error}.") from None


def _web_address(base: httpx2.URL, link: str) -> httpx2.URL:
    try:
        url = base.join(link)
        if url.scheme in {"http", "https"} and url.host and not url.userinfo and 0 <= (url.port or 0) < 2**16:
            return url
    except (httpx2.InvalidURL, ValueError):
        pass
    raise SourceFailed("The PDF was not downloaded, because its link is not a plain http or https address.")


def _get(url: httpx2.URL, deadline: float) -> Reply:
    configured = _configured_at(url)
    if any(map(is_allowed, configured)):
        return transfer(httpx2.Request("GET", url, headers=_HEADERS), deadline=deadline, max_bytes=MAX_BYTES)
    owners = [name for site, name in _SITES.items() if f".{url.host.rstrip('.')}".endswith(f".{site}")]
    if configured or not all(map(is_allowed, owners)):
        raise TransferFailed("belongs to a source that LABMAP_SOURCES does not allow")
    return _get_public(url, deadline)


def _configured_at(url: httpx2.URL) -> list[str]:
    """The sources that the operator placed at this very origin, which may well be a mirror on a private network."""
    places = [(service.name, service.url) for service in SERVICES]
    places.append((arxiv.SERVICE.name, httpx2.URL(settings.LABMAP_ARXIV_PDF_URL)))
    return [name for name, place in places if origin(place) == origin(url)]


def _get_public(url: httpx2.URL, deadline: float) -> Reply:
    """Connects to the address that was checked. A second look-up of the name, or a proxy's, could give another."""
    host, failure = url.raw_host.decode(), Unreachable("could not be found")
    for address in public_addresses(host):
        request = httpx2.Request(
            "GET",
            url.copy_with(host=address),
            headers={**_HEADERS, "Host": url.netloc.decode()},
            extensions={"sni_hostname": host},  # the certificate must still be the name's
        )
        try:
            return transfer(request, deadline=deadline, max_bytes=MAX_BYTES, direct=True)
        except Unreachable as error:
            failure = error
    raise failure


def _pdf_in(reply: Reply) -> bytes:
    if reply.status != 200:
        raise TransferFailed(f"answered with HTTP {reply.status}")
    if not is_pdf(reply.body[:4096]):
        raise TransferFailed("sent something else, such as a landing page")
    return reply.body
