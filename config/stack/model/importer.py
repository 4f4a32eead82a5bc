"""Imports one model into Ollama. Run by `Ollama`; a failure is one sentence on stdout."""

import hashlib
import json
import shutil
import sys
from pathlib import Path
from typing import Any

import httpx2
from filelock import FileLock

from config.home import Home
from config.stack.console import console
from config.stack.errors import StackError, reason
from config.stack.model.download import model_files
from config.stack.model.weights import Weights, ollama_folder

TIMEOUT = 1800
# What Ollama falls back on when it does not recognise a model's own chat template.
BARE_TEMPLATE = "{{ .Prompt }}"
CHATML = "{{- range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n"
CHATML_STOPS = ["<|im_start|>", "<|im_end|>"]
# A reply that opens with an empty thought is how Qwen3 is told not to think.
EMPTY_THOUGHT = "<think>\n\n</think>\n\n"


class Importer:
    def __init__(self, home: Home, weights: Weights, client: httpx2.Client) -> None:
        self._home = home
        self._weights = weights
        self._client = client

    def run(self) -> None:
        home, weights = self._home, self._weights
        downloads = home.models / "downloads" / weights.name
        files = model_files(weights, downloads)
        console.print(f"Importing {weights.name} into Ollama…")
        weights.forget_import(home)
        self._create(files)
        description = self._post("show", verbose=True)
        if missing := chat_format(weights, description):
            self._post("create", **{"from": weights.name}, **missing)
        self._require_answer()
        facts = description["model_info"]
        context = facts[f"{facts['general.architecture']}.context_length"]
        weights.record_import(home, context=context)
        shutil.rmtree(downloads, ignore_errors=True)

    def _create(self, files: list[Path]) -> None:
        digests = {file.name: self._upload(file) for file in files}
        is_gguf = files[0].suffix == ".gguf"
        self._post("create", files=digests, quantize=None if is_gguf else "q8_0")

    def _upload(self, path: Path) -> str:
        with path.open("rb") as file:
            digest = f"sha256:{hashlib.file_digest(file, 'sha256').hexdigest()}"
            file.seek(0)
            self._client.post(f"/api/blobs/{digest}", content=file).raise_for_status()
        return digest

    def _require_answer(self) -> None:
        """Ask the way that the planner does, so that an unusable model fails now."""
        schema = {
            "type": "object",
            "properties": {"answer": {"enum": ["yes", "no"]}},
            "required": ["answer"],
        }
        reply = self._client.post(
            "/v1/chat/completions",
            json={
                "model": self._weights.name,
                "messages": [{"role": "user", "content": "Is water wet? Answer in JSON."}],
                "response_format": {"type": "json_schema", "json_schema": {"schema": schema}},
                "reasoning_effort": "none",
                "temperature": 0,
                "max_tokens": 64,
            },
        )
        choice = self._parse(reply)["choices"][0]
        if choice["finish_reason"] != "stop" or "answer" not in choice["message"]["content"]:
            raise StackError(f"{self._weights.source} does not answer in JSON when asked to.")

    def _post(self, action: str, **body: object) -> dict[str, Any]:
        body |= {"model": self._weights.name, "stream": False}
        return self._parse(self._client.post(f"/api/{action}", json=body))

    def _parse(self, response: httpx2.Response) -> dict[str, Any]:
        body: dict[str, Any] = response.json()
        if error := body.get("error"):
            message = error["message"] if isinstance(error, dict) else error
            raise StackError(f"Ollama cannot use {self._weights.source}: {message}.")
        return body


def chat_format(weights: Weights, description: dict[str, Any]) -> dict[str, object]:
    """The template and stop tokens to give a model for which Ollama found none."""
    if description.get("template", BARE_TEMPLATE) != BARE_TEMPLATE:
        return {}
    if "\nRENDERER " in description["modelfile"]:
        return {}
    vocabulary = set(description["model_info"].get("tokenizer.ggml.tokens") or ())
    if not vocabulary.issuperset(CHATML_STOPS):
        raise StackError(f"{weights.source} has no chat template that Ollama knows.")
    template = CHATML + (EMPTY_THOUGHT if "<think>" in vocabulary else "")
    return {"template": template, "parameters": {"stop": CHATML_STOPS}}


def main(address: str, source: str) -> int:
    home, weights = Home.from_environment(), Weights(source)
    try:
        # Homes may share their models through a symbolic link.
        with (
            FileLock(ollama_folder(home) / f"{weights.name}.lock"),
            httpx2.Client(base_url=address, timeout=TIMEOUT, trust_env=False) as client,
        ):
            Importer(home, weights, client).run()
    except StackError as error:
        failure = str(error)
    except (httpx2.HTTPError, OSError, json.JSONDecodeError) as error:
        failure = f"Could not import {source}: {reason(error)}."
    else:
        return 0
    sys.stdout.write(f"{failure}\n")
    return 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
