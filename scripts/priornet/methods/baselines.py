"""What other methods are measured against."""

from typing import TYPE_CHECKING

from priornet.methods.method import Method
from priornet.methods.options import Count, Options

if TYPE_CHECKING:
    from priornet.model.dataset import Size


class ForestOptions(Options):
    trees: Count = 500


class Forests(Method):
    engine = "priornet.regression.forests"

    def seconds(self, size: "Size") -> float:
        return self.options.trees * (6e-4 + size.samples * size.regulators**0.5 * 5e-7)


class PriorOnly(Method):
    engine = "priornet.weighing.prior_only"


class Control(Method):
    engine = "priornet.regression.controls"


METHODS = {
    "prior-only": PriorOnly(Options(), without_prior="correlation", known_edges_suffice=True),
    "correlation": Control(Options(), {"rank_by": "correlation"}),
    "genie3": Forests(ForestOptions()),
    "random": Control(Options(), {"rank_by": "chance"}),
}
