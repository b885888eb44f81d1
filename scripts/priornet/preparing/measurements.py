"""From an expression table and its sheet to the genes worth modelling, on a log scale."""

from dataclasses import dataclass, replace

from priornet.model.cells import Cells
from priornet.model.expression import Expression
from priornet.model.request import Request
from priornet.preparing.expressed import FindRegulators, expressed_genes, most_variable
from priornet.preparing.scale import to_log_scale
from priornet.recognising.arms import arm_columns
from priornet.recognising.comparisons import Comparisons, read_comparisons
from priornet.runtime.audit import Audit
from priornet.runtime.errors import InputError
from priornet.runtime.limits import check_size


@dataclass(frozen=True)
class Measurements:
    expression: Expression
    all_genes: list[str]
    """Also those that were set aside."""
    expressed: list[str]
    """Also those that were set aside as they vary too little."""
    comparisons: Comparisons
    arms: list[str]
    """The sheet's columns that may tell time courses apart."""
    is_single_cell: bool = False
    cells: Cells | None = None
    """Where the samples are pools."""


def read_table(read: Expression, request: Request, regulators: FindRegulators, audit: Audit) -> Measurements:
    if request.pseudotime:
        raise InputError(
            f"`pseudotime` is for the cells of an h5ad file or AnnData object, and {read.source} is neither."
        )
    kept = read
    with audit.collecting():
        values = to_log_scale(read, request.scale, audit)
        kept = expressed_genes(read, values, request.scale, request.min_expression, audit)
    expressed = kept.genes
    if request.max_genes:
        kept = most_variable(kept, request.max_genes, regulators, audit)
    check_size(read.source, int((kept.values != 0).any(axis=1).sum()), len(read.sheet.samples))
    sheet, comparisons = read_comparisons(read.sheet, request.groups, request.contrasts, audit)
    arms = arm_columns(sheet, comparisons.headings, request.adjusted_for)
    return Measurements(replace(kept, sheet=sheet), read.genes, expressed, comparisons, arms)
