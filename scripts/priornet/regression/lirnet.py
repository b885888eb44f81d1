"""The Lirnet engine (Lee et al. 2009): modules, their programs and the meta-prior, learned in turn."""

from dataclasses import dataclass, replace

import numpy as np

from priornet.design.design import Design
from priornet.methods.engine import Plan
from priornet.methods.penalised import LirnetOptions
from priornet.model.dataset import Dataset
from priornet.model.edges import Edges, join
from priornet.regression.folds import fold_grams, held_out_rows
from priornet.regression.meta_prior import MetaPrior, module_features
from priornet.regression.modules import ModuleFit
from priornet.regression.penalised import sparse_edges
from priornet.runtime.seeds import generator

MODULE_COUNTS = 8, 16, 32, 64, 128, 256, 512
CONTRASTS = 0.25, 0.5, 0.75
MOST_ROUNDS = 30


@dataclass(frozen=True)
class LirnetPlan(Plan):
    data: Dataset
    design: Design
    """Without the markers."""
    modules: np.ndarray
    programs: np.ndarray  # (modules, predictors): the regulators, then the markers
    meta_prior: MetaPrior


def plan(data: Dataset, options: LirnetOptions, seed: int) -> LirnetPlan:
    design, folds = _with_markers(data), held_out_rows(data, seed)
    *fits, whole = (
        ModuleFit(data, design, rows, gram)
        for rows, gram in zip(folds, fold_grams(design.predictors, folds), strict=True)
    )
    start = int(generator(seed, "modules").integers(2**31))
    counts = (
        [options.modules] if options.modules else sorted({min(n, len(data.genes)) for n in MODULE_COUNTS})
    )
    # Each fold clusters its own rows, or the rows held out would have chosen their modules.
    clustered = {count: [(fit, fit.clusters(count, start)) for fit in fits] for count in counts}
    size = options.regulators_per_gene
    count = min(counts, key=lambda count: _held_out_error(clustered[count], None, size))
    modules = whole.clusters(count, start)
    features = module_features(data, modules)
    flat = (MetaPrior.flat(features, contrast, data.size.markers) for contrast in CONTRASTS)
    learned = [_learn(whole, modules, meta_prior, size) for meta_prior in flat]
    return min(learned, key=lambda one: _held_out_error(clustered[count], one.meta_prior, size))


def _with_markers(data: Dataset) -> Design:
    design = Design.of(data)
    if data.genotypes is None:
        return design
    # As if they were regulators' levels, so that they get the same rows and the same covariates.
    markers = Design.of(
        Dataset(replace(data.experiment, values=data.genotypes), np.arange(len(data.genotypes)))
    )
    return replace(
        design,
        predictors=np.vstack([design.predictors, markers.predictors]),
        predictor_lengths=np.append(design.predictor_lengths, markers.predictor_lengths),
    )


def _held_out_error(
    clustered: list[tuple[ModuleFit, np.ndarray]], meta_prior: MetaPrior | None, size: float
) -> float:
    error = 0.0
    for fit, modules in clustered:
        if meta_prior:
            rates = meta_prior.rates(module_features(fit.data, modules))
        else:
            rates = np.ones((modules.max() + 1, len(fit.gram)))
        error += fit.error(modules, fit.programs_of_size(modules, rates, size)[0])
    return error


def _learn(fit: ModuleFit, modules: np.ndarray, meta_prior: MetaPrior, size: float) -> LirnetPlan:
    """Until no gene moves and the rates have settled."""
    for left in reversed(range(MOST_ROUNDS)):
        features = module_features(fit.data, modules)
        rates = meta_prior.rates(features)
        programs, penalty = fit.programs_of_size(modules, rates, size)
        moved = fit.reassigned(modules, programs, penalty * rates)
        refitted = meta_prior.refitted(features, programs)
        if not left or ((moved == modules).all() and np.abs(refitted.rates(features) - rates).max() < 0.01):
            break
        modules, meta_prior = moved, refitted
    return LirnetPlan(range(len(modules)), fit.data, Design.of(fit.data), modules, programs, meta_prior)


def run(plan: LirnetPlan, target: int) -> Edges:
    """A gene's regulators are its module's."""
    coefficients = plan.programs[plan.modules[target], : len(plan.data.regulators)]
    return sparse_edges(plan.data, plan.design, target, coefficients, with_prior=True)


def combine(plan: LirnetPlan, results: list[Edges]) -> Edges:
    markers = int(plan.programs[:, len(plan.data.regulators) :].any(axis=0).sum())
    return replace(join(results), summary={"modules": len(plan.programs), "markers": markers})
