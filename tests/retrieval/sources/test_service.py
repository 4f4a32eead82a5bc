"""Caching, pacing, retries and keys."""

import gzip
import logging
import time
import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.utils.http import http_date
from redis import Redis

from retrieval.sources import SourceFailed, fresh_replies, pacing
from retrieval.sources.pacing import Gate, Pause, Rate
from tests.loopback import Response
from tests.outside import atom_feed, outside_services


def first_answer_with(outside, service, response):
    def once(request):
        outside.recover(service)
        return response

    outside.replies[service] = once


def test_a_reply_is_reused_unless_a_fresh_one_is_wanted(outside, search):
    assert search("openalex") == search("openalex")
    assert len(outside.requests["openalex"]) == 1

    with fresh_replies():
        search("openalex")
    search("openalex")
    assert len(outside.requests["openalex"]) == 2


def test_another_base_url_has_its_own_cache(search, settings):
    assert search("openalex")
    with outside_services(settings):
        assert search("openalex") == []


@pytest.mark.parametrize(
    ("service", "fault"),
    [
        ("openalex", Response(b"Slow down.", 429, {"Retry-After": 1})),
        ("europepmc", Response(b"Busy.", 503)),
        ("arxiv", Response(atom_feed(total=7))),
        ("github", Response({"total_count": 0, "incomplete_results": True, "items": []})),
    ],
)
def test_a_passing_fault_is_tried_again(outside, search, service, fault):
    first_answer_with(outside, service, fault)

    assert search(service)
    assert len(outside.requests[service]) == 2


@pytest.mark.parametrize(
    ("service", "reply", "cause"),
    [
        ("openalex", Response({"message": "Insufficient budget."}, 429, {"Retry-After": 2}), "midnight UTC"),
        ("openalex", Response(b"", 429, {"X-RateLimit-Remaining": 0}), "LABMAP_OPENALEX_KEY"),
        ("wikipedia", Response(b"", 429, {"Retry-After": 600}), "limiting requests"),
        ("europepmc", Response(b"", 503, {"Retry-After": http_date(time.time() + 86400)}), "limiting requests"),
        ("github", Response(b"", 403, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 2**32}), "limiting requests"),
        ("tavily", Response({"detail": {"error": "Over."}}, 432), "spending limit"),
    ],
)
def test_a_long_refusal_fails_at_once_for_everyone(outside, search, service, reply, cause):
    first_answer_with(outside, service, reply)

    for query in ("coral", "glaciers"):
        with pytest.raises(SourceFailed, match=cause):
            search(service, query)
    assert len(outside.requests[service]) == 1


def test_setting_a_key_lifts_a_spent_budget(outside, search, settings):
    first_answer_with(outside, "openalex", Response({"message": "Insufficient budget."}, 429))
    with pytest.raises(SourceFailed):
        search("openalex")

    settings.LABMAP_OPENALEX_KEY = "new"

    assert search("openalex")


def test_a_short_retry_after_is_obeyed(outside, search, settings):
    settings.LABMAP_SOURCE_PACING, settings.LABMAP_SOURCE_WAIT = 1, 5
    first_answer_with(outside, "europepmc", Response(b"", 429, {"Retry-After": 14}))

    with pytest.raises(SourceFailed, match="no turn free"):
        search("europepmc")
    assert len(outside.requests["europepmc"]) == 1


def test_threads_share_one_rate_limit(outside, search, settings):
    settings.LABMAP_SOURCE_PACING, settings.LABMAP_SOURCE_WAIT = 1, 0

    with ThreadPoolExecutor(14) as pool:
        searches = [pool.submit(search, "github", f"coral {number}") for number in range(14)]

    assert len(outside.requests["github"]) == 10
    assert sum("no turn free" in str(each.exception()) for each in searches) == 4


def test_a_request_waits_for_its_turn(outside, search, settings):
    settings.LABMAP_SOURCE_PACING = 0.01

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda number: search("arxiv", f"coral {number}"), range(4)))


