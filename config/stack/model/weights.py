"""Where a local model comes from, and whether Ollama already has it."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from config.home import Home
from config.stack.private import write_private


@dataclass(frozen=True)
class Weights:
    """`source` is a Hugging Face name, or the absolute path of a folder or a GGUF file."""

    source: str

    @property
    def path(self) -> Path | None:
        path = Path(self.source)
        return path if path.is_absolute() else None

    @property
    def name(self) -> str:
        """The model's name in Ollama, and so in every record of its work."""
        last = re.sub(r"[-.]gguf$", "", Path(self.source).name.lower())
        return re.sub(r"[^a-z0-9.]+", "-", last)[:80].strip("-.") or "local"

    def imported_context(self, home: Home) -> int | None:
        """The model's context in tokens, or None unless it was imported and seen to answer."""
        try:
            receipt = json.loads(self._receipt(home).read_bytes())
        except FileNotFoundError:
            return None
        return int(receipt["context"]) if receipt["fingerprint"] == self._fingerprint() else None

    def record_import(self, home: Home, *, context: int) -> None:
        receipt = {"fingerprint": self._fingerprint(), "context": context}
        write_private(self._receipt(home), json.dumps(receipt))

    def forget_import(self, home: Home) -> None:
        self._receipt(home).unlink(missing_ok=True)

    def _receipt(self, home: Home) -> Path:
        return ollama_folder(home) / f"{self.name}.json"

    def _fingerprint(self) -> str:
        """Changes when the user names another source, or replaces the files in a folder."""
        if self.path is None:
            return self.source
        files = [self.path] if self.path.is_file() else filter(Path.is_file, self.path.iterdir())
        return f"{self.source} {max((file.stat().st_mtime_ns for file in files), default=0)}"


def ollama_folder(home: Home) -> Path:
    return home.models / "ollama"


DEFAULT = Weights("Qwen/Qwen3-4B-GGUF")
STARTER = Weights("HuggingFaceTB/SmolLM2-135M-Instruct")
