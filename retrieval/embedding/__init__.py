"""The embedder that the settings name: a local ONNX model, or an OpenAI-compatible endpoint."""

from functools import cache

from django.conf import settings

from retrieval.embedding.errors import EmbedderUnavailable
from retrieval.embedding.local import LocalEmbedder
from retrieval.embedding.remote import RemoteEmbedder

__all__ = ["Embedder", "EmbedderUnavailable", "embedder"]

Embedder = LocalEmbedder | RemoteEmbedder


def embedder() -> Embedder:
    return _embedder(settings.LABMAP_EMBEDDING_MODEL, settings.LABMAP_EMBEDDING_URL, settings.LABMAP_EMBEDDING_KEY)


@cache
def _embedder(model: str, url: str, key: str) -> Embedder:
    return RemoteEmbedder(model, url, key) if url else LocalEmbedder(model)
