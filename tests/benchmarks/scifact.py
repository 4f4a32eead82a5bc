import json
import math
from collections import defaultdict

from tests.samples import shared_data


def read_lines(name):
    return [json.loads(line) for line in shared_data(f"scifact/{name}").read_text().splitlines()]


def as_csl(documents):
    """The collection as a reference manager would export it. The URL carries each document's id."""
    items = [
        {"type": "article", "title": it["title"], "abstract": it["text"], "URL": f"https://example.org/{it['_id']}"}
        for it in documents
    ]
    return json.dumps(items).encode()


def mean_ndcg(rank):
    """nDCG@10 over the test queries. `rank` gives a query's papers, best first, as URLs."""
    relevant = defaultdict(set)
    for line in shared_data("scifact/qrels.tsv").read_text().splitlines()[1:]:
        query, document, _ = line.split()
        relevant[query].add(f"https://example.org/{document}")
    scores = []
    for query in read_lines("queries.jsonl"):
        wanted, ranked = relevant[query["_id"]], list(dict.fromkeys(rank(query["text"])))[:10]
        gains = [1 / math.log2(place + 2) for place in range(10)]
        scores.append(sum(gains[n] for n, url in enumerate(ranked) if url in wanted) / sum(gains[: len(wanted)]))
    return sum(scores) / len(scores)
