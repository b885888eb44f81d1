"""A data set's activities, drivers and contrasts."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from priornet.activity.calls import Ranking, rank_regulators
from priornet.activity.comparisons import Comparison, comparisons_of
from priornet.activity.drivers import Drivers
from priornet.activity.enrichment import Enrichment
from priornet.activity.estimate import Estimator
from priornet.activity.tables import COLUMNS, Tables
from priornet.activity.targets import Targets
from priornet.model.dataset import Dataset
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


def analyse(data: Dataset | SignatureSet, network: Network | None = None) -> tuple[Findings, Profiles]:
    """The `network` gives the targets where nothing was known before."""
    targets = Targets.of(data, network)
    index, tables = (
        pd.Index(targets.names, name="regulator"),
        Tables(targets, *np.array([data.genes, data.symbols], object)),
    )
    if isinstance(data, SignatureSet):
        comparisons = [Comparison("contrast", one, name) for name, one in data.signatures.items()]
        activities, by_sample, shown = pd.DataFrame(index=index), np.empty((len(index), 0)), data.listed
        means, of_groups = activities, by_sample
    else:
        design, comparisons = data.experiment.design, comparisons_of(data.experiment)
        estimator, shown = Estimator.learn(data.experiment, targets.weights), np.ones(len(data.genes), bool)
        by_sample = estimator.of_samples(data.experiment)
        activities = estimator.table(data.experiment, index, by_sample)
        labels = design.labels
        labels = [labels[i] for i in first_of(design.conditions)]
        means = pd.DataFrame(
            level_means(by_sample, design.conditions, design.sizes), index, pd.Index(labels)
        ).sort_index(axis=1)
        of_groups = (
            by_sample[:, :0]
            if design.groups is None
            else level_means(by_sample, levels(design.groups), design.sizes)
        )
    contrasts = [one for one in comparisons if one.kind == "contrast"]
    findings = Findings(
        **{name: pd.DataFrame(columns=columns) for name, columns in COLUMNS.items() if name != "signatures"},
        activities=activities,
        signatures=tables.signatures(contrasts, shown),
        basis={
            one.contrast: OWN_TARGETS if network else one.signature.basis
            for one in contrasts
            if one.is_overall
        },
    )
    if len(index):
        enrichment = Enrichment.of(targets.tested)
        rankings = rank_regulators(comparisons, targets, enrichment, can_test=network is None)
        drivers = Drivers.of(rankings) if rankings else Drivers.untested(by_sample, targets.counts)
        groups = _of_kind(rankings, "group")
        findings = replace(
            findings,
            regulators=tables.regulators(drivers),
            contrasts=tables.contrasts(_of_kind(rankings, "contrast")),
            groups=tables.groups(groups, of_groups[:, : len(groups)]),
            driver_targets=tables.driver_targets(_of_kind(rankings, "contrast")),
        )
    return findings, Profiles(means, by_sample)


def _of_kind(rankings: list[Ranking], kind: str) -> list[Ranking]:
    return [one for one in rankings if one.comparison.kind == kind]
