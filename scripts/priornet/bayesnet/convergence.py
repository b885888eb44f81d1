"""Whether chains agree, and a verdict in plain words."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from priornet.model.vectors import standardise

LEAST_CORRELATION = 0.9
MOST_R_HAT = 1.1
CLOSE = 0.02
"""Probabilities this close agree, even if they are too alike for a correlation to mean anything."""


@dataclass(frozen=True)
class Chain:
    probability: np.ndarray  # (children, parents)
    steps: int
    burn_in: float
    """As a share of the steps."""
    trace: np.ndarray
    acceptance: np.ndarray
    reached_limit: bool = False


def agreement(first: np.ndarray, second: np.ndarray) -> float:
    """The correlation of two estimates of the edge probabilities."""
    correlation = float(standardise(first)[0] @ standardise(second)[0])
    return 1.0 if correlation < LEAST_CORRELATION and np.abs(first - second).max() < CLOSE else correlation


def r_hat(traces: list[np.ndarray]) -> float:
    """Gelman and Rubin's ratio of total to within-chain spread, with each chain split in two."""
    half = min(map(len, traces)) // 2
    if half < 2:
        return np.nan
    halves = np.array([part for trace in traces for part in (trace[:half], trace[-half:])])
    within, between = halves.var(axis=1, ddof=1).mean(), halves.mean(axis=1).var(ddof=1)
    return float(np.sqrt((half - 1) / half + (between + 1e-12) / (within + 1e-12 * half)))


def diagnose(chains: list[Chain], candidates: np.ndarray) -> tuple[dict[str, Any], dict[str, Any]]:
    """A summary, and the arrays to plot. `candidates` is a mask over (children, parents)."""
    estimates = [chain.probability[candidates] for chain in chains]
    correlations = [agreement(first, second) for i, first in enumerate(estimates) for second in estimates[:i]]
    spread = r_hat([chain.trace[round(chain.burn_in * len(chain.trace)) :] for chain in chains])
    summary: dict[str, Any] = {
        "chains": len(chains),
        "mean_steps": int(np.mean([chain.steps for chain in chains])),
    }
    summary["r_hat"] = spread if np.isfinite(spread) else None
    if correlations:
        mean = summary["chain_correlation"] = float(np.mean(correlations))
        summary["converged"] = bool(mean >= LEAST_CORRELATION and spread <= MOST_R_HAT)
        figures = f"edge probabilities correlate at {mean:.2f} between chains, and R-hat is {spread:.2f}"
        summary["verdict"] = (
            f"The chains converged: {figures}."
            if summary["converged"]
            else f"The chains did not converge: {figures} ({LEAST_CORRELATION} or more and {MOST_R_HAT} or less are "
            "needed). Another seed would give another network; raise `steps`."
        )
    else:
        summary["verdict"] = "One chain cannot show that it converged; run two or more."
    if limited := sum(chain.reached_limit for chain in chains):
        summary["verdict"] += f" {limited} of {len(chains)} stopped at the limit of `steps`."
    plots = {
        "traces": [(chain.steps, chain.trace, chain.acceptance) for chain in chains],
        "first_two": np.unique(np.round(estimates[:2], 2), axis=1),
    }
    return summary, plots
