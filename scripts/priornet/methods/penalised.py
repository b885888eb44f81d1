"""LASSO, LAR and Lirnet."""

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from priornet.methods.method import Method
from priornet.methods.options import Count, Options, ShortlistOptions
from priornet.model.knowledge import REGULATORS_PER_GENE

if TYPE_CHECKING:
    from priornet.model.dataset import Size

MOST_IN_GRAM = 10_000


class Penalised(Method):
    engine = "priornet.regression.penalised"

    def seconds(self, size: "Size") -> float:
        candidates = min(size.regulators, getattr(self.options, "shortlist", size.regulators))
        return super().seconds(size) + candidates * min(size.samples, candidates, 200) ** 2 * 4e-10

    def limits(self, name: str, size: "Size") -> list[str]:
        if isinstance(self.options, ShortlistOptions) or size.regulators <= MOST_IN_GRAM:
            return []
        return [
            f"{name} is limited to {MOST_IN_GRAM:,} regulators; the correlations of {size.regulators:,} would take "
            f"an estimated {size.regulators**2 * 6 * 8e-9:.1f} GB. Restrict `regulators`."
        ]


class LirnetOptions(Options):
    modules: Count | None = None
    regulators_per_gene: Annotated[float, Field(gt=0)] = REGULATORS_PER_GENE


class Lirnet(Penalised):
    engine = "priornet.regression.lirnet"

    def limits(self, name: str, size: "Size") -> list[str]:
        if size.regulators <= MOST_IN_GRAM < size.regulators + size.markers:
            return [
                f"{name} is limited to {MOST_IN_GRAM:,} regulators and markers together, and there are "
                f"{size.regulators:,} and {size.markers:,}. Thin out `genotypes`."
            ]
        return super().limits(name, size)


METHODS = {
    "lasso-shortlist": Penalised(ShortlistOptions(), {"kind": "lasso"}, without_prior="lasso-noprior"),
    "lasso-noprior": Penalised(Options(), {"kind": "lasso"}),
    "lar-shortlist": Penalised(ShortlistOptions(), {"kind": "lar"}, without_prior="lar-noprior"),
    "lar-noprior": Penalised(Options(), {"kind": "lar"}),
    "lirnet": Lirnet(LirnetOptions(), without_prior="lasso-noprior"),
}
