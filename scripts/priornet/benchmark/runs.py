"""A run of the benchmark: one data set that stands for a task, or for one fold of it."""

from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["curated", "real", "simulated", "no-regulation", "own"]
"""In a curated task, prior and reference are parts of one network. `own` tasks are the user's."""


@dataclass(frozen=True)
class Run:
    task: str
    kind: Kind
    note: str
    fold: int | None = None
    target_folds: dict[str, int] = field(default_factory=dict)
    """The references that are folds of the task's one whole reference, with their numbers."""
    outside: dict[str, str] = field(default_factory=dict)
    """The edge table of each outside tool."""

    @property
    def dataset(self) -> str:
        name = f"benchmark/runs/{self.task}"
        return name if self.fold is None else f"{name}/fold-{self.fold}"
