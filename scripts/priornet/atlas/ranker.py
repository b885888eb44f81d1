"""A conditional logit that tells, from a signature's matches, which regulator was changed and which way."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from priornet.activity.enrichment import Enrichment
from priornet.atlas.matches import Matcher, centre_and_spread
from priornet.atlas.views import as_responses
from priornet.model.atlas import CURATED, Library

RIDGE = 20.0
"""It draws each kind's weight toward the mean of all, which a kind with nothing to learn from then gets."""
WRONG_DIRECTION = 0.25
"""The share of training experiments that is allowed to run against its label, as mislabelled ones and repressors do."""
LEAST_WEIGHT = 0.01
"""No match speaks against a regulator, and where little else is known, targets that rose mean that it rose."""
FOR_TREATMENTS = 0.15
"""Added to the curated test's weight. Training has only genetic perturbations, in which a strong textbook response
is often a side effect. After a treatment it is mostly the answer."""
SIGNATURES_AT_ONCE = 256


@dataclass(frozen=True)
class Ranker:
    matcher: Matcher
    centres: np.ndarray
    spreads: np.ndarray
    """(views, 1, regulators, kinds): each regulator's matches over all experiments. So size and fame earn nothing."""
    weights: np.ndarray
    """(views, kinds + 1): for the direction, and for having changed. The last is for the curated targets' test."""

    @classmethod
    def learn(cls, library: Library) -> "Ranker":
        """No experiment is compared with those of its own series."""
        matcher, known = Matcher.learn(library), library.perturbations
        responses = known.responses.toarray()
        matches = matcher.matches(responses, known.series[:, None] != known.series)
        centres, spreads = centre_and_spread(matches, 1)
        spreads = np.where(spreads > 0, spreads, np.inf)
        labelled = known.regulators >= 0
        features = _features((matches - centres) / spreads, curated_scores(matcher, responses))[:, labelled]
        return cls(
            matcher, centres, spreads, _fit(features, known.regulators[labelled], known.directions[labelled])
        )

    @property
    def regulators(self) -> int:
        return self.centres.shape[2]

    @property
    def features(self) -> list[str]:
        return [*self.matcher.kinds, "curated enrichment"]

    def log_odds(self, statistics: np.ndarray, curated: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each regulator's log-odds of being the driver, and of being up if it is.

        From (signatures, genes), and the effects (signatures, regulators) of the curated targets' own test.
        """
        parts = []
        for start in range(0, len(statistics), SIGNATURES_AT_ONCE):
            responses = as_responses(statistics[start : start + SIGNATURES_AT_ONCE])
            matches = (self.matcher.matches(responses) - self.centres) / self.spreads
            features = _features(matches, curated[start : start + SIGNATURES_AT_ONCE])
            parts.append(np.einsum("vsrk,vk->vsr", features, self.weights))
        signed, unsigned = np.concatenate(parts, axis=1)
        return unsigned + np.logaddexp(signed, -signed), 2 * signed


def curated_scores(matcher: Matcher, statistics: np.ndarray) -> np.ndarray:
    enrichment = Enrichment.of(sparse.csc_array(matcher.pooled[CURATED].T))
    return np.array([enrichment.scores(row).tested_effects for row in statistics])


def _features(matches: np.ndarray, curated: np.ndarray) -> np.ndarray:
    # Less its mean under chance, so that having curated targets is no merit.
    unsigned = np.abs(curated) - (2 / np.pi) ** 0.5 * (curated != 0)
    return np.concatenate(
        [np.nan_to_num(matches), np.stack([curated, unsigned])[..., None]], axis=-1, dtype=np.float32
    )


def _fit(features: np.ndarray, answers: np.ndarray, directions: np.ndarray) -> np.ndarray:
    from scipy.optimize import minimize

    # A TF that was perturbed often must not set the weights alone.
    counts = np.bincount(answers)[answers] ** -0.5
    counts /= counts.mean()
    own = features[:, np.arange(len(answers)), answers].astype(float)
    own[0] *= directions[:, None]
    flat = features.reshape(2, -1, features.shape[-1])

    def loss(free: np.ndarray) -> tuple[float, np.ndarray]:
        weights = free.reshape(2, -1)
        signed, unsigned = (
            (flat[view] @ weights[view].astype(np.float32)).reshape(len(answers), -1) for view in (0, 1)
        )
        top = (unsigned + np.abs(signed)).max(axis=1, keepdims=True)
        up, down = np.exp(unsigned + signed - top), np.exp(unsigned - signed - top)
        totals = (up + down).sum(axis=1, dtype=float)
        own_signed = own[0] @ weights[0]
        right, wrong = np.log1p(-WRONG_DIRECTION) + own_signed, np.log(WRONG_DIRECTION) - own_signed
        spread = weights - weights.mean(axis=1, keepdims=True)
        value = counts @ (np.log(totals) + top[:, 0] - own[1] @ weights[1] - np.logaddexp(right, wrong))
        shares = (counts / totals).astype(np.float32)[:, None]
        gradient = [
            ((up - down) * shares).ravel() @ flat[0] - (counts * np.tanh((right - wrong) / 2)) @ own[0],
            ((up + down) * shares).ravel() @ flat[1] - counts @ own[1],
        ]
        return value + RIDGE * np.square(spread).sum(), (np.array(gradient) + 2 * RIDGE * spread).ravel()

    start = np.full(2 * features.shape[-1], 0.1)
    best = minimize(
        loss,
        start,
        jac=True,
        method="L-BFGS-B",
        bounds=[(LEAST_WEIGHT, None)] * len(start),
        options={"ftol": 1e-7},
    )
    weights = best.x.reshape(2, -1).astype(np.float32)
    weights[0, -1] += FOR_TREATMENTS
    return weights
