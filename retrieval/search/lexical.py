"""BM25 in PostgreSQL.

The inverted index holds arrays, one row for each term and block of passage ids. A query then reads a few hundred rows
instead of one for every match, which makes scoring every match affordable; and an import rewrites only the last block.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from django.db import connection
from django.db.models import F, QuerySet

from retrieval.models import Passage, Totals
from retrieval.search.terms import query_terms

K1, B = 0.9, 0.4
BLOCK = 1024
MOST_QUERY_TERMS = 64
SMALLINT = 32767

_ADD = """
INSERT INTO retrieval_postings AS old (library_id, term, block, passages, counts, lengths)
SELECT %s, term, block, passages::bigint[], counts::smallint[], lengths::smallint[]
FROM unnest(%s::text[], %s::int[], %s::text[], %s::text[], %s::text[]) AS new(term, block, passages, counts, lengths)
ON CONFLICT (library_id, term, block) DO UPDATE SET
    passages = old.passages || excluded.passages,
    counts = old.counts || excluded.counts,
    lengths = old.lengths || excluded.lengths
"""

_REMOVE = """
WITH emptied AS (
    DELETE FROM retrieval_postings
    WHERE library_id = %(library)s AND block = ANY(%(blocks)s) AND passages <@ %(ids)s::bigint[]
)
UPDATE retrieval_postings SET (passages, counts, lengths) = (
    SELECT array_agg(passage), array_agg(count), array_agg(length)
    FROM unnest(passages, counts, lengths) AS posting(passage, count, length)
    WHERE passage <> ALL(%(ids)s::bigint[])
)
WHERE library_id = %(library)s AND block = ANY(%(blocks)s)
    AND passages && %(ids)s::bigint[] AND NOT passages <@ %(ids)s::bigint[]
"""

_SCORE = f"""
WITH totals AS (
    SELECT sum(passages)::float8 AS size, {K1 * B} * sum(passages)::float8 / greatest(sum(terms), 1)::float8 AS slope
    FROM retrieval_totals WHERE library_id = ANY(%s)
), lists AS (
    SELECT passages, counts, lengths, sum(cardinality(passages)) OVER (PARTITION BY term)::float8 AS holders
    FROM retrieval_postings WHERE library_id = ANY(%s) AND term = ANY(%s)
), weighted AS MATERIALIZED (  -- or the logarithm is taken again for every posting
    SELECT passages, counts, lengths, slope, {K1 + 1} * ln(1 + (size - holders + 0.5) / (holders + 0.5)) AS weight
    FROM lists, totals
), postings AS (
    SELECT unnest(passages) AS passage, unnest(counts) AS count, unnest(lengths) AS length, slope, weight FROM weighted
)
SELECT passage, sum(weight * count / (count + {K1 * (1 - B)}::float8 + slope * length)) AS score
FROM postings WHERE {{allowed}} GROUP BY passage
ORDER BY passage = ANY(%s::bigint[]) DESC, score DESC, passage LIMIT %s
"""


def add(library_id: int, passages: Iterable[tuple[int, list[str]]]) -> None:
    """Index passages, given as ids with their terms. The caller holds the library's lock."""
    lists: defaultdict[tuple[str, int], list[tuple[int, int, int]]] = defaultdict(list)
    size = total = 0
    for pk, terms in passages:
        size, total = size + 1, total + len(terms)
        for term, count in Counter(terms).items():
            lists[term, pk // BLOCK].append((pk, min(count, SMALLINT), min(len(terms), SMALLINT)))
    rows = [(*key, *map(_array, zip(*postings, strict=True))) for key, postings in lists.items()]
    if rows:
        with connection.cursor() as cursor:
            cursor.execute(_ADD, [library_id, *map(list, zip(*rows, strict=True))])
    Totals.objects.filter(pk=library_id).update(passages=F("passages") + size, terms=F("terms") + total)


def remove(library_id: int, passages: QuerySet[Passage]) -> None:
    """Take passages out of the index. The caller holds the library's lock."""
    lengths = dict(passages.values_list("pk", "length"))
    if not lengths:
        return
    with connection.cursor() as cursor:
        blocks = list({pk // BLOCK for pk in lengths})
        cursor.execute(_REMOVE, {"library": library_id, "blocks": blocks, "ids": list(lengths)})
    size, total = len(lengths), sum(lengths.values())
    Totals.objects.filter(pk=library_id).update(passages=F("passages") - size, terms=F("terms") - total)


def best(
    query: str, *, libraries: Collection[int], within: QuerySet[Passage] | None, limit: int, also: Collection[int]
) -> dict[int, float]:
    """By passage id, the scores of the best `limit` matches, and of those among `also` that match at all."""
    terms = query_terms(query)[:MOST_QUERY_TERMS]
    if not terms:
        return {}
    subquery, parameters = within.values("pk").query.sql_with_params() if within is not None else ("", ())
    sql = _SCORE.format(allowed=f"passage IN ({subquery})" if subquery else "true")
    with connection.cursor() as cursor:
        cursor.execute(sql, [list(libraries), list(libraries), terms, *parameters, list(also), limit + len(also)])
        ranked = sorted(cursor.fetchall(), key=lambda row: (-row[1], row[0]))
    return {pk: score for place, (pk, score) in enumerate(ranked) if place < limit or pk in also}


def _array(numbers: Iterable[int]) -> str:
    """As text, since unnest cannot take an array of arrays of different lengths."""
    return f"{{{','.join(map(str, numbers))}}}"
