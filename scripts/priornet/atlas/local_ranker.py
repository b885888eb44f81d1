"""The ranking of drivers on a data set's own genes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from priornet.atlas.gene_map import GeneMap
from priornet.atlas.learned import Atlas
from priornet.atlas.matches import centre_and_spread
from priornet.atlas.ranker import Ranker
from priornet.model.names import NOT_MEASURED, SILENT
from priornet.priors.log_odds import logit

SILENT_DRIVERS = 0.05
"""The odds that are left to a TF whose own gene has too few reads: such a TF does act now and then."""


@dataclass(frozen=True)
class LocalRanker:
    ranker: Ranker
    to_atlas: sparse.csr_array  # (the data's genes, the atlas's)
    rows: np.ndarray
    """(the data's regulators,): places in the atlas."""
    handicaps: np.ndarray
    """(the data's regulators,): log-odds, for those that seem not to be expressed."""

    def effects(self, statistics: Sequence[np.ndarray], curated: np.ndarray) -> np.ndarray:
        """How far each regulator stands out from the others, in their standard deviations, with its direction."""
        values, scores = np.array(statistics, np.float32), np.zeros((len(curated), self.ranker.regulators))
        copies = (~np.isnan(values)).astype(np.float32) @ self.to_atlas
        scores[:, self.rows] = curated
        means = np.nan_to_num(values) @ self.to_atlas / np.where(copies > 0, copies, np.nan)
        driving, rising = self.ranker.log_odds(means, scores)
        centre, spread = centre_and_spread(driving, 1)
        standing = (driving[:, self.rows] + self.handicaps - centre) / (spread + 1e-12)
        return (
            np.where(rising[:, self.rows] < 0, -1, 1) * np.logaddexp(0, standing, dtype=float) * (spread > 0)
        )


def handicaps(regulators: pd.DataFrame, genes: GeneMap, atlas: Atlas) -> np.ndarray:
    """That a TF has no row means that it is silent only as far as the table has the genes that every cell expresses."""
    absent = (regulators["expressed"] == NOT_MEASURED) & regulators["id"].str.isdecimal()
    common = set(atlas.genes[atlas.ranker.matcher.housekeeping])
    if_active, of_all = logit(
        np.clip([len(common - set(genes.human)) / len(common), absent.mean()], 1e-3, 1 - 1e-3)
    )
    silent = np.log(SILENT_DRIVERS)
    return np.where(
        regulators["expressed"] == SILENT, silent, absent * np.clip(if_active - of_all, silent, 0)
    )
