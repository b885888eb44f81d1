"""Modules: sets of genes that share one regression on the regulators, their program."""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from priornet.design.design import Design
from priornet.model.dataset import Dataset
from priornet.regression.lars import MOST_MEMBERS, lars_path

RIDGE = 0.05
PENALTIES = np.geomspace(2.0**2, 2.0**-10, 144).reshape(-1, 16)
"""Tried a row at a time, since the far end of a path costs most."""


@dataclass(frozen=True)
class ModuleFit:
    """The regressions on all rows but some. `modules` is each gene's module, numbered from 0.

    The design's predictors are the regulators, and then any markers.
    At steady state a regulator may be in its own module's program. It then predicts every member but itself.
    """

    data: Dataset
    design: Design
    held_out: np.ndarray
    gram: np.ndarray

    def _training(self, values: np.ndarray) -> np.ndarray:
        return np.delete(values, self.held_out, axis=1)

    @property
    def _share(self) -> float:
        """Of the rows. Penalties shrink with it, so that they mean the same in a fold."""
        return 1 - len(self.held_out) / self.design.responses.shape[1]

    def clusters(self, count: int, seed: int) -> np.ndarray:
        profiles = self._training(self.design.responses)
        if count >= len(profiles):
            return np.arange(len(profiles))
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # equal profiles
            return _renumbered(KMeans(count, n_init=1, random_state=seed).fit_predict(profiles))

    def _own(self) -> tuple[np.ndarray, np.ndarray]:
        """The genes that must not predict themselves, and their places among the regulators."""
        slots = np.arange(0 if self.data.experiment.is_time_series else len(self.data.regulators))
        return self.data.regulators[slots], slots

    def programs(self, modules: np.ndarray, rates: np.ndarray, penalties: np.ndarray) -> np.ndarray:
        """(penalties, modules, predictors). Each is the w that minimises the members' sum of

        |y - w X|^2 / 2  +  penalty * sum(rates * |w|)  +  RIDGE * |w|^2 / 2,

        which is an elastic net of their mean. Were the penalties paid once, large modules would swallow the rest.
        """
        responses, sizes = self._training(self.design.responses), np.bincount(modules)
        products = _sums(responses, modules) / sizes[:, None] @ self._training(self.design.predictors).T
        (genes, slots), absent = self._own(), np.zeros(rates.shape)
        absent[modules[genes], slots] = 1 / sizes[modules[genes]]
        products -= absent * self.gram.diagonal()
        listed, found = np.arange(len(self.gram)), np.empty((len(penalties), *rates.shape))
        for module in range(len(sizes)):
            found[:, module] = lars_path(
                self.gram,
                listed,
                products[module],
                1 / rates[module],
                absent[module],
                RIDGE * self._share,
                penalties * self._share,
                True,
                min(MOST_MEMBERS, len(listed)),
            )
        return np.where(np.abs(found) > 1e-12, found, 0)

    def programs_of_size(
        self, modules: np.ndarray, rates: np.ndarray, per_gene: float
    ) -> tuple[np.ndarray, float]:
        """And their penalty: that which comes nearest to giving the genes this many regulators on average.

        Markers give no edges, so they do not count.
        """
        sizes, regulators = np.bincount(modules), len(self.data.regulators)
        # No product exceeds 1, so a larger penalty leaves every program empty.
        for penalties in PENALTIES[PENALTIES[:, -1] < 1 / rates.min()]:
            programs = self.programs(modules, rates, penalties)
            excess = np.count_nonzero(programs[..., :regulators], axis=2) @ sizes / len(modules) - per_gene
            if excess.max() >= 0:
                break
        nearest = np.abs(excess).argmin()
        return programs[nearest], penalties[nearest]

    def error(self, modules: np.ndarray, programs: np.ndarray) -> float:
        """Of all genes in the rows held out."""
        predictors, (genes, slots) = self.design.predictors[:, self.held_out], self._own()
        residuals = self.design.responses[:, self.held_out] - (programs @ predictors)[modules]
        residuals[genes] += programs[modules[genes], slots, None] * predictors[slots]
        return float(np.square(residuals).sum())

    def reassigned(self, modules: np.ndarray, programs: np.ndarray, penalties: np.ndarray) -> np.ndarray:
        """Each gene goes to the program that costs it least. Modules that empty are dropped.

        `penalties` is the penalty times the rates.
        """
        predicted = programs @ self._training(self.design.predictors)
        products = self._training(self.design.responses) @ predicted.T
        errors, (genes, slots) = np.square(predicted).sum(axis=1) - 2 * products, self._own()
        # Without its own term, a gene's residual grows by that coefficient times its profile.
        own, squares = programs.T[slots], self.gram.diagonal()[slots, None]
        errors[genes] += own * (2 * (squares - products[genes]) + own * squares)
        errors += self._share * (2 * penalties * np.abs(programs) + RIDGE * np.square(programs)).sum(axis=1)
        stays = errors[np.arange(len(modules)), modules] <= errors.min(axis=1)
        return _renumbered(np.where(stays, modules, errors.argmin(axis=1)))


def _sums(values: np.ndarray, modules: np.ndarray) -> np.ndarray:
    sums = np.zeros((modules.max() + 1, values.shape[1]))
    np.add.at(sums, modules, values)
    return sums


def _renumbered(modules: np.ndarray) -> np.ndarray:
    return np.unique(modules, return_inverse=True)[1]
