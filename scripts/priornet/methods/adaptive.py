"""bma-adaptive."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from priornet.methods.method import DEFAULT_METHOD, Method
from priornet.methods.options import Options, Weight

if TYPE_CHECKING:
    from priornet.data.dataset import Size

MOST_COLUMNS_STORED = 6000
"""Past this, the regulators' products are computed as they are needed."""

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
]
FORMER_PARTS = {"activity": "coregulation", "doubt": "hidden-causes"}
"""The parts that took the place of those that configs of format 1 may name."""


def _current_part(name: Any) -> Any:
    return FORMER_PARTS.get(name, name) if isinstance(name, str) else name


class AdaptiveOptions(Options):
    flag_indirect: bool = True
    steps: Annotated[int, Field(ge=20)] = 500
    prior_weight: Weight | None = None
    data_weight: Weight | None = None
    without: list[Annotated[Part, BeforeValidator(_current_part)]] = []


class Adaptive(Method):
    engine = "priornet.regression.adaptive.engine"

    def seconds(self, size: "Size") -> float:
        per_step = max(size.regulators, 400) * 9e-9
        if size.regulators > MOST_COLUMNS_STORED:
            per_step += size.regulators * size.samples * 2e-10
        return 4 * super().seconds(size) + self.options.steps * per_step


METHODS = {DEFAULT_METHOD: Adaptive(AdaptiveOptions())}
