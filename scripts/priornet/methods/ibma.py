"""The forms of iBMA."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from priornet.methods.method import Method
from priornet.methods.options import Count, Probability, ShortlistOptions

if TYPE_CHECKING:
    from priornet.model.dataset import Size


class IbmaOptions(ShortlistOptions):
    window: Annotated[int, Field(ge=1, le=50)] = 30
    nbest: Count = 10
    occam: Annotated[float, Field(gt=1)] = 20
    drop_below: Probability = 0.05
    variant: Literal["paper", "networkbma"] = "paper"
    size_prior: Annotated[float, Field(gt=0, lt=1)] | None = None


class Ibma(Method):
    engine = "priornet.regression.ibma"

    def seconds(self, size: "Size") -> float:
        per_hundred = 0.02
        if self.preset.get("score_prior"):  # a prior in the score prunes the search
            per_hundred = 0.002 if self.preset.get("exact") else 0.005
        return super().seconds(size) + per_hundred * min(size.regulators, self.options.shortlist) / 100


METHODS = {
    "ibma-exact": Ibma(IbmaOptions(), {"rank_by_prior": True, "score_prior": "edges", "exact": True}),
    "ibma-prior": Ibma(
        IbmaOptions(), {"rank_by_prior": True, "score_prior": "edges"}, without_prior="ibma-size"
    ),
    "ibma-shortlist": Ibma(IbmaOptions(), {"rank_by_prior": True}, without_prior="ibma-noprior"),
    "network-a": Ibma(
        IbmaOptions(),
        {"rank_by_prior": True},
        without_prior="ibma-noprior",
        own_prior="regulatory-potential-2011",
    ),
    "ibma-size": Ibma(IbmaOptions(), {"score_prior": "size"}),
    "ibma-noprior": Ibma(IbmaOptions()),
}
