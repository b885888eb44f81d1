"""Evidence on the pairs of some regulators."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from priornet.model.vectors import in_slots


@dataclass(frozen=True)
class PairEvidence:
    """Rows are the genes, then any further profiles."""

    regulators: int
    slots: np.ndarray
    """The regulators that it speaks of."""
    log_ratios: np.ndarray  # (rows, slots)
    directions: np.ndarray | None = None
    """(rows, slots): 1 where a gene moved as the regulator did, and -1 where it moved the other way."""
    shifts: np.ndarray | None = None
    """(slots,): what each regulator's other targets add to the log-odds of its listed pairs."""

    @classmethod
    def none(cls, genes: int, regulators: int) -> "PairEvidence":
        return cls(regulators, np.empty(0, int), np.empty((genes, 0)))

    def __bool__(self) -> bool:
        return len(self.slots) > 0

    def of(self, rows: np.ndarray) -> np.ndarray:
        """(rows, regulators). It says nothing of rows that it lacks."""
        inside = rows < len(self.log_ratios)
        return in_slots(self.log_ratios[rows * inside] * inside[:, None], self.slots, self.regulators)

    def from_regulator(self, slot: int, genes: np.ndarray) -> np.ndarray:
        return self.log_ratios[np.ix_(genes, self.slots == slot)].sum(axis=1)

    @cached_property
    def of_regulators(self) -> np.ndarray | float:
        return 0.0 if self.shifts is None else in_slots(self.shifts, self.slots, self.regulators)

    def directions_of(self, genes: np.ndarray) -> np.ndarray | float:
        if self.directions is None:
            return 0.0
        return in_slots(self.directions[genes], self.slots, self.regulators)
