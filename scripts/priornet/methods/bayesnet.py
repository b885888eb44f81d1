"""The Bayesian networks."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from priornet.methods.method import DEFAULT_METHOD, Method
from priornet.methods.options import Count, Options, Probability, WeighedOptions

if TYPE_CHECKING:
    from priornet.model.dataset import Size

MOST_GENES = 1000


class BayesOptions(Options):
    chains: Count = 20
    likelihood: Literal["bde", "bge"] = "bde"
    steps: Count | None = None
    max_parents: Annotated[int, Field(ge=1, le=6)] = 3
    sample_size: Annotated[float, Field(gt=0)] = 1


class StructureOptions(BayesOptions):
    threshold: Probability = 0  # the paper selects by consensus alone
    consensus: Probability = 0.75
    edge_penalty: float = 0


class OrderOptions(BayesOptions, WeighedOptions):
    likelihood: Literal["bde", "bge"] = "bge"
    edge_penalty: float | None = None
    dynamic: bool | None = None

    def is_dynamic(self, time_series: bool) -> bool:
        return time_series if self.dynamic is None else self.dynamic


class Chains(Method):
    tasks = "chains"

    def task_count(self, size: "Size") -> int:
        return self.options.chains

    def limits(self, name: str, size: "Size") -> list[str]:
        if size.genes <= MOST_GENES:
            return []
        minutes = self.options.chains * self.seconds(size) / 60
        return [
            f"{name} is limited to {MOST_GENES} genes; {size.genes:,} would take an estimated "
            f"{minutes:,.0f} CPU minutes, and not converge. Restrict the genes, or use {DEFAULT_METHOD}."
        ]


class Structures(Chains):
    engine = "priornet.bayesnet.structure"

    def seconds(self, size: "Size") -> float:
        return (self.options.steps or 160 * size.genes * size.regulators) * (5e-8 + size.samples * 2e-10)


class Orders(Chains):
    engine = "priornet.bayesnet.adaptive"

    def task_count(self, size: "Size") -> int:
        """Without a ban on cycles, the sums are exact."""
        return 1 if self.options.is_dynamic(size.time_series) else self.options.chains

    def seconds(self, size: "Size") -> float:
        return size.genes / 8

    def limits(self, name: str, size: "Size") -> list[str]:
        found = super().limits(name, size)
        if self.options.dynamic and not size.time_series:
            found.append(
                f"{name} has `dynamic: true`, but the data have no times. Add them, or drop the option."
            )
        return found


METHODS = {
    "bn-adaptive": Orders(OrderOptions()),
    "bn-reservoir": Structures(StructureOptions(), {"sampler": "reservoir"}, without_prior="bn-plain"),
    "bn-werhli": Structures(StructureOptions(), {"sampler": "werhli"}, without_prior="bn-plain"),
    "bn-plain": Structures(StructureOptions(), {"sampler": "plain"}),
}
