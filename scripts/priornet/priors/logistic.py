"""Logistic regression, averaged over the models in Occam's window."""

import numpy as np

from priornet.priors.log_odds import expit

RIDGE = 1e-8
"""Keeps the fit finite when a feature separates the classes or copies another."""
OCCAM_ODDS = 20
SEARCH_ODDS = 200
"""Neighbours of models this far behind are tried too, so that the search crosses small valleys."""


def fit_logistic(
    design: np.ndarray,
    labels: np.ndarray,
    start: np.ndarray,
    offset: np.ndarray | float = 0.0,
    precision: np.ndarray | float = RIDGE,
) -> tuple[np.ndarray, float]:
    """Coefficients and deviance, by Newton's method, under a normal prior of mean 0 and this precision.

    `design` is (pairs, columns), its intercept included. Labels may be probabilities.
    """

    def deviance(coefficients: np.ndarray) -> float:
        logits = design @ coefficients + offset
        return (
            2 * (np.logaddexp(0, logits) - labels * logits).sum() + (precision * coefficients) @ coefficients
        )

    coefficients, current = start, deviance(start)
    for _ in range(50):
        fitted = expit(design @ coefficients + offset)
        curvature = (design.T * (fitted * (1 - fitted))) @ design + precision * np.eye(len(start))
        step = np.linalg.solve(curvature, (labels - fitted) @ design - precision * coefficients)
        while (trial := deviance(coefficients + step)) > current * (1 + 1e-12) + 1e-9:
            step /= 2
        coefficients, gain, current = coefficients + step, current - trial, trial
        if gain < 1e-4:
            break
    return coefficients, current


def average_logistic(features: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Posterior mean coefficients and inclusion probabilities under BIC, the intercept first."""
    centre, spread = features.mean(axis=0), features.std(axis=0)
    varying = (np.flatnonzero(spread > 1e-12 * np.abs(centre)) + 1).tolist()
    spread = np.where(spread > 0, spread, 1)
    design = np.asfortranarray(np.column_stack([np.ones(len(labels)), (features - centre) / spread]))
    scores: dict[frozenset[int], float] = {}
    fits: dict[frozenset[int], np.ndarray] = {}

    def visit(model: frozenset[int], start: np.ndarray) -> None:
        if model not in scores:
            columns, fits[model] = sorted(model), np.zeros(design.shape[1])
            fits[model][columns], deviance = fit_logistic(design[:, columns], labels, start[columns])
            scores[model] = deviance + len(model) * np.log(len(labels))

    def within(odds: float) -> list[frozenset[int]]:
        limit = min(scores.values()) + 2 * np.log(odds)
        return sorted((model for model, score in scores.items() if score < limit), key=scores.__getitem__)

    visit(frozenset([0, *varying]), np.zeros(design.shape[1]))
    expanded = set()
    while best := next((model for model in within(SEARCH_ODDS) if model not in expanded), None):
        expanded.add(best)
        for column in varying:
            visit(best ^ {column}, fits[best])

    models = within(OCCAM_ODDS)
    weights = np.exp([(scores[models[0]] - scores[model]) / 2 for model in models])
    weights /= weights.sum()
    coefficients = weights @ np.array([fits[model] for model in models])
    slopes = coefficients[1:] / spread
    inclusion = weights @ np.array(
        [[column in model for column in range(design.shape[1])] for model in models]
    )
    return np.append(coefficients[0] - slopes @ centre, slopes), inclusion
