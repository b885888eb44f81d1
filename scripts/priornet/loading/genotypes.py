"""The genotypes of the samples at genetic markers."""

import numpy as np

from priornet.loading.expression import numbers_of
from priornet.model.experiment import Experiment
from priornet.reading.table import Table
from priornet.recognising.sample_names import match_samples
from priornet.runtime.audit import Audit
from priornet.runtime.errors import InputError, examples


def read_genotypes(table: Table, experiment: Experiment, audit: Audit) -> np.ndarray:
    """(markers, points). Markers that these samples cannot tell apart are one, or each would claim a share."""
    samples = experiment.sheet.samples
    places = match_samples(samples, table.header[1:])
    if unmatched := [name for name, found in zip(samples, places, strict=True) if len(found) != 1]:
        raise InputError(
            f"{table.source} needs a first column that names the markers, and then one column for each sample. "
            f"There is none, or more than one, for {examples(unmatched)}."
        )
    values = numbers_of(table, [1 + found[0] for found in places], table.text(0), audit)
    values = values[np.fmax.reduce(values, axis=1) > np.fmin.reduce(values, axis=1)]
    if not len(values):
        raise InputError(f"{table.source}: no marker differs between the samples.")
    distinct = np.unique(
        np.where(np.isnan(values), np.nanmean(values, axis=1, keepdims=True), values), axis=0
    )
    audit.note(
        f"{table.source}: {len(table):,} markers, with {len(distinct):,} distinct patterns that vary. "
        "Only lirnet uses them."
    )
    return experiment.at_points(distinct)
