"""The registry: each method's name, its engine, and what it asks of the data."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

from pydantic import ValidationError

from priornet.options import (
    AdaptiveOptions,
    BayesOptions,
    ForestOptions,
    IbmaOptions,
    Options,
    OrderOptions,
    ShortlistOptions,
    StructureOptions,
    describe,
)
from priornet.runtime.errors import InputError, suggest

if TYPE_CHECKING:
    from priornet.data.dataset import Size

DEFAULT_METHOD = "bma-adaptive"
MOST_BAYES_GENES = 1000
MOST_IN_GRAM = 10_000
MOST_BUILT_PAIRS = 200_000_000


@dataclass(frozen=True)
class Method:
    engine: str
    options: Options
    seconds: Callable[["Size", Any], float]
    """A rough cost of one task, which sizes the jobs."""
    preset: dict[str, Any] = field(default_factory=dict)
    """What sets this method apart from others of its engine."""
    without_prior: str | None = None
    """If the method needs a prior, the method to use when there is none."""
    own_prior: str | None = None
    """A kind of prior that the workflow builds for this method alone."""

    @property
    def tasks(self) -> Literal["genes", "chains"]:
        return "chains" if isinstance(self.options, BayesOptions) else "genes"

    def task_count(self, size: "Size") -> int:
        if isinstance(self.options, OrderOptions) and self.options.is_dynamic(size.time_series):
            return 1  # without a ban on cycles, the sums are exact
        return self.options.chains if isinstance(self.options, BayesOptions) else size.genes

    def problems(self, name: str, size: "Size", has_prior: bool) -> list[str]:
        """Why the method cannot run on such data."""
        found = []
        if self.without_prior and (not has_prior or self.options.control == "no-prior"):
            found.append(f"{name} needs a prior. Give `prior`, or use {self.without_prior}.")
        elif self.options.control == "shuffled-prior" and not has_prior:
            found.append(f"{name} shuffles the prior, but there is none. Give `prior`, or drop `control`.")
        if self.tasks == "chains" and size.genes > MOST_BAYES_GENES:
            minutes = self.options.model_dump()["chains"] * self.seconds(size, self.options) / 60
            found.append(
                f"{name} is limited to {MOST_BAYES_GENES} genes; {size.genes:,} would take an estimated "
                f"{minutes:,.0f} CPU minutes, and not converge. Restrict the genes, or use {DEFAULT_METHOD}."
            )
        if "kind" in self.preset and type(self.options) is Options and size.regulators > MOST_IN_GRAM:
            found.append(
                f"{name} is limited to {MOST_IN_GRAM:,} regulators; the correlations of {size.regulators:,} would take "
                f"an estimated {size.regulators**2 * 6 * 8e-9:.1f} GB. Restrict `regulators`."
            )
        if isinstance(self.options, OrderOptions) and self.options.dynamic and not size.time_series:
            found.append(
                f"{name} has `dynamic: true`, but the data have no times. Add them, or drop the option."
            )
        return found


def _scan(size: "Size", options: Options) -> float:
    return 2e-4 + size.regulators * (size.samples + 200) * 3e-10


def _sampling(size: "Size", options: AdaptiveOptions) -> float:
    per_step = max(size.regulators, 400) * 9e-9
    if size.regulators > 6000:  # too many for their products to be stored
        per_step += size.regulators * size.samples * 2e-10
    return 4 * _scan(size, options) + options.steps * per_step


def _forest(size: "Size", options: ForestOptions) -> float:
    return options.trees * (6e-4 + size.samples * size.regulators**0.5 * 5e-7)


def _ibma(seconds: float, without_prior: str | None = None, **preset: Any) -> Method:
    def cost(size: "Size", options: IbmaOptions) -> float:
        return _scan(size, options) + seconds * min(size.regulators, options.shortlist) / 100

    return Method("priornet.regression.ibma", IbmaOptions(), cost, preset, without_prior=without_prior)


def _penalised(kind: str, options: Options, without_prior: str | None = None) -> Method:
    def cost(size: "Size", options: Options) -> float:
        candidates = min(size.regulators, getattr(options, "shortlist", size.regulators))
        return _scan(size, options) + candidates * min(size.samples, candidates, 200) ** 2 * 4e-10

    return Method("priornet.regression.penalised", options, cost, {"kind": kind}, without_prior)


def _structure(sampler: str, without_prior: str | None = None) -> Method:
    def cost(size: "Size", options: BayesOptions) -> float:
        return (options.steps or 160 * size.genes * size.regulators) * (5e-8 + size.samples * 2e-10)

    preset = {"sampler": sampler}
    return Method("priornet.bayesnet.structure", StructureOptions(), cost, preset, without_prior)


def _control(rank_by: str, without_prior: str | None = None) -> Method:
    preset = {"rank_by": rank_by}
    return Method("priornet.regression.controls", Options(), _scan, preset, without_prior=without_prior)


METHODS = {
    "bma-adaptive": Method("priornet.regression.adaptive.engine", AdaptiveOptions(), _sampling),
    "ibma-exact": _ibma(0.002, rank_by_prior=True, score_prior="edges", exact=True),
    "ibma-prior": _ibma(0.005, "ibma-size", rank_by_prior=True, score_prior="edges"),
    "ibma-shortlist": _ibma(0.02, "ibma-noprior", rank_by_prior=True),
    "network-a": replace(
        _ibma(0.02, "ibma-noprior", rank_by_prior=True), own_prior="regulatory-potential-2011"
    ),
    "ibma-size": _ibma(0.005, score_prior="size"),
    "ibma-noprior": _ibma(0.02),
    "lasso-shortlist": _penalised("lasso", ShortlistOptions(), "lasso-noprior"),
    "lasso-noprior": _penalised("lasso", Options()),
    "lar-shortlist": _penalised("lar", ShortlistOptions(), "lar-noprior"),
    "lar-noprior": _penalised("lar", Options()),
    "lirnet": _penalised("lirnet", Options(), "lasso-noprior"),
    "bn-adaptive": Method("priornet.bayesnet.adaptive", OrderOptions(), lambda size, _: size.genes / 8),
    "bn-reservoir": _structure("reservoir", "bn-plain"),
    "bn-werhli": _structure("werhli", "bn-plain"),
    "bn-plain": _structure("plain"),
    "prior-only": _control("prior", "correlation"),
    "correlation": _control("correlation"),
    "genie3": Method("priornet.regression.forests", ForestOptions(), _forest),
    "random": _control("chance"),
}


def resolve(name: str, options: dict[str, Any]) -> Method:
    """A registered method with some options changed."""
    if name not in METHODS:
        raise InputError(f"There is no method '{name}'. {suggest(str(name), METHODS)}")
    method = METHODS[name]
    try:
        changed = type(method.options)(**(method.options.model_dump() | options))
    except ValidationError as error:
        raise InputError(" ".join(describe(error, name))) from None
    return replace(method, options=changed)


def built_prior_problems(size: "Size") -> list[str]:
    pairs = size.genes * size.regulators
    if pairs <= MOST_BUILT_PAIRS:
        return []
    return [
        f"A built prior is limited to {MOST_BUILT_PAIRS:,} pairs; these {pairs:,} would take an estimated "
        f"{pairs * 1e-8:.1f} GB in every job. Restrict `regulators`, or the genes."
    ]
