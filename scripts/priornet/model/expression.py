"""An expression table with its sheet, before any gene is set aside."""

from dataclasses import dataclass, field

import numpy as np

from priornet.model.sheet import Sheet


@dataclass(frozen=True)
class Expression:
    source: str
    genes: list[str]
    sheet: Sheet
    values: np.ndarray  # (genes, samples), NaN where missing
    symbols: dict[str, str] = field(default_factory=dict)
    """The table's own, by gene."""
