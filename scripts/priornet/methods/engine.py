"""The three steps that every inference engine has. An engine is a module with these functions."""

from dataclasses import dataclass
from typing import Any, Protocol

from priornet.model.dataset import Dataset
from priornet.model.edges import Edges, join


@dataclass(frozen=True)
class Plan:
    """What all tasks share. Engines add their own fields."""

    tasks: range
    """Target genes or chains, by number."""


class Engine(Protocol):
    def plan(self, data: Dataset, options: Any, seed: int, **preset: Any) -> Plan: ...

    def run(self, plan: Any, task: int) -> Any:
        """The result depends on the plan and the task alone."""

    def combine(self, plan: Any, results: list[Any]) -> Edges:
        """From the results of all tasks, in their order."""


def combine_targets(plan: Plan, results: list[Edges]) -> Edges:
    """The `combine` step of engines whose tasks are target genes."""
    return join(results)
