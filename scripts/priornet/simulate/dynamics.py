"""Expression from a known network, under several kinds of dynamics.

Weights are (regulators, genes). Time series come back as (series, times, genes), steady states as
(samples, genes).
"""

from collections.abc import Callable

import numpy as np

Response = Callable[[np.ndarray], np.ndarray]


def _as_is(levels: np.ndarray) -> np.ndarray:
    return levels


def autoregressive_series(
    weights: np.ndarray,
    series: int,
    times: int,
    rng: np.random.Generator,
    effect: float = 0.35,
    response: Response = _as_is,
    measurement_noise: float = 0.0,
) -> np.ndarray:
    """Each gene keeps some of its level, and adds its regulators' response and its own noise."""
    regulators, genes = weights.shape
    memory = rng.uniform(0.2, 0.6, (genes,))
    step = effect * weights[:, :regulators] + np.diag(memory[:regulators])
    shrink = min(1.0, 0.95 / np.abs(np.linalg.eigvals(step)).max())  # or the series would explode
    levels = rng.normal(size=(series, times, genes))
    for t in range(1, times):
        before = levels[:, t - 1]
        levels[:, t] += shrink * (memory * before + effect * response(before[:, :regulators]) @ weights)
    return levels + measurement_noise * rng.normal(size=levels.shape)


def structural_samples(
    weights: np.ndarray,
    samples: int,
    rng: np.random.Generator,
    effect: float = 0.7,
    response: Response = _as_is,
    measurement_noise: float = 0.0,
) -> np.ndarray:
    """Steady states of an acyclic network, in which regulators come before their targets."""
    levels = rng.normal(size=(weights.shape[1], samples))
    for gene, row in enumerate(levels):
        parents = np.flatnonzero(weights[:, gene])
        row += effect * weights[parents, gene] @ response(levels[parents])
        row /= row.std()
    return (levels + measurement_noise * rng.normal(size=levels.shape)).T


class Kinetics:
    """Transcription under Hill regulation, translation and decay, with molecular noise. Time is in minutes."""

    STEP = 2.5

    def __init__(self, weights: np.ndarray, rng: np.random.Generator, noise: float = 0.05) -> None:
        self.rng, self.noise, self.genes = rng, noise, weights.shape[1]
        self.regulator, self.target = np.nonzero(weights)
        edges = len(self.target)
        self.half_level = rng.uniform(0.05, 0.9, edges)
        self.steepness = np.clip(rng.normal(2.5, 1.5, edges), 1, 8)
        self.effects = np.zeros((edges, self.genes))
        self.effects[np.arange(edges), self.target] = weights[self.regulator, self.target]
        self.effects /= np.maximum(1, np.abs(self.effects).sum(axis=0)) ** 0.5
        self.basal = 0.5 - self.effects.sum(axis=0) / 2 + rng.normal(0, 0.1, self.genes)
        self.decay = np.log(2) / rng.uniform(12, 45, (2, 1, self.genes))  # of mRNA and of protein

    def advance(self, state: np.ndarray, push: np.ndarray, minutes: float) -> np.ndarray:
        """`state` is (2, cultures, genes): mRNA and protein. `push` shifts the genes' basal transcription."""
        for _ in range(round(minutes / self.STEP)):
            bound = (state[1][:, self.regulator] / self.half_level) ** self.steepness
            transcription = np.clip(self.basal + push + bound / (1 + bound) @ self.effects, 0.01, 1)
            made, lost = self.decay * [transcription, state[0]] * self.STEP, self.decay * state * self.STEP
            jitter = self.noise * np.sqrt(made + lost) * self.rng.normal(size=state.shape)
            state = np.maximum(state + made - lost + jitter, 0)
        return state

    def measure(self, state: np.ndarray, noise: float) -> np.ndarray:
        relative, absolute = self.rng.normal(0, noise, (2, *state[0].shape))
        return np.maximum(state[0] * np.exp(relative) + absolute / 5, 0)

    def series(self, count: int, times: np.ndarray, measurement_noise: float = 0.1) -> np.ndarray:
        """In each series a third of the genes are pushed for the first half of the time."""
        push = self.rng.uniform(-0.7, 0.7, (count, self.genes)) * (
            self.rng.random((count, self.genes)) < 1 / 3
        )
        state = self.advance(np.full((2, count, self.genes), 0.5), 0 * push, 600)
        measured = []
        for start, gap in zip(times, np.diff(times, append=times[-1]), strict=True):
            measured.append(self.measure(state, measurement_noise))
            state = self.advance(state, push * (start < times[-1] / 2), gap)
        return np.stack(measured, axis=1)

    def steady_states(self, count: int, measurement_noise: float = 0.1) -> np.ndarray:
        """Every gene is pushed a little in every sample."""
        push = self.rng.normal(0, 0.15, (count, self.genes))
        return self.measure(self.advance(np.full((2, count, self.genes), 0.5), push, 800), measurement_noise)
