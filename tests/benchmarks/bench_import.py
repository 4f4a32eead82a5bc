"""Imports through the running product: how the time grows, and the most memory that the worker takes."""

import json
import random
import time

from tests.benchmarks.figures import show, timed
from tests.benchmarks.scifact import as_csl, read_lines


def titles(count, documents):
    chance, words = random.Random(count), [word for it in documents for word in it["title"].split()]
    items = [
        {"title": " ".join(chance.choices(words, k=10)), "author": [{"family": f"Name{n}"}], "DOI": f"10.1000/{n}"}
        for n in range(count)
    ]
    return json.dumps([{"type": "article", **item} for item in items]).encode()


def bench_import(stack):
    documents = read_lines("corpus.jsonl")
    [worker] = [it for it in stack.processes() if any(word.endswith("imports") for word in it.cmdline())]
    peak = 0

    def load(content):
        nonlocal peak
        lab = stack.api.post("labs/", json={"name": "Bench"}).json()["id"]
        job = stack.api.post(f"labs/{lab}/imports/", files={"file": ("export.json", content)}).json()
        while job["status"] in {"queued", "running"}:
            for _ in range(5):
                time.sleep(0.1)
                peak = max(peak, worker.memory_info().rss)
            job = stack.api.get(f"imports/{job['id']}/").json()
        assert (job["status"], job["failed"]) == ("done", 0)

    load(as_csl(documents[:10]))  # loads the embedder
    for name, few, many in [
        ("500 and 5,000 abstracts", as_csl(documents[:5000:10]), as_csl(documents[:5000])),
        ("5,000 and 50,000 bare entries", titles(5000, documents), titles(50_000, documents)),
    ]:
        short, long = (timed(lambda content=content: load(content))[0] for content in (few, many))
        figure = f"{short:.0f} s, {long:.0f} s: {long / short:.1f}x"
        show(f"Importing {name}", figure, target="12x", is_met=long <= 12 * short)
    show("The import worker's peak memory", f"{peak / 1e6:.0f} MB", target="1,000 MB", is_met=peak < 1e9)
