"""The table of activities, regulators x samples."""

import numpy as np
import pandas as pd

from priornet.activity.conditions import conditions_of
from priornet.activity.estimate import Patterns, Weights
from priornet.activity.linear import beyond, indicators
from priornet.activity.targets import Targets
from priornet.model.experiment import Experiment


def activity_table(
    experiment: Experiment, targets: Targets, patterns: Patterns, weights: Weights
) -> pd.DataFrame:
    """Covariates are taken out, as far as they are not the conditions themselves. Pooled cells keep theirs."""
    index, cells = pd.Index(targets.names, name="regulator"), experiment.cells
    if cells:
        return pd.DataFrame(patterns.activities(cells.values, weights)[0], index, cells.sheet.samples)
    (values,), covariates = (
        patterns.activities(experiment.sample_values.T, weights),
        experiment.covariates.values,
    )
    if len(covariates):
        conditions = indicators(conditions_of(experiment))
        design, _ = beyond(
            covariates, conditions if len(conditions) < conditions.shape[1] else conditions[:0]
        )
        slopes = np.linalg.lstsq(design @ covariates.T, design @ values.T)[0]
        values = (values - slopes.T @ (covariates - covariates.mean(axis=1, keepdims=True))).astype(
            np.float32
        )
    return pd.DataFrame(values, index, experiment.sheet.samples)
