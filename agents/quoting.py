"""Choose the sentences that a model may cite. Each is copied here from a stored passage, with its paper and page."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest

from projects.actions.evidence import source_of
from projects.models import Project
from projects.plan.values import Evidence
from retrieval.embedding import embedder
from retrieval.indexing import is_title
from retrieval.models import Paper, Passage
from retrieval.search import search
from retrieval.sentences import is_quotable, split_sentences

PASSAGES_PER_SEED = 3
PASSAGES_FROM_LIBRARY = 8
# Search always returns something. Below this cosine, a sentence from a paper that nobody chose is about something else.
LEAST_RELEVANCE = 0.2


def find_quotations(project: Project, queries: Sequence[str], *, limit: int) -> list[Evidence]:
    """The sentences nearest to the queries, taken from each paper in turn, seeds first."""
    seeds = list(project.seeds().order_by("created_at").values_list("pk", flat=True)[: limit + 1])
    # More seeds than sentences cannot all be heard, so they compete.
    groups = [Paper.objects.filter(pk=pk) for pk in seeds] if len(seeds) <= limit else [project.seeds()]
    scopes = [(group, PASSAGES_PER_SEED if len(seeds) <= limit else limit) for group in groups]
    libraries = project.lab.library_ids()
    passages: dict[int, Passage] = {}
    for query in queries:
        for scope, count in [*scopes, (None, PASSAGES_FROM_LIBRARY)]:
            hits = search(query, libraries=libraries, papers=scope, limit=count).hits
            passages |= {hit.passage.pk: hit.passage for hit in hits if not is_title(hit.passage)}
    homes = {text: item for item in passages.values() for text in split_sentences(item.text) if is_quotable(text)}
    if not homes:
        return []

    model = embedder()
    relevance = dict(zip(homes, (model.embed(list(homes)) @ model.embed(queries).T).max(axis=1), strict=True))
    by_paper = defaultdict(list, {pk: list[str]() for pk in seeds})
    for text in sorted(homes, key=lambda text: -relevance[text]):
        if homes[text].paper_id in seeds or relevance[text] >= LEAST_RELEVANCE:
            by_paper[homes[text].paper_id].append(text)
    chosen = [text for turn in zip_longest(*by_paper.values()) for text in turn if text][:limit]

    papers = list(by_paper)
    chosen.sort(
        key=lambda text: (papers.index(homes[text].paper_id), homes[text].position, homes[text].text.find(text))
    )
    return [_quote(text, homes[text]) for text in chosen]


def _quote(sentence: str, passage: Passage) -> Evidence:
    paper = passage.paper
    return Evidence(
        paper=source_of(paper), page=passage.page, quote=sentence, checksum=paper.checksum or None, verified=True
    )
