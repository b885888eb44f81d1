"""The genie3 baseline: random-forest importances (Huynh-Thu et al. 2010), and its time-series form (2018)."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from sklearn.ensemble import RandomForestRegressor

from priornet.design.design import Design, published_levels
from priornet.methods.baselines import ForestOptions
from priornet.methods.engine import Plan, combine_targets
from priornet.model.dataset import Dataset
from priornet.model.edges import Edges, target_edges
from priornet.model.experiment import Experiment
from priornet.runtime.seeds import generator


@dataclass(frozen=True)
class ForestPlan(Plan):
    data: Dataset
    levels: np.ndarray
    design: Design
    options: ForestOptions
    seed: int


def plan(data: Dataset, options: ForestOptions, seed: int) -> ForestPlan:
    return ForestPlan(range(len(data.genes)), data, published_levels(data), Design.of(data), options, seed)


def production(experiment: Experiment, levels: np.ndarray) -> np.ndarray:
    """The rate of change plus decay. The decay rate is that which takes a series from its top to its bottom."""
    assert experiment.times is not None
    earlier, later = experiment.rows
    positive = levels if levels.min() > 0 else levels - levels.min() + np.ptp(levels) / 100
    rates = [0.0]
    for series in np.unique(experiment.series):
        course, times = (
            positive[experiment.series == series],
            experiment.times[experiment.series == series],
        )
        if span := abs(times[course.argmax()] - times[course.argmin()]):
            rates.append(np.log(course.max() / course.min()) / span)
    return (levels[later] - levels[earlier]) / (experiment.times[later] - experiment.times[earlier]) + max(
        rates
    ) * levels[earlier]


def run(plan: ForestPlan, target: int) -> Edges:
    data, candidates = plan.data, plan.data.candidates(target)
    response = (
        production(data.experiment, plan.levels[target])
        if data.experiment.is_time_series
        else plan.design.responses[target]
    )
    importance = np.zeros(len(candidates))
    if candidates.any():
        seed = int(generator(plan.seed, data.genes[target]).integers(2**31))
        forest = RandomForestRegressor(plan.options.trees, max_features="sqrt", random_state=seed)
        # Trees treat tiny differences as ties, so both sides get unit variance.
        predictors = plan.design.predictors[candidates].T * np.sqrt(len(response))
        importance[candidates] = forest.fit(predictors, response / (response.std() or 1)).feature_importances_
    # A gene's own past may take part, but is no finding.
    others = data.regulators != target
    return target_edges(data, target, others, partial(plan.design.correlations, target), strength=importance)


combine = combine_targets
