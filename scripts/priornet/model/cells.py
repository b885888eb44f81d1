"""Single cells that were pooled, kept beside their pools."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from priornet.model.sheet import Sheet

if TYPE_CHECKING:
    from scipy import sparse


@dataclass(frozen=True)
class Cells:
    """In order of name. A pool's values are the mean of its cells' rows."""

    values: "sparse.csr_array"  # (cells, the experiment's genes), float32, on the same log scale
    sheet: Sheet
    pools: np.ndarray  # (cells,): places among the experiment's samples
