import socket

import pytest

from retrieval.sources import allowed_sources
from tests.outside import OutsidePaper, outside_services

PDF = b"%PDF-1.7\n1 0 obj\n<<>>\nendobj\n%%EOF"
CORAL = OutsidePaper(
    "Warm water and coral settlement",
    "Larvae settled less often in warm water (p < 0.05).",
    doi="10.1234/coral",
    arxiv_id="2101.00001",
    pdf=PDF,
)
GLACIER = OutsidePaper("Retreat of Alpine glaciers", "The ice thinned.", doi="10.1234/ice", retracted=True)
SEARCHED = ["arxiv", "openalex", "semanticscholar", "europepmc", "wikipedia", "github", "tavily", "searxng"]


class Network:
    """Stands in for the resolver and the connect step, so that nothing but 127.0.0.1 can be reached."""

    def __init__(self):
        self.names = {"127.0.0.1": ["127.0.0.1"]}
        self.routes = {}
        """The loopback port that plays each (address, port)."""
        self.attempts = []

    def resolve(self, host, port, *arguments, **options):
        if host not in self.names:
            raise socket.gaierror
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (address, port)) for address in self.names[host]]

    def connect(self, address, timeout=None, **options):
        self.attempts.append(address)
        port = address[1] if address[0] == "127.0.0.1" else self.routes.get(address)
        if port is None:
            raise ConnectionRefusedError
        connection = socket.socket()
        if code := connection.connect_ex(("127.0.0.1", port)):
            connection.close()
            raise OSError(code, "Nothing listens there.")
        return connection


@pytest.fixture(autouse=True)
def network(monkeypatch):
    network = Network()
    monkeypatch.setattr(socket, "getaddrinfo", network.resolve)
    monkeypatch.setattr(socket, "create_connection", network.connect)
    return network


@pytest.fixture
def outside(settings):
    with outside_services(settings, [CORAL, GLACIER]) as outside:
        yield outside


@pytest.fixture
def search(outside, settings):
    def search(service, query="coral", limit=5):
        if service == "searxng":
            settings.LABMAP_TAVILY_KEY = ""
        return allowed_sources()["web" if service in {"tavily", "searxng"} else service].search(query, limit=limit)

    return search
