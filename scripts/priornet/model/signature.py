"""What a comparison shows of each gene."""

from dataclasses import dataclass, field

import numpy as np

from priornet.model.knowledge import Knowledge


@dataclass(frozen=True, eq=False)
class Replicates:
    """The residuals of a linear model, on the scale of its statistics."""

    residuals: np.ndarray  # (genes, observations)
    freedom: int


@dataclass(frozen=True)
class Signature:
    """Each array has an entry for every gene, which is NaN where the gene was not measured."""

    changes: np.ndarray
    """Log fold changes."""
    statistics: np.ndarray
    q_values: np.ndarray | None = None
    replicates: Replicates | None = None
    basis: str = ""
    """A sentence on what was compared, or on why there is no test."""
    is_tested: bool = True


@dataclass(frozen=True)
class SignatureSet:
    """A data set whose comparisons were made elsewhere. Genes are in order of name."""

    genes: list[str]
    symbols: list[str]
    signatures: dict[str, Signature]
    listed: np.ndarray
    """(genes,): False for those that were added as unchanged."""
    regulators: np.ndarray
    knowledge: Knowledge = field(default_factory=Knowledge)
