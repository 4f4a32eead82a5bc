"""The local embedding model. It loads on first use, in the process that needs it."""

import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings

if TYPE_CHECKING:
    from fastembed import TextEmbedding
    from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384
MAX_TOKENS = 256  # the length that the model was trained on
WEIGHTS = "onnx/model_quantized.onnx"
FILES = ("config.json", "special_tokens_map.json", "tokenizer.json", "tokenizer_config.json", WEIGHTS)

_loading = threading.Lock()


class EmbedderUnavailable(Exception):
    pass


def _folder() -> Path:
    return Path(settings.LABMAP_MODELS_DIR) / "embedding" / MODEL


def is_downloaded() -> bool:
    return all((_folder() / name).is_file() for name in FILES)


def download() -> None:
    from huggingface_hub import hf_hub_download

    try:
        for name in FILES:
            hf_hub_download(MODEL, name, local_dir=_folder())
    except Exception as error:  # the hub's client raises its own, httpx's and the system's errors
        cause = (str(error).splitlines() or [type(error).__name__])[0].rstrip(".")
        raise EmbedderUnavailable(f"The embedding model {MODEL} could not be downloaded ({cause}).") from error


@cache
def _load() -> tuple["TextEmbedding", "Tokenizer"]:
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType
    from tokenizers import Tokenizer

    if not is_downloaded():
        download()
    TextEmbedding.add_custom_model(
        MODEL, PoolingType.MEAN, normalization=True, sources=ModelSource(hf=MODEL), dim=DIMENSIONS, model_file=WEIGHTS
    )
    counter = Tokenizer.from_file(str(_folder() / "tokenizer.json"))
    counter.no_truncation()
    counter.no_padding()
    return TextEmbedding(MODEL, cache_dir=str(_folder()), specific_model_path=str(_folder())), counter


def _loaded() -> tuple["TextEmbedding", "Tokenizer"]:
    with _loading:
        return _load()


def embed(texts: Sequence[str]) -> list[list[float]]:
    """A unit vector for each text."""
    return [vector.tolist() for vector in _loaded()[0].embed(list(texts), batch_size=16)]


def count_tokens(text: str) -> int:
    return len(_loaded()[1].encode(text, add_special_tokens=False))
