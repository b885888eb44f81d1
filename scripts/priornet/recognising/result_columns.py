"""What the columns of a table of signatures mean: another tool's results, or a statistic for each contrast."""

from dataclasses import dataclass
from itertools import chain

from priornet.reading.table import MISSING, Table
from priornet.recognising.expression_layout import name_column, symbol_column
from priornet.recognising.roles import choose, first_headed, headed, unsettled
from priornet.recognising.vocabulary import ANNOTATION, GENE_NUMBER, NO_SIGNATURE, RESULT_COLUMNS
from priornet.runtime.errors import InputError, examples


@dataclass(frozen=True)
class ResultColumns:
    gene: int
    symbol: int | None
    roles: dict[str, int]
    """Of a tool's results: some of RESULT_COLUMNS."""
    contrasts: list[int]
    """Of any other table."""


def _is_empty(table: Table, column: int) -> bool:
    if not headed(table, "|".join(chain(*RESULT_COLUMNS.values())), [column]):
        return False
    return {label.casefold() for label in table.labels(column)[0]} <= MISSING


def result_columns(table: Table) -> ResultColumns:
    numeric = [i for i in range(len(table.header)) if i not in table.text_columns]
    filled = [i for i in range(len(table.header)) if not _is_empty(table, i)]
    found = {
        role: choose(table, role, first_headed(table, patterns, filled))
        for role, patterns in RESULT_COLUMNS.items()
    }
    roles = {role: i for role, i in found.items() if i is not None}
    if not roles.keys() & {"change", "statistic"}:
        roles = {}
    # Seurat numbers the repeats among its row names, and has the genes themselves in the last column.
    gene = table.find(["gene"]) if "contrast" in roles and "gene" not in table.entry.says else None
    if gene is None:
        rest = [i for i in range(len(table.header)) if i not in roles.values()]
        gene = name_column(table.without(roles.values()))
        gene = None if gene is None else rest[gene]
    if gene is None:
        raise unsettled(
            table, "it has no column of gene names. Add one, unless one holds them", {"gene": table.title(0)}
        )
    skipped = {gene, *headed(table, f"{ANNOTATION}|{GENE_NUMBER}"), *headed(table, "", [0])}
    contrasts = [] if roles else [i for i in numeric if i not in skipped]
    if unsigned := [table.title(i) for i in headed(table, NO_SIGNATURE, contrasts)]:
        doubt = f"{examples(unsigned)} hold no signed statistics. Keep one signed column for each contrast"
        raise unsettled(table, doubt, {"ignore": unsigned})
    if not roles and not contrasts:
        raise InputError(
            f"{table.source} has no column of statistics or fold changes; it has {examples(table.header, 30)}."
        )
    symbol = symbol_column(table, gene)
    return ResultColumns(gene, None if symbol in roles.values() else symbol, roles, contrasts)
