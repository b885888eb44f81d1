"""A signature as the ranking sees it: which way each gene moved, and whether it moved, beyond what is usual."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

RESPONDING, SATURATED = 0.97, 1.3
"""The training lists hold about 3% of the genes. A full signature is scaled to that quantile, and cut off above it."""
RARE, RARITY_POWER = 0.01, 0.75
"""A gene counts by (its share of the experiments + RARE) to the minus this power, since some respond to anything."""
COMMON_PATTERNS = 30
DAMPING = 0.5, 1.0
"""The power to which common patterns are shrunk, in the signed and the unsigned view. The latter's are tissues."""


def as_responses(statistics: np.ndarray) -> np.ndarray:
    """(signatures, genes), from -1 to 1, with the gaps kept. A list of genes up and down stays as it is."""
    responses = np.full(statistics.shape, np.nan, np.float32)
    for row, own in zip(responses, statistics, strict=True):
        if len(sizes := np.abs(own[~np.isnan(own)])):
            top = min(SATURATED * np.quantile(sizes, RESPONDING) or np.inf, sizes.max()) or 1
            row[:] = np.sign(own) * np.minimum(np.abs(own) / top, 1) ** 2
    return responses


@dataclass(frozen=True)
class Views:
    gene_weights: np.ndarray  # (genes,)
    usual: np.ndarray
    """(genes, 3): curves of how often a gene responds, which are fitted to each signature and taken off."""
    patterns: list[np.ndarray]
    """For each view, (genes, patterns), scaled so that projecting on them gives what is to be taken off."""

    @classmethod
    def learn(cls, responses: sparse.csr_array) -> "Views":
        shares = abs(responses).mean(axis=0)
        weights = ((shares + RARE) ** -RARITY_POWER).astype(np.float32)
        usual = np.linalg.qr(weights[:, None] * shares[:, None] ** np.array([0, 0.5, 1]))[0].astype(
            np.float32
        )
        plain, patterns = cls(weights, usual, [usual[:, :0]] * 2), []
        for view, power in zip(plain.of(responses.toarray()), DAMPING, strict=True):
            sizes, axes = (part[..., -COMMON_PATTERNS:] for part in np.linalg.eigh(view @ view.T))
            patterns.append(view.T @ axes * np.sqrt((1 - (sizes[0] / sizes) ** power) / sizes))
        return replace(plain, patterns=patterns)

    def of(self, responses: np.ndarray) -> list[np.ndarray]:
        """The signed and the unsigned view, each (signatures, genes), with 0 in the gaps."""
        measured, responses = (~np.isnan(responses)).astype(np.float32), np.nan_to_num(responses)
        products = measured @ (self.usual[:, :, None] * self.usual[:, None]).reshape(len(self.usual), -1)
        inverses, views = np.linalg.pinv(products.reshape(-1, 3, 3), hermitian=True), []
        for values, patterns in zip((responses, np.abs(responses)), self.patterns, strict=True):
            view = values * self.gene_weights
            view -= np.einsum("sij,sj->si", inverses, view @ self.usual) @ self.usual.T * measured
            view /= np.linalg.norm(view, axis=1, keepdims=True) + 1e-12
            views.append((view - view @ patterns @ patterns.T) * measured)
        return views
