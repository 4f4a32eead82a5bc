from dataclasses import dataclass
from typing import Any, Self

from projects.models import User
from projects.models.projects import Authored
from projects.plan.values import Origin


@dataclass(frozen=True)
class Author:
    """A person, or an agent: a job such as "Logic critic", done by a model in a run."""

    name: str
    user_id: int | None = None
    model: str = ""
    run_id: int | None = None

    @classmethod
    def person(cls, user: User) -> Self:
        return cls(str(user), user_id=user.pk)

    @classmethod
    def of(cls, row: Authored) -> Self:
        return cls(row.author_name, row.user_id, row.model, row.run_id)

    @property
    def columns(self) -> dict[str, Any]:
        return {"author_name": self.name, "user_id": self.user_id, "model": self.model, "run_id": self.run_id}

    def origin(self, *, accepted_by: User | None = None) -> Origin:
        return Origin(
            by="model" if self.model else "person",
            name=self.model or self.name,
            accepted_by=str(accepted_by) if accepted_by else None,
        )
