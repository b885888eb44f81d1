"""The sample sheet: which samples there are, and their series and times."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from priornet.data.audit import Audit
from priornet.data.table import MISSING, NUMBER, Table, header_key
from priornet.runtime.errors import InputError, examples, refuse

SAMPLE = ("sample", "sampleid", "samplename", "samples")
SERIES = ("series", "seriesid", "replicate", "rep")
DONOR = ("donor", "donorid", "subject", "subjectid", "patient", "patientid", "individual")
PERTURBED = ("perturbed",)
CONDITION = ("condition", "treatment", "genotype", "strain", "group")
SECONDS = {
    **dict.fromkeys(["s", "sec", "secs", "second", "seconds"], 1),
    **dict.fromkeys(["m", "min", "mins", "minute", "minutes", "'"], 60),
    **dict.fromkeys(["h", "hr", "hrs", "hour", "hours", "hpi", "hpf"], 3600),
    **dict.fromkeys(["d", "day", "days", "dpi", "dpf"], 86400),
    **dict.fromkeys(["w", "wk", "week", "weeks"], 604800),
}
TIME = ("time", "timepoint", "times", *(f"time{unit}" for unit in SECONDS), "minutes", "hours", "days", "day")
TIME_PREFIXES = ("t", "tp", "zt", "ct")
"""They name no unit. The last two are zeitgeber and circadian time."""
TYPED_TIME = re.compile(r"([a-z]*)[ _]*([+-]?(?:\d+[.,]?\d*|\.\d+)(?:e[+-]?\d+)?)[ _]*([a-z']*)\.?")


@dataclass(frozen=True)
class Sheet:
    source: str
    samples: list[str]
    series: list[str]
    """The sheet's own label, such as the donor, or "". Several time courses may share one."""
    times: np.ndarray | None
    columns: dict[str, list[str]] = field(default_factory=dict)
    """Every column that describes the samples, as typed."""

    def find(self, headings: Collection[str]) -> str | None:
        """The first of these headings that is present, as typed."""
        typed = {header_key(heading): heading for heading in reversed(self.columns)}
        return next((typed[key] for key in headings if key in typed), None)

    def heading(self, name: str, asked_by: str) -> str:
        """The column that a setting names."""
        matches = [heading for heading in self.columns if heading == name] or [
            heading for heading in self.columns if header_key(heading) == header_key(name)
        ]
        if len(matches) != 1:
            raise InputError(
                f"{asked_by}: '{name}' does not name one column of the sample sheet. "
                + (f"{self.source} has {examples(self.columns, 30)}." if self.columns else "Give `samples`.")
            )
        return matches[0]

    def take(self, rows: Sequence[int]) -> "Sheet":
        return Sheet(
            self.source,
            [self.samples[i] for i in rows],
            [self.series[i] for i in rows],
            None if self.times is None else self.times[list(rows)],
            {heading: [cells[i] for i in rows] for heading, cells in self.columns.items()},
        )


def repeated(names: list[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


def one_spelling(labels: list[str]) -> list[str]:
    """Labels that differ only in case, spacing or the encoding of their letters become one."""
    keys = {label: " ".join(unicodedata.normalize("NFKC", label).casefold().split()) for label in set(labels)}
    spelling = {keys[label]: label for label in sorted(keys, reverse=True)}
    return [spelling[keys[label]] for label in labels]


def is_numeric(cells: list[str]) -> bool:
    stated = {cell.casefold().replace(",", ".") for cell in set(cells)} - set(MISSING.to_pylist())
    return bool(stated) and all(re.fullmatch(NUMBER, cell) for cell in stated)


def read_sheet(table: Table, audit: Audit) -> Sheet:
    sample, series, time = table.find(SAMPLE), table.find(SERIES), table.find(TIME)
    if sample is None and 0 in (series, time):
        raise InputError(f"{table.source} has no `sample` column; its columns are {examples(table.header)}.")
    samples = table.text(sample or 0)
    used = (sample or 0, series, time)
    others = [name for i, name in enumerate(table.header) if i not in used]
    if time is None and (near := [name for name in others if re.match("t.?m|tiem", header_key(name))]):
        raise InputError(
            f"{table.source} has no `time` column, but has {examples(near)}. "
            "Name it `time` for a time series, or remove it for steady-state data."
        )
    if others:
        audit.note(f"{table.source}: further columns: {examples(others)}.")
    return sheet_from_columns(table, samples, set(range(len(table.header))) - {sample or 0}, audit)


def sheet_from_columns(table: Table, samples: list[str], describing: Collection[int], audit: Audit) -> Sheet:
    """From a sheet, or from one table that has the `describing` columns beside the genes."""
    columns = {table.header[i]: table.text(i) for i in sorted(describing)}
    source, series, time = table.source, table.find(SERIES), table.find(TIME)
    if not samples:
        raise InputError(f"{source} lists no sample. It needs a header and a row for each sample.")
    donor = table.find(DONOR)
    if series is None and donor is not None and donor in describing and all(table.text(donor)):
        series = donor
    labels = [""] * len(samples) if series is None else one_spelling(table.text(series))
    if time is None:
        audit.note(f"{source} has no time column, so the data are read as steady-state.")
        return Sheet(source, samples, labels, None, columns)
    typed, perturbed = table.text(time), table.find(PERTURBED)
    # A perturbed sample without a time is a steady state: a course of one point, beside the others' starts.
    steady = np.isin(np.char.lower(typed), MISSING.to_pylist()) & (perturbed is not None)
    steady &= ~np.isin(labels, [label for label in compress(labels, ~steady) if label])  # or it is a slip
    if steady.all():
        return Sheet(source, samples, labels, None, columns)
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
    if series is not None and header_key(table.header[series]) != "series":
        audit.note(f"{source}: the column '{table.header[series]}' names the series.")
    return Sheet(source, samples, labels, times, columns)


def parse_times(typed: list[str], samples: list[str], source: str) -> np.ndarray:
    """Numbers with or without a unit. Mixed units are converted to the smallest of them."""
    values, units, unreadable = [], [], []
    for sample, text in zip(samples, typed, strict=True):
        match = TYPED_TIME.fullmatch(text.casefold().replace("\u2212", "-"))
        unit = match and (match[3] or ("" if match[1] in TIME_PREFIXES else match[1]))
        if not match or (unit and unit not in SECONDS):
            unreadable.append(f"{source}: sample '{sample}' has the time '{text}'. Write it as 10 or 10 min.")
        else:
            values.append(float(match[2].replace(",", ".")))
            units.append(SECONDS[unit] if unit else None)
    refuse(unreadable[:10])
    named = {unit for unit in units if unit}
    bare = [text for text, value, unit in zip(typed, values, units, strict=True) if value and not unit]
    if len(named) > 1 and bare:
        raise InputError(f"{source}: the times mix units, and {examples(bare)} have none. Give each a unit.")
    smallest = min(named, default=1)
    return np.round([v * ((unit or smallest) / smallest) for v, unit in zip(values, units, strict=True)], 9)
