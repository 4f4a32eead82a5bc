"""The `network` fixture replaces the resolver and the connect step. 127.0.0.2 plays a public address."""

import gzip
import socket
import ssl
import threading
import time
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from urllib.parse import urlsplit

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from retrieval.sources import SourceFailed, addresses, download, download_pdf, transfer
from retrieval.sources.addresses import is_public
from tests.loopback import Response, serve
from tests.retrieval.sources.conftest import PDF

PUBLIC = "127.0.0.2"
LINK = "http://journal.test/paper.pdf"


@pytest.fixture(autouse=True)
def _journal_is_public(network, settings, monkeypatch):
    settings.LABMAP_SOURCES = ["openalex"]
    network.names |= {"journal.test": [PUBLIC], "inside.test": ["127.0.0.3"], "both.test": [PUBLIC, "127.0.0.3"]}
    monkeypatch.setattr(addresses, "is_public", lambda address: str(address) == PUBLIC or is_public(address))


@pytest.fixture
def journal(network):
    """Its replies, by path."""
    replies = {"/paper.pdf": Response(PDF)}

    def respond(request):
        return replies[request.path] if request.headers["host"] == "journal.test" else Response(b"", 421)

    with serve(respond) as url:
        network.routes[PUBLIC, 80] = urlsplit(url).port
        yield replies


@contextmanager
def raw_server(talk):
    def accept():
        with suppress(OSError), listener.accept()[0] as connection:
            talk(connection)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept, daemon=True).start()
        yield listener.getsockname()[1]


def redirect(location):
    return Response(b"", 302, {"Location": location})


def test_addresses_are_told_apart():
    private = """0.0.0.0 127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.9 224.0.0.1
        255.255.255.255 :: ::1 fe80::1 fc00::1 fec0::1 ff0e::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1::
        2001::1"""
    public = "11.22.33.44 2a00::1 64:ff9b::b16:212c"

    assert [text for text in f"{private} {public}".split() if is_public(ip_address(text))] == public.split()


def test_the_checked_address_is_connected_to_and_no_proxy(journal, network, monkeypatch):
    monkeypatch.setenv("http_proxy", "http://127.0.0.4:3128")
    monkeypatch.setenv("no_proxy", "")
    journal["/old"] = redirect("/paper.pdf")

    assert download_pdf("http://journal.test/old") == PDF
    assert network.attempts == [(PUBLIC, 80)] * 2


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ("http://inside.test/a.pdf", "not at a public address"),
        ("http://both.test/a.pdf", "not at a public address"),
        ("http://127.0.0.1/a.pdf", "not at a public address"),
        ("http://unknown.test/a.pdf", "could not be found"),
        ("http://www.arxiv.org./pdf/2101.00001", "does not allow"),
        ("ftp://journal.test/a.pdf", "not a plain http"),
        ("file:///nowhere/a.pdf", "not a plain http"),
        ("http://user@journal.test/a.pdf", "not a plain http"),
        ("http://journal.test:99999/a.pdf", "not a plain http"),
        ("http://journal.test:port/a.pdf", "not a plain http|broken reply"),
    ],
)
def test_a_forbidden_link_is_refused_also_after_a_redirect(journal, network, link, cause):
    with pytest.raises(SourceFailed, match=cause):
        download_pdf(link)
    assert network.attempts == []

    journal["/paper.pdf"] = redirect(link)
    with pytest.raises(SourceFailed, match=cause):
        download_pdf(LINK)
    assert network.attempts == [(PUBLIC, 80)]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Response(b"<html>Sign in</html>", headers={"Content-Type": "application/pdf"}), "landing page"),
        (Response(PDF, 403), "HTTP 403"),
        (redirect(LINK), "redirected more than 5"),
        (Response(PDF + bytes(5000)), "more than the limit"),
        (Response(gzip.compress(PDF + bytes(50_000)), headers={"Content-Encoding": "gzip"}), "more than the limit"),
        (Response(PDF, headers={"Content-Length": 999}), "broken reply"),
    ],
)
def test_only_a_whole_pdf_within_the_caps_is_returned(journal, monkeypatch, reply, cause):
    monkeypatch.setattr(download, "MAX_BYTES", 4000)
    journal["/paper.pdf"] = reply

    with pytest.raises(SourceFailed, match=cause):
        download_pdf(LINK)


@pytest.mark.parametrize("opening", [b"HTTP/1.0 200 OK\r\nSlow: ", b"HTTP/1.0 200 OK\r\n\r\n" + PDF])
def test_a_server_that_drips_bytes_is_cut_off(network, monkeypatch, opening):
    def drip(connection):
        connection.sendall(opening)
        while connection.send(b"x"):
            time.sleep(0.02)

    monkeypatch.setattr(download, "MAX_SECONDS", 0.2)
    with raw_server(drip) as network.routes[PUBLIC, 80], pytest.raises(SourceFailed, match="in time"):
        download_pdf(LINK)


def test_the_certificate_must_be_that_of_the_name(network, monkeypatch, tmp_path):
    key, name, now = Ed25519PrivateKey.generate(), x509.Name.from_rfc4514_string("CN=Journal"), datetime.now(UTC)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    certificate = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName("journal.test")]), False)
    pem, encoding = tmp_path / "journal.pem", serialization.Encoding.PEM
    secret = key.private_bytes(encoding, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    pem.write_bytes(certificate.sign(key, None).public_bytes(encoding) + secret)
    server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    server.load_cert_chain(pem)
    monkeypatch.setattr(transfer, "_tls", lambda: ssl.create_default_context(cafile=pem))
    network.names["impostor.test"] = [PUBLIC]

    def answer(connection):
        with server.wrap_socket(connection, server_side=True) as secured:
            secured.recv(4096)
            secured.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(PDF), PDF))

    with raw_server(answer) as network.routes[PUBLIC, 443]:
        assert download_pdf("https://journal.test/paper.pdf") == PDF
    with raw_server(answer) as network.routes[PUBLIC, 443], pytest.raises(SourceFailed, match="certificate"):
        download_pdf("https://impostor.test/paper.pdf")


def test_a_configured_origin_is_trusted_but_not_its_neighbours(outside, search, settings):
    settings.LABMAP_SOURCES = None
    [found] = search("arxiv")
    assert download_pdf(found.pdf_url) == PDF

    with serve(lambda request: Response(PDF)) as neighbour:
        outside.replies["pdf"] = redirect(neighbour)
        with pytest.raises(SourceFailed, match="not at a public address"):
            download_pdf(found.pdf_url)


def test_nothing_is_downloaded_when_no_source_is_allowed(journal, network, settings):
    settings.LABMAP_SOURCES = []

    with pytest.raises(SourceFailed, match="LABMAP_SOURCES"):
        download_pdf(LINK)
    assert network.attempts == []
