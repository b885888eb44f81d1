"""The expression table: which way it runs, which columns are samples, and its numbers."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from priornet.data.audit import Audit
from priornet.data.covariates import BATCH
from priornet.data.limits import check_shape
from priornet.data.names import fold
from priornet.data.samples import (
    CONDITION,
    PERTURBED,
    SAMPLE,
    SERIES,
    TIME,
    Sheet,
    repeated,
    sheet_from_columns,
)
from priornet.data.table import Table, header_key
from priornet.runtime.errors import InputError, examples

Duplicates = Literal["refuse", "mean", "sum"]
ANNOTATIONS = {"chr", "start", "end", "strand", "length", "genelength", "entrez", "entrezid", "gweight"}
SUMMARY_ROW = re.compile(
    r"totals?|grand total|__(no_feature|ambiguous|too_low_aqual|not_aligned|alignment_.*)"
)
MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)"
DATE = re.compile(rf"\d\d?[-. /]*{MONTH}([-. /]\d+)?|{MONTH}-0\d|\d{{4}}-\d\d-\d\d.*|\d\d?[./]\d\d?[./]\d+")


@dataclass(frozen=True)
class Expression:
    source: str
    genes: list[str]
    sheet: Sheet
    values: np.ndarray  # (genes, samples), NaN where missing


def read_expression(
    table: Table, sheet: Sheet | None, duplicates: Duplicates, named_columns: Sequence[str], audit: Audit
) -> Expression:
    """`named_columns` describe the samples, if the table is its own sheet."""
    source = table.source
    if len(table.header) < 2 or not len(table):
        raise InputError(f"{source} needs a header, a column of names and columns of numbers.")
    table = table.with_names_first()
    row_names = table.text(0)
    if sheet:
        missed = _match(sheet.samples, table.header[1:]).count([])
        transposed = missed > 0 and _match(sheet.samples, row_names).count([]) < missed
    else:
        transposed = table.find(("time", "timepoint", "series")) is not None or table.find(SAMPLE) == 0
    genes, samples = (len(table.header) - 1, len(table))[:: 1 if transposed else -1]
    check_shape(source, genes, len(sheet.samples) if sheet else samples)
    audit.note(f"{source}: read with genes in {'columns' if transposed else 'rows'}.")

    if transposed:
        asked = [[header_key(name)] for name in named_columns]
        found = map(table.find, (SAMPLE, SERIES, TIME, CONDITION, PERTURBED, [BATCH], *asked))
        described = {column for column in found if column is not None}
        named = table.find(SAMPLE) is not None or 0 not in described
        columns = [i for i in range(1, len(table.header)) if i not in described]
        row_names = table.text(table.find(SAMPLE) or 0) if named else [f"row {i + 1}" for i in range(samples)]
        columns = columns if named or 0 in described else [0, *columns]
        values, columns = _numbers(table, columns, row_names, True, audit)
        gene_names = [table.header[i] for i in columns]
        if sheet:
            values = values[pick_samples(sheet, row_names, source, audit)]
        else:
            sheet = sheet_from_columns(table, row_names, described, audit)
        sheet, values = _expand(sheet, row_names), values.T
    else:
        gene_names = row_names
        if sheet:
            columns = [i + 1 for i in pick_samples(sheet, table.header[1:], source, audit)]
            values, _ = _numbers(table, columns, row_names, False, audit)
            sheet = _expand(sheet, table.header[1:])
        else:
            values, columns = _numbers(table, list(range(1, len(table.header))), row_names, True, audit)
            sheet = Sheet(source, [table.header[i] for i in columns], [""] * len(columns), None)
            audit.note("There is no sample sheet, so the data are read as steady-state.")
    gene_names, values = check_gene_names(gene_names, values, source, audit)
    genes_kept, values = _merge(gene_names, values, duplicates, "gene", source, audit)
    kept, merged = _merge(sheet.samples, values.T, duplicates, "sample", source, audit)
    first = {name: i for i, name in reversed(list(enumerate(sheet.samples)))}
    sheet = sheet.take([first[name] for name in kept])
    return Expression(source, genes_kept, sheet, np.ascontiguousarray(merged.T))


def _match(wanted: list[str], present: list[str]) -> list[list[int]]:
    """Where each sample of the sheet stands, allowing for case, BAM paths and R's renaming."""

    def bare(name: str) -> str:
        return re.sub(r"^.*[/\\]|(\.sorted)?\.(bam|sam|cram)$", "", fold(name))

    def as_in_r(name: str) -> str:
        return re.sub(r"^x(?=\d)", "", re.sub(r"\W", ".", bare(name)))

    places: list[list[int]] = [[] for _ in wanted]
    for spelling in (str, fold, bare, as_in_r):
        taken = {i for found in places for i in found}
        index = defaultdict(list)
        for i, name in enumerate(present):
            if i not in taken:
                index[spelling(name)].append(i)
        places = [found or index.get(spelling(name), []) for name, found in zip(wanted, places, strict=True)]
        if all(places):
            break
    return places


