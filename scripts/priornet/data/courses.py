"""Which time course each sample belongs to, from all the columns that describe it."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from priornet.data.audit import Audit
from priornet.data.perturbed import perturbed_names
from priornet.data.samples import CONDITION, PERTURBED, SERIES, TIME, Sheet, is_numeric, one_spelling
from priornet.data.table import header_key
from priornet.runtime.errors import examples

Course = tuple[str, ...]
"""The sheet's series label, then the value of each column that tells arms apart."""
ARM = (*CONDITION, *PERTURBED, "arm", "diet", "dose", "concentration", "stimulus", "tissue", "celltype")
TECHNICAL = re.compile(
    r"(.*batch|lane|flowcell|plate|well|run|library|operator|.*date|barcode|index|rin|qc|notes?|comments?"
    r"|(bio|biological|tech|technical)?rep(licate)?)(id|no|number)?"
)
LABELS_OF_REPLICATES = re.compile(r"(animal|mouse|rat|plant|fish|cage)(id|no|number)?")
"""Animals 1 to 3 of one time are seldom those of the next."""
FOLLOWED_SHARE = 0.9
"""Of the later samples, those whose label recurs at another time, if the column describes time courses."""


def stated_arms(sheet: Sheet, compared: Collection[str], covariates: Sequence[str] | None) -> list[str]:
    """The columns that say what was done to a sample: by their heading, or since they are compared."""
    adjusted = set(map(header_key, covariates or ()))
    return [
        heading
        for heading, cells in sheet.columns.items()
        if header_key(heading) not in TIME
        and len(set(cells)) < len(cells)
        and (heading in compared or (header_key(heading) in ARM and header_key(heading) not in adjusted))
    ]


def arm_columns(sheet: Sheet, compared: Collection[str], covariates: Sequence[str] | None) -> list[str]:
    """The stated ones, and any other column whose labels are followed over time."""
    if sheet.times is None:
        return []
    stated = stated_arms(sheet, compared, covariates)
    skipped = {*map(header_key, covariates or ()), *TIME, *SERIES}
    found = []
    for heading in sheet.columns:
        key = header_key(heading)
        if heading in stated:
            found.append(heading)
        elif key in skipped or TECHNICAL.fullmatch(key) or LABELS_OF_REPLICATES.fullmatch(key):
            continue
        elif _is_followed(_labels(sheet, heading), sheet.times):
            found.append(heading)
    return found


def _labels(sheet: Sheet, heading: str) -> list[str]:
    if header_key(heading) in PERTURBED:
        return [",".join(perturbed_names(cell.casefold())) for cell in sheet.columns[heading]]
    return [label.casefold() for label in one_spelling(sheet.columns[heading])]


def _is_followed(labels: list[str], times: np.ndarray) -> bool:
    seen: defaultdict[str, Counter[float]] = defaultdict(Counter)
    for label, time in zip(labels, times.tolist(), strict=True):
        seen[label][time] += 1
    first, later = times.min(), np.unique(times)[1:]
    arms = [counts for counts in seen.values() if set(counts) != {first}]
    if is_numeric(labels):
        # A measured number recurs by chance. Only one that was set recurs as often at every time.
        return all(len({counts[time] for time in later}) == 1 and len(counts) > 1 for counts in arms)
    followed = sum(counts.total() for counts in arms if len(counts) > 1)
    return followed >= FOLLOWED_SHARE * sum(counts.total() for counts in arms)


def courses_of(sheet: Sheet, arms: Sequence[str], audit: Audit) -> list[list[Course]]:
    """Each sample has one course, unless it is the start of several."""
    assert sheet.times is not None
    times, series = sheet.times.tolist(), sheet.series
    if len(set(zip(series, times, strict=True))) == len(set(series)):
        series = [""] * len(times)  # no label is followed over time
    points = len(set(zip(series, times, strict=True)))
    # A column that changes only along a series, as from `before` to `after`, must not cut it in two.
    columns = {heading: _labels(sheet, heading) for heading in sorted(arms)}
    columns = {
        heading: labels
        for heading, labels in columns.items()
        if len(set(zip(series, times, labels, strict=True))) > points
    }
    if columns:
        audit.note(f"{sheet.source}: series are told apart by {examples(columns, 30)}.")
    own: list[Course] = list(zip(series, *columns.values(), strict=True))
    courses = _with_shared_start(own, times)
    if shared := [name for name, one, used in zip(sheet.samples, own, courses, strict=True) if used != [one]]:
        audit.note(f"{sheet.source}: {examples(shared)} belong to no arm, and are the start of each.")
    _warn_of_lone_times(sheet.source, courses, times, audit)
    return courses


def _warn_of_lone_times(source: str, courses: list[list[Course]], times: list[float], audit: Audit) -> None:
    seen = defaultdict(set)
    for own, time in zip(courses, times, strict=True):
        for course in own:
            seen[course].add(time)
    if lone := sorted(", ".join(filter(None, course)) for course in seen if len(seen[course]) == 1):
        audit.warn(
            f"{source}: the series {examples(lone)} have one time each, and so no change to learn from. "
            "If they belong to another series, check the spelling of their labels."
        )


def _with_shared_start(own: list[Course], times: list[float]) -> list[list[Course]]:
    """A label that only the first time has, such as `untreated`, stands for every label of its column."""
    first = min(times)
    later = sorted({course for course, time in zip(own, times, strict=True) if time > first})
    if not later:
        return [[course] for course in own]
    lasting = [set(labels) for labels in zip(*later, strict=True)]
    # Where other series have their own start, one that ends at the first time has only dropped out.
    own_starts = any(
        course[0] in lasting[0] for course, time in zip(own, times, strict=True) if time == first
    )
    joined, openings = {}, {}
    for course in set(own) - set(later):
        fixed = [i for i, label in enumerate(course) if label in lasting[i] or (i == 0 and own_starts)]
        joined[course] = [arm for arm in later if all(arm[i] == course[i] for i in fixed)]
        if len(fixed) < len(course):
            openings[course] = [i for i in fixed if course[i]]
    # A blank, as under `perturbed` before an induction, also opens the arms that would have no start.
    started = {course for course, time in zip(own, times, strict=True) if time == first}.union(
        *joined.values()
    )
    for course, fixed in openings.items():
        joined[course] += [
            arm for arm in later if arm not in started and all(arm[i] == course[i] for i in fixed)
        ]
    return [joined.get(course) or [course] for course in own]
