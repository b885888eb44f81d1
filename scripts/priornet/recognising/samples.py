"""The sample sheet: which samples there are, and their series and times."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import compress

import numpy as np

from priornet.model.sheet import Sheet, one_spelling
from priornet.reading.formats import inferelator_sheet
from priornet.reading.table import MISSING, Table, header_key
from priornet.recognising.roles import choose, first_headed, headed, roles_note, unsettled
from priornet.recognising.sample_names import count_matches
from priornet.recognising.times import parse_times, time_column
from priornet.recognising.vocabulary import DONOR, PERTURBED, SAMPLE, SERIES, TECHNICAL
from priornet.runtime.audit import Audit
from priornet.runtime.errors import InputError, examples


def read_sheet(table: Table, names: list[list[str]], named: Collection[str], audit: Audit) -> Sheet:
    """The sample column is the one that matches most of some list of `names`: the expression's columns or rows."""
    table = inferelator_sheet(table)
    counts = [0] * len(table.header)
    for one in sorted(names, key=len):
        counts = [max(count, count_matches(table.text(i), one)) for i, count in enumerate(counts)]
        if max(counts) == len(table):  # the genes are many, and need not be tried
            names = [one]
            break
    best = [i for i, count in enumerate(counts) if count == max(counts)]
    sample = (
        choose(table, "sample", best if max(counts) else (headed(table, SAMPLE) or best)[:1], SAMPLE) or 0
    )
    if not headed(table, SAMPLE, [sample]) and any(
        count_matches([table.header[sample]], one) for one in names
    ):
        if len(table.header) > 1:
            raise InputError(
                f"{table.source} starts with a sample. Add a header, such as sample, series, time."
            )
        table = table.with_header_as_row()
    table, of_lanes = _one_row_each(table, sample, audit)
    describing = [i for i in range(len(table.header)) if i not in (sample, *of_lanes)]
    audit.note(roles_note(table, sample=sample))
    return sheet_from_columns(table, sample, table.text(sample), describing, named, audit)


def _one_row_each(table: Table, sample: int, audit: Audit) -> tuple[Table, list[int]]:
    """A sample may have a row for each lane or run. Also the columns in which these differ."""
    rows = defaultdict(list)
    for row, name in enumerate(table.text(sample)):
        rows[name].append(row)
    if not (several := {name: own for name, own in rows.items() if len(own) > 1}):
        return table, []

    def differs(cells: list[str]) -> bool:
        return any(len({cells[row] for row in own}) > 1 for own in several.values())

    differing = [i for i in range(len(table.header)) if differs(table.text(i))]
    doubt = f"it repeats the sample {examples(several)}"
    if not differing:
        raise InputError(f"{table.source}: {doubt}. Keep one row for each.")
    if telling := [table.title(i) for i in differing if not TECHNICAL.fullmatch(table.keys[i])]:
        doubt += f", with another {examples(telling)}. Keep one row, or pass these over"
        raise unsettled(table, doubt, {"ignore": telling})
    audit.note(f"{table.source}: {len(table) - len(rows)} rows are further lanes or runs of a sample.")
    return table.only_rows(np.isin(np.arange(len(table)), [own[0] for own in rows.values()])), differing


def sheet_from_columns(
    table: Table,
    names: int | None,
    samples: list[str],
    describing: list[int],
    named: Collection[str],
    audit: Audit,
) -> Sheet:
    """From a sheet, or from one table that has the `describing` columns beside the genes."""
    source = table.source
    if not samples:
        raise InputError(f"{source} lists no sample. It needs a header and a row for each sample.")
    last = {table.title(i): i for i in describing}
    if twice := [table.title(i) for i in describing if table.text(i) != table.text(last[table.title(i)])]:
        raise InputError(f"{source} has several columns headed {examples(twice)}. Give each its own heading.")
    donors = [i for i in headed(table, "|".join(DONOR), describing) if all(table.text(i))]
    series = choose(
        table, "series", first_headed(table, SERIES, describing) or first_headed(table, DONOR, donors)
    )
    perturbed = choose(table, PERTURBED, headed(table, PERTURBED, describing))
    others = [i for i in describing if i not in (series, perturbed)]
    time = time_column(table, others, set(map(header_key, named)), audit)
    sheet = sheet_with_roles(
        table, samples, describing, {"series": series, "time": time, PERTURBED: perturbed}, audit
    )
    if names is not None:
        sheet = replace(sheet, roles=sheet.roles | {"sample": table.header[names]})
    if time is None:
        audit.note(f"{source} has no time column, so the data are read as steady-state.")
        return sheet
    return _with_times(sheet, table.text(time), audit)


def sheet_with_roles(
    table: Table, samples: list[str], describing: Iterable[int], found: dict[str, int | None], audit: Audit
) -> Sheet:
    """Its times are still to be read."""
    used = {role: i for role, i in found.items() if i is not None}
    columns = {str(table.title(i)): table.text(i) for i in (*describing, *used.values())}
    series = one_spelling(table.text(used["series"])) if "series" in used else [""] * len(samples)
    if used:
        audit.note(roles_note(table, **used))
    return Sheet(
        table.entry, samples, series, None, columns, {role: str(table.title(i)) for role, i in used.items()}
    )


def _with_times(sheet: Sheet, typed: list[str], audit: Audit) -> Sheet:
    source, samples, labels = sheet.source, sheet.samples, sheet.series
    # A perturbed sample without a time is a steady state: a course of one point, beside the others' starts.
    steady = np.array([text.casefold() in MISSING for text in typed]) & (PERTURBED in sheet.roles)
    steady &= ~np.isin(labels, [label for label in compress(labels, ~steady) if label])  # or it is a slip
    if steady.all():
        return sheet
    times = np.empty(len(samples))
    times[~steady] = parse_times(list(compress(typed, ~steady)), list(compress(samples, ~steady)), source)
    times[steady] = times[~steady].min()
    blank = [name for name, label in compress(zip(samples, labels, strict=True), ~steady) if not label]
    shared_start = list(compress(samples, (times == times.min()) & ~steady))
    if steady.any():
        audit.note(f"{source}: {steady.sum()} samples have no time, and are read as steady states.")
        series_of = zip(samples, labels, steady, strict=True)
        labels = [f"steady {name}" if alone else label or "course" for name, label, alone in series_of]
    if blank and blank != shared_start and len(blank) < (~steady).sum():
        raise InputError(f"{source}: samples {examples(blank)} have no series. Fill in every row.")
    return replace(sheet, series=labels, times=times)
