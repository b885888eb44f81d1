"""Which time course each sample belongs to."""

from collections import defaultdict
from collections.abc import Sequence

from priornet.model.sheet import Sheet
from priornet.recognising.arms import labels_of, separating
from priornet.runtime.audit import Audit
from priornet.runtime.errors import examples

Course = tuple[str, ...]
"""The sheet's series label, then the value of each column that tells arms apart."""


def courses_of(sheet: Sheet, arms: Sequence[str], audit: Audit) -> list[list[Course]]:
    """Each sample has one course, unless it is the start of several."""
    assert sheet.times is not None
    times, arms = sheet.times.tolist(), separating(sheet, arms)
    if arms:
        audit.note(f"{sheet.source}: series are told apart by {examples(arms, 30)}.")
    labels = [labels_of(sheet, arm) for arm in arms]
    own: list[Course] = list(zip(sheet.followed_series, *labels, strict=True))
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
    starts = {course for course, time in zip(own, times, strict=True) if time == first}
    own_starts = any(course[0] in lasting[0] for course in starts)
    joined, openings = {}, {}
    for course in set(own) - set(later):
        fixed = [i for i, label in enumerate(course) if label in lasting[i] or (i == 0 and own_starts)]
        joined[course] = [arm for arm in later if all(arm[i] == course[i] for i in fixed)]
        if len(fixed) < len(course):
            openings[course] = [i for i in fixed if course[i]]
    # A blank, as under `perturbed` before an induction, also opens the arms that would have no start.
    started = starts.union(*joined.values())
    for course, fixed in openings.items():
        joined[course] += [
            arm for arm in later if arm not in started and all(arm[i] == course[i] for i in fixed)
        ]
    return [joined.get(course) or [course] for course in own]
