"""The sheet's columns to adjust for, as numbers."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Covariates:
    values: np.ndarray  # (covariates, samples): a row for each quantity, and for each label but the first
    named: bool
    """False for the default, which the papers' methods do not follow."""