def test_one_at_a_time_keeps_a_second_request_out(settings):
    settings.LABMAP_SOURCE_PACING = 1
    gate = Gate("gate", "Gate", Rate(100, 1, one_at_a_time=True))

    with gate.turn(deadline=0), pytest.raises(SourceFailed, match="no turn free"), gate.turn(deadline=0):
        pass
    with gate.turn(deadline=0):
        gate.hold(Pause(60))
    with pytest.raises(SourceFailed, match="no turn free"), gate.turn(deadline=0):
        pass


def test_an_outage_of_valkey_is_a_failure(search, monkeypatch, tmp_path):
    monkeypatch.setattr(pacing, "_valkey", lambda: Redis.from_url(f"unix://{tmp_path}/gone"))

    with pytest.raises(SourceFailed, match="Valkey"):
        search("openalex")


@pytest.mark.parametrize(
    ("service", "header", "value"),
    [
        ("openalex", "authorization", "Bearer s3cret"),
        ("semanticscholar", "x-api-key", "s3cret"),
        ("github", "authorization", "Bearer s3cret"),
        ("tavily", "authorization", "Bearer s3cret"),
    ],
)
def test_a_key_goes_in_a_header_and_nowhere_else(outside, search, settings, caplog, service, header, value):
    caplog.set_level(logging.DEBUG)
    setattr(settings, f"LABMAP_{service.upper()}_KEY", "s3cret")
    settings.LABMAP_CONTACT = "lab@example.org"
    search(service)
    outside.fail(service, 401, body=b"s3cret is wrong")

    with pytest.raises(SourceFailed, match=f"refused the key in LABMAP_{service.upper()}_KEY") as failure:
        search(service, "glaciers")

    request = outside.requests[service][0]
    headers = {name.lower(): text for name, text in request.headers.items()}
    assert (headers[header], headers["user-agent"]) == (value, "Labmap/1 (lab@example.org)")
    stored = Redis.from_url(settings.REDIS_URL).keys()
    assert "s3cret" not in f"{request.path} {caplog.text} {stored} {traceback.format_exception(failure.value)}"


def test_a_password_in_a_base_url_is_sent_but_not_logged(outside, search, settings, caplog):
    caplog.set_level(logging.DEBUG)
    settings.LABMAP_SEARXNG_URL = settings.LABMAP_SEARXNG_URL.replace("//", "//lab:s3cret@")

    assert search("searxng", limit=1)
    assert outside.requests["searxng"][0].headers["authorization"] == "Basic bGFiOnMzY3JldA=="
    assert "s3cret" not in caplog.text


def test_a_redirect_is_followed_only_within_the_service(outside, search):
    first_answer_with(outside, "openalex", Response(b"", 301, {"Location": "works?search=ice&page=1&per_page=5"}))
    assert search("openalex")[0].doi == "10.1234/ice"

    outside.fail("tavily", 307, headers={"Location": "http://127.0.0.2/search"})
    with pytest.raises(SourceFailed, match="another site, so check LABMAP_TAVILY_URL"):
        search("tavily")


def test_a_reply_that_unpacks_beyond_the_cap_is_refused(outside, search):
    outside.fail("openalex", 200, body=gzip.compress(bytes(11 * 1024**2)), headers={"Content-Encoding": "gzip"})

    with pytest.raises(SourceFailed, match="limit of 10 MB"):
        search("openalex")


@pytest.mark.parametrize(
    ("service", "reply", "cause"),
    [
        ("searxng", Response({"results": [], "unresponsive_engines": [["a", "timeout"]]}), "1 of its engines"),
        ("searxng", Response(b"Forbidden", 403), "search.formats"),
        ("semanticscholar", Response({"total": 5}), "cannot read"),
        ("arxiv", Response(atom_feed(total=7)), "empty page"),
        ("arxiv", Response(b'<!DOCTYPE feed [<!ENTITY a "b">]>' + atom_feed(total=0)), "cannot read"),
        ("europepmc", Response(b"", 500), "Europe PMC is out of order"),
    ],
)
def test_an_outage_is_never_taken_for_no_results(outside, search, service, reply, cause):
    outside.replies[service] = reply

    with pytest.raises(SourceFailed, match=cause):
        search(service)
