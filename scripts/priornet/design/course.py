"""The course that replicate series share. Many genes run alike along it, whoever regulates them."""

import numpy as np

from priornet.design.factors import LEFT_IN_TIME_SERIES, SAMPLES_PER_FACTOR
from priornet.design.innovations import INFLATION_BY_REGULATION, Innovations
from priornet.model.experiment import Experiment
from priornet.model.vectors import orthonormal, standardise


def course_excess(profiles: np.ndarray, experiment: Experiment, lost: int) -> tuple[np.ndarray, float]:
    """An orthonormal basis (times, points) of the mean course, and the share of it to take out.

    Regulation shapes the course too, so the share is the least that lowers the inflation nearly as far as all.
    """
    from scipy.optimize import brentq

    if experiment.times is None:
        return profiles[:0], 0.0
    times, counts = np.unique(experiment.times, return_counts=True)
    course = orthonormal(standardise((experiment.times == times[counts > 1, None]).astype(float))[0])
    if not 0 < len(course) * SAMPLES_PER_FACTOR <= profiles.shape[1] - lost:
        return profiles[:0], 0.0
    shared = profiles @ course.T @ course

    def inflation(share: float) -> float:
        return Innovations.of(profiles - share * shared, experiment).inflation(lost)

    allowed = LEFT_IN_TIME_SERIES * inflation(1)
    if inflation(0) <= max(allowed, INFLATION_BY_REGULATION):
        return profiles[:0], 0.0
    return course, brentq(lambda share: inflation(share) - allowed, 0, 1, xtol=0.01)


def residual_inflation(profiles: np.ndarray, experiment: Experiment, lost: int) -> float:
    """What is left once other genes' past has predicted each gene. That cannot foresee a hidden factor's moves."""
    innovations = Innovations.of(profiles, experiment)
    predictors = innovations.best_predictors()
    left = standardise(innovations.residuals(predictors))[0]
    return Innovations(left, left).inflation(lost + predictors.shape[1])
