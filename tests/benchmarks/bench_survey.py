"""Six subtasks put to four sources, each of which takes a second to answer."""

import time

import pytest
from django.core.cache import cache

from retrieval.sources import allowed_sources
from tests.agents.conftest import run_on
from tests.benchmarks.figures import show, timed
from tests.outside import outside_services
from tests.surveys import literature, survey_script

QUERIES = [f"coral larvae {word}" for word in ("flow", "heat", "light", "sound", "algae", "depth")]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    ("sources", "is_limited"),
    [
        (["openalex", "europepmc", "github", "web"], False),
        (["openalex", "europepmc", "semanticscholar", "arxiv"], True),
    ],
)
def bench_survey(blank_project, model, settings, sources, is_limited):
    model.script |= survey_script() | {
        "subtasks": {"subtasks": [{"question": f"{it}?", "query": it} for it in QUERIES]}
    }
    with outside_services(settings, literature(), latency=1, pacing=1):
        settings.LABMAP_GITHUB_KEY = "github-test-key"
        searches = [(allowed_sources()[name], query) for query in QUERIES for name in sources]
        in_turn, _ = timed(lambda: [source.search(query, limit=8) for source, query in searches])
        cache.clear()
        time.sleep(3)
        run = run_on(blank_project, "survey", depth="standard", sources=sources)
    assert (run.status, run.warnings()) == ("done", [])
    times = list(run.events.filter(key__regex=rf"/0/(query|{'|'.join(sources)})$").values_list("created_at", flat=True))
    at_once = (max(times) - min(times)).total_seconds()
    figure = f"{at_once:.1f} s against {in_turn:.1f} s"
    target = {} if is_limited else {"target": "a third", "is_met": at_once <= in_turn / 3}
    show(f"24 simulated searches: {', '.join(sources)}", figure, **target)
