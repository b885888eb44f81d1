"""From an expression table and its sheet to the genes worth modelling, on a log scale."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from priornet.data.audit import Audit
from priornet.data.comparisons import Comparisons, read_comparisons
from priornet.data.courses import arm_columns
from priornet.data.expressed import expressed_genes
from priornet.data.expression import Duplicates, Expression, read_expression
from priornet.data.limits import check_size
from priornet.data.samples import Sheet
from priornet.data.scale import Scale, to_log_scale
from priornet.data.table_files import Source, open_table


@dataclass(frozen=True)
class Request:
    """The config's keys that say how to read the measurements."""

    scale: Scale | None
    duplicates: Duplicates
    min_expression: float | None
    covariates: Sequence[str] | None
    groups: str | None
    contrasts: Mapping[str, Mapping[str, str]]

    @property
    def columns(self) -> list[str]:
        """Of the sheet, as the user names them."""
        named = [self.groups, *(contrast["column"] for contrast in self.contrasts.values())]
        return [name for name in named if name]


@dataclass(frozen=True)
class Measurements:
    expression: Expression
    all_genes: list[str]
    """Also those that were set aside."""
    comparisons: Comparisons
    arms: list[str]
    """The sheet's columns that may tell time courses apart."""


def read_measurements(source: Source, sheet: Sheet | None, request: Request, audit: Audit) -> Measurements:
    table = open_table(source, "expression", audit)
    read = read_expression(table, sheet, request.duplicates, request.columns, audit)
    kept = read
    with audit.collecting():
        values = to_log_scale(read, request.scale, audit)
        kept = expressed_genes(read, values, request.scale, request.min_expression, audit)
    check_size(read.source, int((kept.values != 0).any(axis=1).sum()), len(read.sheet.samples))
    sheet, comparisons = read_comparisons(read.sheet, request.groups, request.contrasts, audit)
    arms = arm_columns(sheet, comparisons.headings, request.covariates)
    return Measurements(replace(kept, sheet=sheet), read.genes, comparisons, arms)
