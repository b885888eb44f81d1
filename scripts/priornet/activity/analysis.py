"""A data set's activities, drivers and contrasts, as tables."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from priornet.activity.conditions import conditions_of
from priornet.activity.contrasts import Comparison, compare_conditions, compare_groups
from priornet.activity.drivers import FEWEST_TARGETS, drivers
from priornet.activity.estimate import Patterns, Weights
from priornet.activity.linear import averaging
from priornet.activity.table import activity_table
from priornet.activity.targets import Targets
from priornet.activity.units import cells_per_sample
from priornet.model.dataset import Dataset
from priornet.model.experiment import Experiment
from priornet.network.selection import Network
from priornet.runtime.seeds import generator

DECOYS = 500
DRIVER_COLUMNS = ["regulator", "symbol", "score", "q_value", "targets"]
CONTRAST_COLUMNS = ["contrast", "time", "regulator", "symbol", "effect", "q_value"]
GROUP_COLUMNS = ["group", "regulator", "symbol", "activity", "effect", "q_value"]


@dataclass(frozen=True)
class Findings:
    drivers: pd.DataFrame
    contrasts: pd.DataFrame
    groups: pd.DataFrame
    means: pd.DataFrame
    """Regulators x (arm, time): mean activities. It has one column where the sheet tells no samples apart."""
    activities: np.ndarray
    """(regulators, samples), in the order of `means`. Where cells were pooled, the samples are the pools."""


def analyse(data: Dataset, network: Network | None, seed: int) -> tuple[pd.DataFrame, Findings]:
    """The table of activities, and what it shows."""
    experiment, targets = data.experiment, Targets.of(data, network)
    if not targets.names:
        none = pd.DataFrame(
            index=pd.Index([], name="regulator"), columns=experiment.sheet.samples, dtype=float
        )
        return none, Findings(
            pd.DataFrame(columns=DRIVER_COLUMNS),
            pd.DataFrame(columns=CONTRAST_COLUMNS),
            pd.DataFrame(columns=GROUP_COLUMNS),
            none,
            none.to_numpy(),
        )
    patterns = Patterns.learn(experiment)
    weights = Weights.corrected(targets.weights, patterns.profiles)
    activities, decoys = patterns.activities(
        experiment.sample_values.T,
        weights,
        Weights.corrected(_decoys(experiment, targets, seed), patterns.profiles),
    )
    activities = activities.astype(float)
    scores, q_values = drivers(experiment, activities, decoys, targets.counts)
    ranked = pd.DataFrame(
        dict(
            zip(
                DRIVER_COLUMNS,
                (targets.names, targets.symbols, scores, q_values, targets.counts),
                strict=True,
            )
        )
    )
    ranked = ranked.iloc[np.lexsort([-scores, np.isnan(q_values)])].reset_index(drop=True)
    contrasts = [
        _rows(compare_conditions(experiment, activities, contrast), "time", targets).assign(contrast=name)
        for name, contrast in experiment.contrasts.items()
    ]
    findings = Findings(
        ranked,
        pd.concat(contrasts)[CONTRAST_COLUMNS] if contrasts else pd.DataFrame(columns=CONTRAST_COLUMNS),
        _group_table(experiment, activities, targets),
        _means(
            experiment,
            activities,
            [(", ".join(arm), time) for arm, time in conditions_of(experiment)],
            targets,
        ),
        activities,
    )
    return activity_table(experiment, targets, patterns, weights), findings


def _decoys(experiment: Experiment, targets: Targets, seed: int) -> sparse.csc_array:
    """Copies of the regulons, with random genes for their targets."""
    rng, genes = generator(seed, "decoys"), np.flatnonzero(experiment.measurable)
    tested = np.flatnonzero(targets.counts >= min(FEWEST_TARGETS, targets.counts.max()))
    decoys = targets.weights[:, tested[np.arange(DECOYS) * len(tested) // DECOYS]]
    drawn = [np.sort(rng.choice(genes, count, replace=False)) for count in np.diff(decoys.indptr)]
    return sparse.csc_array((decoys.data, np.concatenate(drawn), decoys.indptr), decoys.shape)


def _rows(comparison: Comparison, label: str, targets: Targets) -> pd.DataFrame:
    """For each label, the regulators from the largest rise to the largest fall."""
    tables = [
        pd.DataFrame(
            {
                label: value,
                "regulator": targets.names,
                "symbol": targets.symbols,
                "effect": effects,
                "q_value": q_values,
            }
        ).sort_values("effect", ascending=False, kind="stable")
        for value, effects, q_values in zip(
            comparison.labels, comparison.effects, comparison.q_values, strict=True
        )
    ]
    return pd.concat(tables, ignore_index=True)


def _means(experiment: Experiment, activities: np.ndarray, labels: list, targets: Targets) -> pd.DataFrame:
    means, first = averaging(labels, cells_per_sample(experiment))
    return pd.DataFrame(activities @ means, targets.names, pd.Index([labels[i] for i in first])).sort_index(
        axis=1
    )


def _group_table(experiment: Experiment, activities: np.ndarray, targets: Targets) -> pd.DataFrame:
    if len(set(experiment.groups or ())) < 2:
        return pd.DataFrame(columns=GROUP_COLUMNS)
    assert experiment.groups
    means = _means(experiment, activities, experiment.groups, targets).stack().rename("activity")
    rows = _rows(compare_groups(experiment, activities), "group", targets)
    return rows.join(means, on=["regulator", "group"])[GROUP_COLUMNS]
