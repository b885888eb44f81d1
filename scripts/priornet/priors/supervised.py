"""The supervised step of Lo et al. 2012, and that of Yeung et al. 2011, which it extends."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from priornet.model.knowledge import REGULATORS_PER_GENE
from priornet.priors.log_odds import expit
from priornet.priors.logistic import average_logistic

IMPUTATIONS = 20
FOLDS = 5
SEPARATING = 3.5
"""Log-odds per standard deviation, past which a feature has split the training pairs by luck."""
LOGIT_GRID = np.linspace(-40, 40, 8001)


def sampling_divisor(positives: int, negatives: int, pool: int) -> float:
    """How many times the training set overstates the odds of an edge, with negatives from `pool` regulators."""
    return positives / negatives * max(pool / REGULATORS_PER_GENE - 1, 1)


@dataclass(frozen=True)
class Chip:
    """The ChIP feature's column, and a histogram of all its observed values."""

    column: int
    values: np.ndarray
    shares: np.ndarray


@dataclass(frozen=True)
class Model:
    coefficients: np.ndarray  # the intercept first
    inclusion: np.ndarray
    caps: np.ndarray
    fills: np.ndarray
    """What stands for a missing value of each feature."""
    chip: Chip | None

    def predict(self, features: Iterable[np.ndarray], log_divisor: np.ndarray | float = 0.0) -> np.ndarray:
        """Probabilities from an array for each feature, with the odds divided by the divisor."""
        logit, unassayed = self.coefficients[0] - np.asarray(log_divisor), np.False_
        for column, values in enumerate(features):
            missing = np.isnan(values)
            if self.chip and column == self.chip.column:
                unassayed = missing
            capped = np.where(missing, self.fills[column], np.minimum(values, self.caps[column]))
            logit = logit + self.coefficients[column + 1] * capped
        probability = expit(logit)
        if self.chip:
            # The class is unknown here, so a missing assay is averaged over all the observed ones.
            shifts = self.coefficients[self.chip.column + 1] * np.minimum(
                self.chip.values, self.caps[self.chip.column]
            )
            averaged = expit(LOGIT_GRID[:, None] + shifts) @ self.chip.shares
            probability[unassayed] = np.exp(np.interp(logit[unassayed], LOGIT_GRID, np.log(averaged)))
        return probability


def _fit(features: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A feature that no negative happens to have would make its edges certain, so it gets a counterexample."""
    coefficients, inclusion = average_logistic(features, labels)
    columns = np.flatnonzero(np.abs(coefficients[1:]) * features.std(axis=0) > SEPARATING)
    if not len(columns):
        return coefficients, inclusion
    lows, highs = np.tile(features.mean(axis=0), (2, len(columns), 1))
    lows[range(len(columns)), columns] = features.min(axis=0)[columns]
    highs[range(len(columns)), columns] = features.max(axis=0)[columns]
    rising = coefficients[1:][columns] > 0
    return average_logistic(np.vstack([features, lows, highs]), np.concatenate([labels, rising, ~rising]))


def train(
    features: np.ndarray,
    labels: np.ndarray,
    chip: Chip | None,
    year: int,
    rng: np.random.Generator,
    imputations: int = IMPUTATIONS,
) -> Model:
    """`features` is (pairs, features), with NaN for gaps. The 2011 step has no imputation and no caps."""
    missing = np.isnan(features)
    fills = np.nansum(features, axis=0) / np.maximum((~missing).sum(axis=0), 1)
    if chip:
        fills[chip.column] = 0  # a p-value of 1
    filled = np.where(missing, fills, features)
    if year == 2011:
        return Model(*_fit(filled, labels), np.full(len(fills), np.inf), fills, None)
    caps, fits = filled.max(axis=0), []
    for _ in range(imputations if chip else 1):
        for members in (labels, ~labels) if chip else ():
            assert chip
            gaps = missing[:, chip.column]
            if len(observed := features[members & ~gaps, chip.column]):
                filled[members & gaps, chip.column] = rng.choice(observed, (members & gaps).sum())
        fits.append(_fit(filled, labels))
    coefficients, inclusion = np.mean(fits, axis=0)
    return Model(coefficients, inclusion, caps, fills, chip)


def held_out_predictions(
    features: np.ndarray,
    labels: np.ndarray,
    groups: np.ndarray,
    chip: Chip | None,
    year: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """Each pair as judged by a model that never saw its group; NaN if the rest lack one of the classes."""
    distinct, group = np.unique(groups, return_inverse=True)
    folds = (rng.permutation(len(distinct)) % FOLDS)[group]
    predictions = np.full(len(labels), np.nan)
    for held in (folds == fold for fold in np.unique(folds)):
        if len(set(labels[~held])) == 2:
            model = train(features[~held], labels[~held], chip, year, rng, IMPUTATIONS // FOLDS)
            predictions[held] = model.predict(features[held].T)
    return predictions
