"""An import, stage by stage. Each stage leaves its state in rows, so a second attempt goes on where the first died."""

import hashlib
import re
from pathlib import Path
from typing import Any

from django.core.files import File
from django.db import transaction

from jobs.leases import JobFailed, Lease
from jobs.models import Status
from retrieval import embedding
from retrieval.models import Embedding, Import, Library, Paper, Passage
from retrieval.passages import cut_passages
from retrieval.readers import MAX_FILE_BYTES, read_file
from retrieval.readers.records import PaperRecord, UnreadableFile

EMBEDDING_BATCH = 64


@transaction.atomic
def start_import(*, library: Library, upload: "File[Any]") -> Import:
    """Store an upload and queue it. A file that cannot be taken is recorded as failed, so that it is never missed."""
    name = re.sub(r"[\x00-\x1f\ud800-\udfff]", "", Path(upload.name or "").name)[-255:] or "Unnamed file"
    job = Import(library=library, name=name)
    if upload.size > MAX_FILE_BYTES:
        job.save()
        job.end(Status.FAILED, error=f"The file is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.")
        return job
    digest = hashlib.sha256()
    for chunk in upload.chunks():
        digest.update(chunk)
    job.checksum = digest.hexdigest()
    job.file.save("upload", upload, save=False)
    job.enqueue()
    return job


@transaction.atomic
def retry_import(job: Import) -> bool:
    if job.lock().status != Status.FAILED or not job.file:
        return False
    job.enqueue()
    return True


def ingest(lease: Lease[Import]) -> None:
    try:
        if not lease.job.papers.exists() and not _merge_by_checksum(lease):
            _store(lease)
        _embed(lease)
    except (UnreadableFile, embedding.EmbedderUnavailable) as error:
        raise JobFailed(error) from error


def _merge_by_checksum(lease: Lease[Import]) -> bool:
    job = lease.job
    with lease.writing():
        twin = job.library.papers.filter(checksum=job.checksum).first()
        if twin:
            job.papers.add(twin)
            job.merged = 1
            job.save(update_fields=["merged"])
    return twin is not None


def _store(lease: Lease[Import]) -> None:
    job = lease.job
    reading = read_file(Path(job.file.path), name=job.name)
    [record] = reading.papers
    blocks = cut_passages(record.blocks, count_tokens=embedding.count_tokens, limit=embedding.MAX_TOKENS - 2)
    with lease.writing():
        Library.objects.select_for_update(no_key=True).get(pk=job.library_id)  # the same file may be arriving twice
        if _merge_by_checksum(lease):
            return
        paper = _new_paper(record, job)
        Passage.objects.bulk_create(
            Passage(paper=paper, position=position, page=block.page, section=block.section, text=block.text)
            for position, block in enumerate(blocks)
        )
        job.papers.add(paper)
        job.added, job.warnings = 1, list(reading.warnings)
        job.save(update_fields=["added", "warnings"])


def _new_paper(record: PaperRecord, job: Import) -> Paper:
    return job.library.papers.create(
        title=record.title,
        authors=[author.model_dump() for author in record.authors],
        year=record.year,
        venue=record.venue or "",
        doi=record.doi or "",
        arxiv_id=record.arxiv_id or "",
        url=record.url or "",
        abstract=record.abstract,
        page_count=record.page_count,
        file=job.file.name,
        checksum=job.checksum,
    )


def _embed(lease: Lease[Import]) -> None:
    waiting = Passage.objects.filter(paper__imports=lease.job).exclude(embeddings__model=embedding.MODEL)
    while batch := list(waiting[:EMBEDDING_BATCH]):
        vectors = embedding.embed([passage.text for passage in batch])
        with lease.writing():
            Embedding.objects.bulk_create(
                (
                    Embedding(passage=passage, model=embedding.MODEL, vector=vector)
                    for passage, vector in zip(batch, vectors, strict=True)
                ),
                ignore_conflicts=True,
            )
            lease.record_progress()
