"""Times as people type them, and the column that holds them."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

import numpy as np

from priornet.reading.columns import NO_COLUMN
from priornet.reading.table import MISSING, Table
from priornet.recognising.roles import choose, headed, unsettled
from priornet.recognising.vocabulary import LIKE_TIME, NO_TIME, SECONDS, TIME, TIME_PREFIXES, UNITS
from priornet.runtime.audit import Audit
from priornet.runtime.errors import InputError, examples, refuse

TYPED_TIME = re.compile(r"([a-z]*)[ _]*([+-]?(?:\d+[.,]?\d*|\.\d+)(?:e[+-]?\d+)?)[ _]*([a-z']*)\.?")
FEWEST_TIMES = 3
"""With two, a single series would give one transition."""


def _typed(text: str) -> tuple[float, str] | None:
    """The number, and its unit or prefix."""
    match = TYPED_TIME.fullmatch(text.casefold().replace("\u2212", "-"))
    unit = match and (match[3] or match[1])
    if not match or not (unit in ("", *SECONDS) or (unit in TIME_PREFIXES and not match[3])):
        return None
    return float(match[2].replace(",", ".")), str(unit)


def parse_times(typed: list[str], samples: list[str], source: str) -> np.ndarray:
    """Numbers with or without a unit. Mixed units are converted to the smallest of them."""
    read = {text: _typed(text) for text in set(typed)}
    wrong = [(sample, text) for sample, text in zip(samples, typed, strict=True) if not read[text]]
    remedy = "Write it as 10 or 10 min."
    refuse([f"{source}: sample '{one}' has the time '{text}'. {remedy}" for one, text in wrong[:10]])
    times = {text: (time[0], SECONDS.get(time[1])) for text, time in read.items() if time}
    named = {unit for _, unit in times.values() if unit}
    bare = sorted(text for text, (value, unit) in times.items() if value and not unit)
    if len(named) > 1 and bare:
        raise InputError(f"{source}: the times mix units, and {examples(bare)} have none. Give each a unit.")
    smallest = min(named, default=1)
    return np.round([times[text][0] * ((times[text][1] or smallest) / smallest) for text in typed], 9)


def time_column(table: Table, describing: Iterable[int], named: Collection[str], audit: Audit) -> int | None:
    """`named` are the keys of the columns to which the config gives another use."""
    varying = [
        i for i in headed(table, TIME, describing) if table.keys[i] == "time" or len(table.labels(i)[0]) > 1
    ]
    time = choose(table, "time", varying)
    if time is not None or "time" in table.entry.says:
        return time
    for i in describing:
        counts = Counter(cell for cell in table.text(i) if cell.casefold() not in MISSING)
        read = [time for time in map(_typed, counts) if time]
        if table.keys[i] in named or not 1 < len(read) == len(counts):
            continue
        spans = len(read) >= FEWEST_TIMES and any(unit in SECONDS and unit not in "smdw'" for _, unit in read)
        if headed(table, "|".join([NO_TIME, *UNITS]), [i]) and "time" not in table.keys[i] and not spans:
            continue
        many = len(counts) >= FEWEST_TIMES and min(counts.values()) > 1
        even = many and len(set(counts.values())) == 1
        is_prefixed = any(len(unit) > 1 for _, unit in read)
        ways: list[dict[str, object]] = [{"time": table.title(i)}, {"time": NO_COLUMN}]
        is_course = (
            spans or (many and (is_prefixed or "series" in table.keys)) or (even and min(read)[0] == 0)
        )
        if is_course or headed(table, LIKE_TIME, [i]):
            raise unsettled(table, f"there is no `time` column, but {table.title(i)!r} may be one", *ways)
        if even:
            audit.warn(
                f"{table.source}: if {table.title(i)!r} holds times, write {table.entry.line(**ways[0])}."
            )
    return None
