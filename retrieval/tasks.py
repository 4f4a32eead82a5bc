from celery import shared_task

from jobs.leases import carry_out
from retrieval.embedding import embedder
from retrieval.indexing import reembed
from retrieval.ingest import ingest
from retrieval.models import Import, Reembedding
from retrieval.search import dense


@shared_task
def carry_out_import(import_id: int) -> None:
    carry_out(Import, import_id, ingest)


@shared_task
def carry_out_reembedding(reembedding_id: int) -> None:
    carry_out(Reembedding, reembedding_id, reembed)


@shared_task
def tend_index(library_id: int) -> None:
    if not dense.tend_index(library_id, embedder().name):
        tend_index.apply_async((library_id,), countdown=60)
