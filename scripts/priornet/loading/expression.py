"""The expression table: its genes, its samples and its numbers."""

from collections.abc import Callable

import numpy as np

from priornet.model.expression import Expression
from priornet.model.request import Request
from priornet.model.sheet import Sheet
from priornet.preparing.repeats import merge_repeats
from priornet.reading.table import Table
from priornet.recognising.expression_layout import (
    check_samples,
    describing_columns,
    genes_in_columns,
    name_column,
    sample_columns,
    symbol_column,
)
from priornet.recognising.gene_rows import check_gene_names
from priornet.recognising.roles import roles_note, unsettled
from priornet.recognising.sample_names import count_matches, picked_samples
from priornet.recognising.samples import read_sheet, sheet_from_columns
from priornet.runtime.audit import Audit
from priornet.runtime.errors import InputError, examples
from priornet.runtime.limits import check_shape


def read_expression(
    table: Table,
    given: Table | Sheet | None,
    request: Request,
    known_genes: Callable[[list[str]], int],
    audit: Audit,
) -> Expression:
    """`given` is the sample sheet. `known_genes` counts the names that other inputs know as genes."""
    source, says = table.source, table.entry.says
    if len(table.header) < 2 or not len(table):
        raise InputError(f"{source} needs a header, a column of names and columns of numbers.")
    names = name_column(table)
    rows = [f"row {i + 1}" for i in range(len(table))] if names is None else table.text(names)
    across = [name for i, name in enumerate(table.header) if i != names]
    sheet = read_sheet(given, [across, rows], request.columns, audit) if isinstance(given, Table) else given
    if says.keys() & {"genes_in", "gene", "sample"}:
        transposed = says.get("genes_in") == "columns" or "sample" in says
    elif sheet:
        matched = count_matches(sheet.samples, across)
        transposed = matched < len(sheet.samples) and count_matches(sheet.samples, rows) > matched
    else:
        transposed = genes_in_columns(table, names, known_genes)
    genes, samples = (len(across), len(rows)) if transposed else (len(rows), len(across))
    check_shape(source, genes, len(sheet.samples) if sheet else samples)
    audit.note(f"{source}: read with genes in {'columns' if transposed else 'rows'}.")

    symbols = {}
    if transposed:
        described = describing_columns(table, names, request.columns)
        columns = [i for i in range(len(table.header)) if i not in (names, *described)]
        if described:
            audit.note(
                f"{source}: columns that describe the samples: {examples(map(table.title, described), 50)}."
            )
        gene_names, values = [table.header[i] for i in columns], numbers_of(table, columns, rows, audit).T
        if sheet:
            sheet, picked = picked_samples(sheet, rows, range(len(rows)), source, audit)
            values = values[:, picked]
        else:
            sheet = sheet_from_columns(table, names, rows, described, request.columns, audit)
    elif names is None:
        doubt = "it has no column of gene names. Add a first column of gene names, unless one holds them"
        raise unsettled(table, doubt, {"gene": table.title(0)}, {"genes_in": "columns"})
    else:
        gene_names, symbol, columns = (
            rows,
            symbol_column(table, names),
            sample_columns(table, names, audit.note if sheet else audit.warn),
        )
        audit.note(roles_note(table, gene=names, symbol=symbol))
        symbols = {} if symbol is None else dict(sorted(zip(rows, table.text(symbol), strict=True)))
        if sheet:
            sheet, columns = picked_samples(sheet, table.header, columns, source, audit)
        else:
            check_samples(table, names, columns)
            sheet = Sheet(table.entry, [table.header[i] for i in columns], [""] * len(columns), None)
            audit.note("There is no sample sheet, so the data are read as steady-state.")
        values = numbers_of(table, columns, rows, audit)
    gene_names, values = check_gene_names(gene_names, values, source, audit)
    genes_kept, values = merge_repeats(gene_names, values, request.duplicates, "gene", source, audit)
    kept, merged = merge_repeats(sheet.samples, values.T, request.duplicates, "sample", source, audit)
    first = {name: i for i, name in reversed(list(enumerate(sheet.samples)))}
    sheet = sheet.take([first[name] for name in kept])
    return Expression(source, genes_kept, sheet, np.ascontiguousarray(merged.T), symbols)


def numbers_of(table: Table, columns: list[int], row_names: list[str], audit: Audit) -> np.ndarray:
    values, bad = table.numbers(columns)
    if bad.any():
        audit.problems.append(
            f"{table.source}: not a finite number: {table.describe_cells(bad, columns, row_names)}. "
            "Correct these cells, or leave them empty to mark them as missing."
        )
        values[bad] = np.nan
    return values
