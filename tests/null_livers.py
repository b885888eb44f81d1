"""Samples without a difference, made from real ones."""

from dataclasses import replace

import numpy as np
import pandas as pd

from priornet.activity.analysis import analyse
from priornet.atlas.local import with_potentials
from priornet.loading.load import load_dataset
from priornet.running.public import public_aliases
from priornet.sources.store import Store
from support import CONTRAST, sheet_of

RUNS = 30


class NullLivers:
    """The livers' mean and single animals' residuals, so that genes correlate as real ones do."""

    def __init__(self, public_table):
        self.prior = public_table("collectri/mouse")
        tables = (public_table(f"liver-clock/{part}") for part in ("expression", "samples"))
        self.aliases = public_aliases("mouse", "pinned", Store())
        experiment = load_dataset(*tables, scale="counts", aliases=self.aliases).data.experiment
        self.values = pd.DataFrame(experiment.sample_values, experiment.symbols).groupby(level=0).first()
        means = self.values.T.groupby(experiment.design.conditions).transform("mean").T
        self.residuals, self.mean = (
            (self.values - means).to_numpy() * 1.5**0.5,
            self.values.mean(axis=1).to_numpy()[:, None],
        )

    def animals(self, rng, count):
        return self.residuals[:, rng.permutation(36)[:count]]

    def runs(self, values_of, potentials=False, **columns):
        """The files are read once, and each seed's values put in their place."""
        sheet = sheet_of(**columns)
        table = (
            self.values.iloc[:, : len(sheet)].set_axis(sheet["sample"], axis=1) + np.arange(len(sheet)) * 1e-3
        )
        if potentials:
            loaded = load_dataset(table, sheet, aliases=self.aliases, **CONTRAST)
            data, _ = with_potentials(loaded.data, loaded.index, {}, "mouse", Store())
        else:
            data = load_dataset(table, sheet, prior=self.prior, **CONTRAST).data
        assert data.genes == list(self.values.index)
        for seed in range(RUNS):
            values = values_of(np.random.default_rng(seed))
            yield analyse(replace(data, experiment=replace(data.experiment, sample_values=values)))[0]
