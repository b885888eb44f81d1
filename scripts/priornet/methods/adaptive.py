"""bma-adaptive."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from priornet.methods.method import DEFAULT_METHOD, Method
from priornet.methods.options import WeighedOptions

if TYPE_CHECKING:
    from priornet.model.dataset import Size

MOST_PRODUCTS_STORED = 40_000_000
"""Of two regulators. The rest are computed as they are needed, so the cost has no step."""

Part = Literal[
    "hubs",
    "tempering",
    "saturation",
    "pushes",
    "measurement",
    "lead",
    "gaps",
    "square-root",
    "direction",
    "effect-size",
    "factors",
    "outliers",
    "replicates",
    "hidden-causes",
    "known",
    "coregulation",
    "response",
]


class AdaptiveOptions(WeighedOptions):
    flag_indirect: bool = True
    steps: Annotated[int, Field(ge=20)] = 500
    without: list[Part] = []


class Adaptive(Method):
    engine = "priornet.regression.adaptive.engine"

    def seconds(self, size: "Size") -> float:
        unstored = max(size.regulators - MOST_PRODUCTS_STORED / max(size.regulators, 1), 0)
        per_step = 8e-7 + size.regulators * 1e-9 + unstored * size.samples * 4e-12
        return 1e-3 + size.regulators * (3e-7 + size.samples * 2e-10) + self.options.steps * per_step


METHODS = {DEFAULT_METHOD: Adaptive(AdaptiveOptions())}