def pick_samples(sheet: Sheet, present: list[str], source: str, audit: Audit) -> list[int]:
    if twice := repeated(sheet.samples):
        raise InputError(f"{sheet.source} repeats the sample {examples(twice)}. Keep one row for each.")
    places = _match(sheet.samples, present)
    if absent := [name for name, found in zip(sheet.samples, places, strict=True) if not found]:
        raise InputError(
            f"{sheet.source}: {len(absent)} of its {len(places)} samples are not in {source}: "
            f"{examples(absent)}. That table has {examples(present)}. Use the same names in both."
        )
    picked = [i for found in places for i in found]
    if len(set(picked)) < len(picked):
        rivals = repeated([present[i] for i in picked])
        raise InputError(f"{sheet.source}: several rows match the sample {examples(rivals)}. Keep one.")
    if rest := [present[i] for i in sorted(set(range(len(present))) - set(picked))]:
        audit.note(f"{source}: not in the sample sheet, so not used: {examples(rest, 50)}.")
    return picked


def _expand(sheet: Sheet, present: list[str]) -> Sheet:
    """A sheet row for each picked column, so that a repeated column shows as a repeated sample."""
    if sheet.samples is present:
        return sheet
    return sheet.take([row for row, found in enumerate(_match(sheet.samples, present)) for _ in found])


def _numbers(
    table: Table, columns: list[int], row_names: list[str], skip_annotations: bool, audit: Audit
) -> tuple[np.ndarray, list[int]]:
    values, bad = table.numbers(columns)
    if skip_annotations:
        wordy = bad.any(axis=0) & np.isnan(values).all(axis=0)
        skipped = wordy | np.array([header_key(table.header[i]) in ANNOTATIONS for i in columns], bool)
        if skipped.all():
            raise InputError(f"{table.source} has no column of numbers; it has {examples(table.header)}.")
        if skipped.any():
            names = [table.header[columns[i]] for i in np.flatnonzero(skipped)]
            audit.warn(f"{table.source}: columns read as annotation, and not used: {examples(names, 50)}.")
            columns = [columns[i] for i in np.flatnonzero(~skipped)]
            values, bad = values[:, ~skipped], bad[:, ~skipped]
        if not all(table.header[i] for i in columns):
            raise InputError(f"{table.source}: a column of numbers has no heading. Name it or remove it.")
        if all(re.fullmatch(r"-?\d+\.\d+", table.header[i]) for i in columns) and table.header[0]:
            raise InputError(f"{table.source}: its first row holds numbers. Add a header with sample names.")
    if bad.any():
        audit.problems.append(
            f"{table.source}: not a finite number: {table.describe_cells(bad, columns, row_names)}. "
            "Correct these cells, or leave them empty to mark them as missing."
        )
        values[bad] = np.nan
    return values, columns


def check_gene_names(
    names: list[str], values: np.ndarray, source: str, audit: Audit
) -> tuple[list[str], np.ndarray]:
    if unusable := [i for i, name in enumerate(names) if not name or re.search(r"[\x00-\x1f]", name)]:
        raise InputError(
            f"{source}: gene number {examples(i + 1 for i in unusable)} has no name, or a tab or line break "
            "in it. Name it or remove it."
        )
    if all(re.fullmatch(r"-?\d+(\.\d+)?", name) for name in names) and sum(
        "." in name for name in names
    ) * 2 > len(names):
        raise InputError(f"{source}: its genes would be {examples(names)}. Add a first column of gene names.")
    if dates := [name for name in names if DATE.fullmatch(name.casefold())]:
        audit.warn(
            f"{source}: these gene names look like dates made by a spreadsheet, and are kept as they are: "
            f"{examples(dates, 50)}. Restore them from the original data."
        )
    summary = np.array([bool(SUMMARY_ROW.fullmatch(name.casefold())) for name in names])
    if summary.any():
        audit.warn(f"{source}: skipped the summary rows {examples(np.array(names)[summary])}.")
        return [name for name, skip in zip(names, summary, strict=True) if not skip], values[~summary]
    return names, values


def report_repeats(names: list[str], how: Duplicates, kind: str, source: str, audit: Audit) -> list[str]:
    twice = repeated(names)
    if twice and how == "refuse":
        audit.problems.append(
            f"{source} repeats the {kind} {examples(twice, 20)}. "
            "Rename or remove the copies, or merge them with `duplicates: mean` or `duplicates: sum`."
        )
    elif twice:
        audit.note(f"{source}: took the {how} of the repeated {kind} {examples(twice, 20)}.")
    return twice


def _merge(
    names: list[str], values: np.ndarray, how: Duplicates, kind: str, source: str, audit: Audit
) -> tuple[list[str], np.ndarray]:
    """Rows in order of their names, so that no result depends on the order in the file."""
    twice = report_repeats(names, how, kind, source, audit)
    rows = defaultdict(list)
    for i, name in enumerate(names):
        rows[name].append(i)
    distinct = sorted(rows)
    merged = values[[rows[name][0] for name in distinct]]
    for name in twice:
        merged[distinct.index(name)] = pool(values[rows[name]], average=how != "sum")
    return distinct, merged


def pool(rows: np.ndarray, average: bool = True) -> np.ndarray:
    """The mean or sum of the values present in each column, whatever the order of the rows."""
    present = (~np.isnan(rows)).sum(axis=0)
    total = np.nansum(np.sort(rows, axis=0), axis=0)
    return np.where(present > 0, total / (np.maximum(present, 1) if average else 1), np.nan)
