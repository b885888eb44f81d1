"""Whether evidence bears a prior out, as against the same prior with its targets dealt anew."""

import numpy as np

BEYOND_CHANCE = 2.0
"""Standard errors, by which a check is passed."""


def lead_over_scrambled(labels: np.ndarray, evidence: np.ndarray, is_mutual: bool = False) -> float:
    """In standard errors. Both arrays are (genes, regulators).

    The scramble keeps every gene's and regulator's number of edges.
    Where listed genes are each other's evidence, every chance likeness `is_mutual`, and counts twice.
    """
    total = labels.sum(dtype=float) + 1e-12
    of_genes, of_regulators = labels.sum(axis=1) / total, labels.sum(axis=0) / total
    evidence = evidence - of_genes @ evidence
    evidence -= (evidence @ of_regulators)[:, None]
    variance = of_genes @ np.square(evidence) @ of_regulators * np.square(labels).sum() * (1 + is_mutual)
    return float((labels * evidence).sum() / np.sqrt(variance + 1e-12))
