"""The config's keys that say how to read the measurements."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

Scale = Literal["log", "linear", "counts"]
Duplicates = Literal["refuse", "mean", "sum"]


@dataclass(frozen=True)
class Request:
    scale: Scale | None = None
    duplicates: Duplicates = "refuse"
    max_missing: float = 0.25
    min_expression: float | None = None
    max_genes: int | None = None
    pseudotime: str | None = None
    covariates: Sequence[str] | None = None
    groups: str | None = None
    contrasts: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    @property
    def columns(self) -> list[str]:
        """Of the sheet, as the user names them."""
        compared = (contrast["column"] for contrast in self.contrasts.values())
        return [name for name in (self.groups, self.pseudotime, *compared, *(self.covariates or ())) if name]
