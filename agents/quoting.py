"""Choose the sentences that a model may cite. Each is copied here from stored text, with its paper and page."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from projects.actions.evidence import source_of, source_of_sighting
from projects.models import Project
from projects.plan.values import Evidence
from retrieval.embedding import embedder
from retrieval.indexing import is_title
from retrieval.models import Paper, Passage, Sighting
from retrieval.search import search
from retrieval.sentences import is_quotable, split_sentences

PASSAGES_PER_SEED = 3
PASSAGES_FROM_LIBRARY = 8
FROM_OUTSIDE = 8
# Search always returns something. Below this cosine, a sentence from a paper that nobody chose is about something else.
LEAST_RELEVANCE = 0.2
# These point elsewhere in the paper, and say nothing by themselves.
_SIGNPOST = re.compile(r"(See|Next, we|(In )?(§|Section|Table|Figure|Fig\.|Appendix) ?[A-Z]?\d)")


def quotable_in(text: str) -> list[str]:
    return [sentence for sentence in split_sentences(text) if is_quotable(sentence) and not _SIGNPOST.match(sentence)]


def relevance_of(texts: Sequence[str], queries: Sequence[str]) -> list[float]:
    """Each text's cosine to the nearest query."""
    if not texts:
        return []
    return [float(row.max()) for row in embedder().embed(texts) @ embedder().embed(queries).T]


def quotations_in(passage: Passage) -> list[Evidence]:
    paper, checksum = source_of(passage.paper), passage.paper.checksum or None
    sentences = [] if is_title(passage) else quotable_in(passage.text)
    return [Evidence(paper=paper, page=passage.page, quote=it, checksum=checksum, verified=True) for it in sentences]


def quotations_of(sighting: Sighting) -> list[Evidence]:
    paper = source_of_sighting(sighting)
    return [Evidence(paper=paper, quote=sentence, verified=True) for sentence in quotable_in(sighting.found.text)]


def find_quotations(
    project: Project, queries: Sequence[str], sightings: Iterable[Sighting] = (), *, limit: int
) -> list[Evidence]:
    """The sentences nearest to the queries, taken from each paper in turn, seeds first, and shown in reading order."""
    seeds = [str(pk) for pk in project.seeds().order_by("created_at").values_list("pk", flat=True)[: limit + 1]]
    pool = [*_from_library(project, queries, seeds, limit), *_from_outside(list(sightings), queries)]
    candidates = list({item.quote: item for item in reversed(pool)}.values())[::-1]
    relevance = relevance_of([item.quote for item in candidates], queries)

    by_paper = defaultdict(list, {key: list[int]() for key in seeds})
    for index in sorted(range(len(candidates)), key=lambda index: -relevance[index]):
        if candidates[index].paper.key in seeds or relevance[index] >= LEAST_RELEVANCE:
            by_paper[candidates[index].paper.key].append(index)
    chosen = [index for turn in zip_longest(*by_paper.values()) for index in turn if index is not None][:limit]
    papers = list(by_paper)
    chosen.sort(key=lambda index: (papers.index(candidates[index].paper.key), index))
    return [candidates[index] for index in chosen]


def nearest_quotations(project: Project, claim: str, sightings: Iterable[Sighting]) -> list[Evidence]:
    pool = [*_from_library(project, [claim], [], 0), *_from_outside(list(sightings), [claim])]
    ranked = zip(relevance_of([item.quote for item in pool], [claim]), pool, strict=True)
    return [item for _, item in sorted(ranked, key=lambda pair: -pair[0])[:3]]


def _from_library(project: Project, queries: Sequence[str], seeds: list[str], limit: int) -> list[Evidence]:
    # More seeds than sentences cannot all be heard, so then they compete.
    each_seed = [(Paper.objects.filter(pk=pk), PASSAGES_PER_SEED) for pk in seeds]
    scopes = each_seed if len(seeds) <= limit else [(project.seeds(), limit)]
    libraries = project.lab.library_ids()
    passages = {
        hit.passage
        for query in queries
        for scope, count in [*scopes, (project.seeds() if project.seeds_only else None, PASSAGES_FROM_LIBRARY)]
        for hit in search(query, libraries=libraries, papers=scope, limit=count).hits
    }
    return [item for passage in sorted(passages, key=lambda it: it.pk) for item in quotations_in(passage)]


def _from_outside(sightings: list[Sighting], queries: Sequence[str]) -> list[Evidence]:
    closeness = relevance_of([sighting.found.title for sighting in sightings], queries)
    nearest = sorted(zip(closeness, sightings, strict=True), key=lambda pair: -pair[0])[:FROM_OUTSIDE]
    return [item for _, sighting in nearest for item in quotations_of(sighting)]
