"""A method: an engine with its options, and what it asks of the data."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from priornet.methods.options import Options

if TYPE_CHECKING:
    from priornet.model.dataset import Size

DEFAULT_METHOD = "bma-adaptive"


@dataclass(frozen=True)
class Method:
    """Each engine has a subclass."""

    engine: ClassVar[str]
    tasks: ClassVar[Literal["genes", "chains"]] = "genes"

    options: Any
    preset: dict[str, Any] = field(default_factory=dict)
    """What sets this method apart from others of its engine."""
    without_prior: str | None = None
    """If the method needs a prior, the method to use when there is none."""
    own_prior: str | None = None
    """A kind of prior that the workflow builds for this method alone."""
    known_edges_suffice: bool = False
    """Whether known edges can stand in for the prior that it needs."""

    def task_count(self, size: "Size") -> int:
        return size.genes

    def seconds(self, size: "Size") -> float:
        """A rough cost of one task, which sizes the jobs. By default, one pass over the regulators."""
        return 2e-4 + size.regulators * (size.samples + 200) * 3e-10

    def total_seconds(self, size: "Size") -> float:
        return self.task_count(size) * self.seconds(size)

    def limits(self, name: str, size: "Size") -> list[str]:
        """Why the engine cannot take data of this size or kind."""
        return []

    def problems(self, name: str, size: "Size", has_prior: bool, has_known: bool) -> list[str]:
        """Why the method cannot run on such data."""
        options: Options = self.options
        informed = has_prior or (has_known and self.known_edges_suffice)
        found = []
        if self.without_prior and (not informed or options.control == "no-prior"):
            found.append(f"{name} needs a prior. Give `prior`, or use {self.without_prior}.")
        elif options.control == "shuffled-prior" and not has_prior:
            found.append(f"{name} shuffles the prior, but there is none. Give `prior`, or drop `control`.")
        return found + self.limits(name, size)
