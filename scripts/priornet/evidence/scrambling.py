"""Whether evidence bears a prior out, as against the same prior with its targets dealt anew."""

import numpy as np

BEYOND_CHANCE = 2.0
"""Standard errors, by which a check is passed."""


def beats_scrambled_prior(labels: np.ndarray, evidence: np.ndarray, is_mutual: bool = False) -> bool:
    """The scramble keeps every gene's and regulator's number of edges. Both arrays are (genes, regulators).

    Where listed genes are each other's evidence, every chance likeness `is_mutual`, and counts twice.
    """
    total = labels.sum(dtype=float) + 1e-12
    of_genes, of_regulators = labels.sum(axis=1) / total, labels.sum(axis=0) / total
    evidence = evidence - of_genes @ evidence
    evidence -= (evidence @ of_regulators)[:, None]
    variance = of_genes @ np.square(evidence) @ of_regulators * np.square(labels).sum() * (1 + is_mutual)
    return bool((labels * evidence).sum() > BEYOND_CHANCE * np.sqrt(variance + 1e-12))
