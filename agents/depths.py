"""How much a run does."""

from dataclasses import dataclass
from math import ceil

Range = tuple[int, int]


@dataclass(frozen=True)
class Depth:
    steps: Range
    gaps: Range
    phases: Range
    substeps: Range
    subtasks: int
    rounds: int
    has_rivals: bool = False

    def tasks_per_phase(self, phases: int) -> Range:
        """Bounds that keep the whole roadmap within `steps`, whatever each phase's expansion chooses."""
        fewest = ceil((self.steps[0] / phases - 1) / (1 + self.substeps[0]))
        most = (self.steps[1] // phases - 1) // (1 + self.substeps[1])
        return max(2, min(fewest, most)), max(2, most)


DEPTHS = {
    "quick": Depth(steps=(12, 25), gaps=(2, 3), phases=(4, 5), substeps=(0, 0), subtasks=2, rounds=1),
    "standard": Depth(steps=(50, 90), gaps=(3, 4), phases=(5, 6), substeps=(2, 3), subtasks=6, rounds=5),
    "deep": Depth(steps=(90, 150), gaps=(4, 6), phases=(6, 7), substeps=(3, 4), subtasks=8, rounds=10, has_rivals=True),
}
