"""Binding sites in promoters, and whether a TF's inferred targets are enriched for its site."""

import numpy as np

from priornet.model.false_discoveries import q_values
from priornet.runtime.jit import kernel

SITE_P_VALUE = 1e-4
FALSE_DISCOVERY_RATE = 0.1
PSEUDOCOUNT = 0.8
UNITS_PER_BIT = 100
"""Scores are whole numbers, so that their distribution is exact."""


def encode(sequences: list[str]) -> np.ndarray:
    """(sequences, positions): A, C, G, T as 0 to 3; anything else, and the padding, as 4."""
    codes = np.full(256, 4, np.uint8)
    codes[list(b"ACGT")] = range(4)
    return codes[np.array(sequences, "S").view(np.uint8).reshape(len(sequences), -1)]


def base_shares(encoded: np.ndarray) -> np.ndarray:
    """Over both strands."""
    counts = np.bincount(encoded.ravel(), minlength=4)[:4]
    return (counts + counts[::-1]) / (2 * counts.sum())


def score_matrix(counts: np.ndarray, background: np.ndarray) -> np.ndarray:
    shares = (counts + PSEUDOCOUNT * background) / (counts.sum(axis=1, keepdims=True) + PSEUDOCOUNT)
    return np.round(UNITS_PER_BIT * np.log2(shares / background)).astype(np.int32)


def site_threshold(scores: np.ndarray, background: np.ndarray, p_value: float = SITE_P_VALUE) -> int:
    """The lowest score that a random site reaches with at most this probability."""
    chances = np.ones(1)
    for position in scores:
        chances = np.convolve(chances, np.bincount(position - position.min(), background))
    return int(scores.min(axis=1).sum() + (np.cumsum(chances[::-1]) > p_value).sum())


def has_site(encoded: np.ndarray, scores: np.ndarray, threshold: int) -> np.ndarray:
    """For each sequence, on either strand."""
    unknown = np.full((len(scores), 1), -1_000_000, np.int32)
    strands = [_best_scores(encoded, np.hstack([strand, unknown])) for strand in (scores, scores[::-1, ::-1])]
    return np.maximum(*strands) >= threshold


@kernel
def _best_scores(encoded: np.ndarray, scores: np.ndarray) -> np.ndarray:
    best = np.full(len(encoded), -1_000_000)
    for row, sequence in enumerate(encoded):
        for start in range(len(sequence) - len(scores) + 1):
            total = 0
            for offset in range(len(scores)):
                total += scores[offset, sequence[np.uint64(start + offset)]]
            best[row] = max(best[row], total)
    return best


def enriched_regulators(
    targets: dict[str, set[str]], sites: dict[str, set[str]], genes: set[str]
) -> tuple[int, int]:
    """How many TFs could be tested, and how many pass Fisher's one-sided test at the false discovery rate."""
    from scipy.stats import hypergeom

    p_values = []
    for regulator, with_site in sites.items():
        children, with_site = (targets.get(regulator, set()) - {regulator}) & genes, with_site & genes
        if children and with_site:
            p_values.append(
                hypergeom.sf(len(children & with_site) - 1, len(genes), len(with_site), len(children))
            )
    return len(p_values), int((q_values(np.array(p_values)) <= FALSE_DISCOVERY_RATE).sum())
