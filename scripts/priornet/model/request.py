"""The config's keys that say how to read the measurements."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

Scale = Literal["log", "linear", "counts"]
Duplicates = Literal["refuse", "mean", "sum"]
CovariateType = Literal["number", "category"]
Covariates = Sequence[str] | dict[str, CovariateType | None]


@dataclass(frozen=True)
class Request:
    scale: Scale | None = None
    duplicates: Duplicates = "refuse"
    max_missing: float = 0.25
    min_expression: float | None = None
    max_genes: int | None = None
    pseudotime: str | None = None
    covariates: Covariates | None = None
    unit: str | None = None
    groups: str | None = None
    contrasts: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    @property
    def columns(self) -> list[str]:
        """Of the sheet, as the user names them."""
        names = [self.groups, self.pseudotime, *self.adjusted_for]
        for contrast in self.contrasts.values():
            names += [
                contrast["column"],
                *(contrast.get("within") or ()),
                (contrast.get("between") or {}).get("column"),
            ]
        return list(filter(None, names))

    @property
    def adjusted_for(self) -> list[str]:
        """These columns are no arms, whatever their headings."""
        return [*(self.covariates or ()), *filter(None, [self.unit])]
