"""Which way an expression table runs, and which of its columns hold names, descriptions and values."""

import re
from collections.abc import Callable, Collection

from priornet.model.sheet import is_numeric
from priornet.reading.columns import named_column
from priornet.reading.table import Table, header_key
from priornet.reading.table_files import has_row_numbers
from priornet.recognising.roles import choose, first_headed, headed, unsettled
from priornet.recognising.vocabulary import (
    ANNOTATION,
    DESCRIBING,
    FOLD_CHANGE,
    GENE,
    GENE_ID,
    GENE_NUMBER,
    LIKE_SUMMARY,
    MEASURE,
    ROLES,
    SAMPLE_ID,
    SAMPLES_IN_ROWS,
    SHORT_STATISTIC,
    STATISTIC,
    SYMBOLS,
)
from priornet.runtime.errors import InputError, examples


def name_column(table: Table) -> int | None:
    """By its heading; or else the only column of words that could be names."""
    for role in ("gene", "sample"):
        if role in table.entry.says:
            return named_column(table, table.entry.says[role], role)
    words = [i for i in table.text_columns if not headed(table, f"{ANNOTATION}|{DESCRIBING}", [i])]
    named = [*headed(table, GENE, words), *headed(table, GENE_NUMBER)]
    first = headed(table, GENE, [0]) if table.header[0] or not named else []  # unnamed numbers may count rows
    last_resort = headed(table, f"{GENE}|entrez.*")
    fitting = sorted(set(headed(table, SAMPLES_IN_ROWS) or named + first or words or last_resort))
    distinct = [i for i in fitting if len(names := table.labels(i)[0]) == len(table) and " " not in names[0]]
    fitting = distinct or fitting
    namings = headed(table, f"{GENE}|{SAMPLES_IN_ROWS}", fitting)
    if namings == fitting:  # any will do
        return min(fitting, key=lambda i: (len(table.keys[i]), table.keys[i]), default=None)
    return choose(table, "gene", fitting)


def symbol_column(table: Table, names: int) -> int | None:
    words = [i for i in table.text_columns if i != names]
    return choose(table, "symbol", first_headed(table, [*SYMBOLS, "gene", "identifier", "name"], words))


def genes_in_columns(table: Table, names: int | None, known_genes: Callable[[list[str]], int]) -> bool:
    """Where no sheet shows it. By custom, genes are in rows."""
    if table.find(("time", "timepoint", "series")) is not None:
        return True
    if names is None:
        return known_genes(table.header) > 0
    rows, columns = table.labels(names)[0], [name for i, name in enumerate(table.header) if i != names]

    def share(pattern: re.Pattern[str], among: list[str]) -> float:
        return sum(map(bool, map(pattern.fullmatch, among))) / len(among)

    if headed(table, SAMPLES_IN_ROWS, [names]):
        return True
    looks = (
        share(SAMPLE_ID, rows) + share(GENE_ID, columns) - share(SAMPLE_ID, columns) - share(GENE_ID, rows)
    )
    return looks > 0 if abs(looks) > 0.5 else known_genes(columns) > known_genes(rows)


def describing_columns(table: Table, names: int | None, named: Collection[str]) -> list[int]:
    """Of a table that is its own sheet. A gene may be called `arm` or `rep`, but its values do not recur."""
    says = table.entry.says
    roles = [str(says.get(role, "")) for role in ROLES]
    asked = set(map(header_key, [*named, *says.get("arms", ()), *roles]))
    recurring = [i for i in headed(table, DESCRIBING) if 2 * len(table.labels(i)[0]) <= len(table)]
    by_name = [i for i, key in enumerate(table.keys) if key and key in asked]
    return sorted({*table.text_columns, *recurring, *by_name, *headed(table, "time|timepoint")} - {names})


def sample_columns(table: Table, names: int, say: Callable[[str], None]) -> list[int]:
    """Of a table that has genes in rows."""
    skipped = {
        names,
        *table.text_columns,
        *headed(table, f"{ANNOTATION}|{GENE_NUMBER}"),
        *headed(table, "", [0]),
    }
    statistics, numeric = headed(table, STATISTIC), len(table.header) - len(skipped)
    if statistics and not 2 < len(headed(table, FOLD_CHANGE)) == numeric:  # or the samples are fold changes
        skipped.update(statistics, headed(table, SHORT_STATISTIC))
    if others := [table.title(i) for i in sorted(skipped - {names})]:
        say(f"{table.source}: columns that describe the genes, and are no samples: {examples(others, 50)}.")
    return [i for i in range(len(table.header)) if i not in skipped]


def check_samples(table: Table, names: int, columns: list[int]) -> None:
    """Where no sheet vouches for them."""
    source, headings = table.source, [table.header[i] for i in columns]
    if not columns:
        raise InputError(
            f"{source} has no column of a sample; it has {examples(table.header, 30)}. If it is the output for one "
            "sample, as salmon's quant.sf is, first join the samples' counts into one table. If it holds the "
            "results of DESeq2 or a like tool, give it as `signatures`, which `priornet.drivers` also takes."
        )
    if not all(headings):
        raise InputError(f"{source}: a column of numbers has no heading. Name it or remove it.")
    says = table.entry.says
    is_stated = "gene" in says or headed(table, "|".join([GENE, *SYMBOLS, "entrez.*"]), [names])
    if is_numeric(headings) and not is_stated:
        doubt = "its first row holds numbers. Add a header with sample names, unless these are the names"
        raise unsettled(table, doubt, {"gene": table.title(names)})
    if table.entry.path and "gene" not in says and names == 0 and has_row_numbers(table):
        raise unsettled(table, "its first column counts the rows. Add gene names, or keep these", {"gene": 1})
    summaries = [name for name in headings if LIKE_SUMMARY.fullmatch(name.casefold())]
    if 0 < len(summaries) < len(headings) and "ignore" not in says:
        raise unsettled(
            table, f"{examples(summaries)} may be no samples", {"ignore": summaries}, {"ignore": []}
        )
    measures = sorted(
        {found[1].rstrip("s") for name in headings if (found := MEASURE.search(name.casefold()))}
    )
    if len(measures) > 1:
        others = [name for name in headings if measures[0] not in name.casefold()]
        raise unsettled(table, f"it mixes {examples(measures)}, of which one is needed", {"ignore": others})
