from dataclasses import dataclass, field
from urllib.parse import urlsplit


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    api_key: str = field(repr=False)
    model: str
    context: int
    concurrency: int
    timeout: float
    is_local: bool = False
    input_price: float | None = None
    output_price: float | None = None
    """In dollars for a million tokens."""

    @property
    def host(self) -> str:
        return urlsplit(self.base_url).netloc.rpartition("@")[2]

    def cost_of(self, prompt_tokens: int | None, completion_tokens: int | None) -> float | None:
        """None where a price or a count is unknown. Unknown is not zero."""
        if self.is_local:
            return 0.0
        if self.input_price is None or self.output_price is None or prompt_tokens is None or completion_tokens is None:
            return None
        return (prompt_tokens * self.input_price + completion_tokens * self.output_price) / 1e6
