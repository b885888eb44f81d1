"""A data set's activities, drivers and contrasts."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from priornet.activity.calls import rank_regulators
from priornet.activity.comparisons import Comparison, comparisons_of
from priornet.activity.drivers import Drivers
from priornet.activity.enrichment import Enrichment
from priornet.activity.estimate import Estimator
from priornet.activity.tables import Tables
from priornet.activity.targets import Targets
from priornet.model.dataset import Dataset
from priornet.model.experiment import Experiment
from priornet.model.factors import first_of, level_means, levels
from priornet.model.signature import SignatureSet
from priornet.network.selection import Network

OWN_TARGETS = "There is no test, as the targets were found in these same data. Give a `prior`."


@dataclass(frozen=True)
class Findings:
    """The tables of results/<dataset>/, by their names."""

    regulators: pd.DataFrame
    contrasts: pd.DataFrame
    groups: pd.DataFrame
    activities: pd.DataFrame
    """Regulators x samples or cells. It has no column where only signatures were given."""
    signatures: pd.DataFrame
    driver_targets: pd.DataFrame
    basis: dict[str, str]
    """For each contrast, a sentence on what it was tested on, or on why it was not."""
    audit: tuple[str, ...] = ()


@dataclass(frozen=True)
class Profiles:
    """Activities as the report draws them."""

    means: pd.DataFrame
    """Regulators x (arm, time). It has one column where the sheet tells no samples apart."""
    by_sample: np.ndarray
    """(regulators, samples), in the order of `means`. Where cells were pooled, the samples are the pools."""
    by_group: np.ndarray


def analyse(data: Dataset | SignatureSet, network: Network | None = None) -> tuple[Findings, Profiles]:
    """The `network` gives the targets where nothing was known before."""
    targets = Targets.of(data, network)
    if isinstance(data, SignatureSet):
        comparisons = [Comparison("contrast", one, name) for name, one in data.signatures.items()]
        activities, shown = pd.DataFrame(index=targets.index), data.listed
        profiles = Profiles(activities, activities.to_numpy(), activities.to_numpy())
    else:
        comparisons, shown = comparisons_of(data.experiment), np.ones(len(data.genes), bool)
        activities, profiles = _activities(data.experiment, targets)
    tables = Tables(targets, *np.array([data.genes, data.symbols], object))
    contrasts = [one for one in comparisons if one.kind == "contrast"]
    overall = {one.contrast: one.signature for one in contrasts if one.is_overall}
    enrichment = Enrichment.of(targets.tested)
    rankings = (
        rank_regulators(comparisons, targets, enrichment, network is None) if len(targets.names) else []
    )
    of_contrasts, of_groups = (
        [one for one in rankings if one.comparison.kind == kind] for kind in ("contrast", "group")
    )
    drivers = Drivers.of(rankings) if rankings else Drivers.untested(profiles.by_sample, targets.counts)
    findings = Findings(
        regulators=tables.regulators(drivers),
        contrasts=tables.contrasts(of_contrasts),
        groups=tables.groups(of_groups, profiles.by_group),
        activities=activities,
        signatures=tables.signatures(contrasts, shown),
        driver_targets=tables.driver_targets(of_contrasts),
        basis={name: OWN_TARGETS if network else signature.basis for name, signature in overall.items()},
    )
    return findings, profiles


def _activities(experiment: Experiment, targets: Targets) -> tuple[pd.DataFrame, Profiles]:
    design, estimator = experiment.design, Estimator.learn(experiment, targets.weights)
    by_sample, labels = estimator.of_samples(experiment), design.labels
    conditions = pd.Index([labels[i] for i in first_of(design.conditions)])
    means = pd.DataFrame(level_means(by_sample, design.conditions, design.sizes), targets.index, conditions)
    by_group = (
        by_sample[:, :0]
        if design.groups is None
        else level_means(by_sample, levels(design.groups), design.sizes)
    )
    return estimator.table(experiment, targets.index, by_sample), Profiles(
        means.sort_index(axis=1), by_sample, by_group
    )
