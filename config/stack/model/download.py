"""Finds the files of a model, on disk or on Hugging Face."""

import logging
from collections.abc import Iterable
from pathlib import Path

import httpx2
import huggingface_hub
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from huggingface_hub.utils.tqdm import disable_progress_bars

from config.stack.console import console
from config.stack.errors import StackError, reason
from config.stack.model.weights import Weights

# In order of preference: the usual balance of size and quality, then the safe one.
QUANTISATIONS = ("q4_k_m", "q8_0")


def model_files(weights: Weights, downloads: Path) -> list[Path]:
    if weights.path is None:
        return _download(weights, downloads)
    if weights.path.is_file():
        return [weights.path]
    names = choose_files(weights, (path.name for path in weights.path.iterdir()))
    return [weights.path / name for name in names]


def choose_files(weights: Weights, names: Iterable[str]) -> list[str]:
    """One GGUF file if there is any, or else the safetensors with their configuration."""
    names = sorted(name for name in names if "/" not in name)
    if ggufs := [name for name in names if name.endswith(".gguf") and "mmproj" not in name]:
        preferred = (name for kind in QUANTISATIONS for name in ggufs if kind in name.lower())
        return [next(preferred, ggufs[0])]
    if any(name.endswith(".safetensors") for name in names):
        return [name for name in names if name.endswith((".safetensors", ".json", ".model"))]
    raise StackError(f"{weights.source} holds no GGUF or safetensors model.")


def _download(weights: Weights, folder: Path) -> list[Path]:
    source = weights.source
    # The hub's client warns at each retry; the sentence below says all that the user needs.
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    if not console.is_terminal:
        disable_progress_bars()
    try:
        # Unlike list_repo_files, this fails at once when there is no network.
        listing = huggingface_hub.model_info(source, timeout=30).siblings or []
        names = choose_files(weights, (file.rfilename for file in listing))
        console.print(f"Downloading {source}…")
        return [Path(huggingface_hub.hf_hub_download(source, name, local_dir=folder)) for name in names]
    except HFValidationError as error:
        raise StackError(f"{source} is neither a folder nor a Hugging Face name.") from error
    except HfHubHTTPError as error:
        status = error.response.status_code
        raise StackError(f"Hugging Face refused {source} (HTTP {status}).") from error
    except (httpx2.HTTPError, OSError, RuntimeError) as error:
        raise StackError(
            f"Could not download {source}; check the network and start again ({reason(error)})."
        ) from error
