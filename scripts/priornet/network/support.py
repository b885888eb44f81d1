"""What each edge rests on, so that what was known before is never shown as a finding."""

import numpy as np

from priornet.model.dataset import Dataset, pair_keys

SUPPORTS = ("known", "prior", "data", "both", "none")
KNOWN, PRIOR, DATA, BOTH, NONE = range(len(SUPPORTS))
DATA_AGREE = np.log(3)
"""The data support an edge where they at least treble its odds."""


def support_codes(columns: dict[str, np.ndarray], data: Dataset) -> np.ndarray:
    """Places in SUPPORTS. It is the data set's knowledge that counts, whether or not the method used it."""
    regulators, targets, prior = columns["regulator"], columns["target"], data.knowledge.prior
    listed = np.zeros(len(targets), bool)
    if prior:
        by_target = np.argsort(targets, kind="stable")
        ends = np.searchsorted(targets[by_target], np.arange(1, len(data.genes)))
        for target, rows in enumerate(np.split(by_target, ends)):
            slots = data.slot[regulators[rows]]
            listed[rows] = prior.supports(target)[slots] & (slots >= 0)
    agree = columns["selected"]  # all that a method shows which does not split its evidence
    if "data_log_odds" in columns:
        agree = (columns["data_log_odds"] >= DATA_AGREE) | (agree & ~listed & (columns["data_log_odds"] > 0))
    codes = np.array([[NONE, DATA], [PRIOR, BOTH]], np.int8)[listed.view(np.int8), agree.view(np.int8)]
    codes[np.isin(pair_keys(regulators, targets), pair_keys(*data.knowledge.known.T))] = KNOWN
    return codes
