"""The sheet's columns that tell time courses apart. Samples are merged only if they are replicates."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise

from priornet.model.sheet import Sheet, one_spelling
from priornet.reading.table import header_key
from priornet.recognising.perturbed import perturbed_names
from priornet.recognising.vocabulary import ARM, BATCH, PERTURBED, TECHNICAL, TIME, TRAIT
from priornet.runtime.errors import InputError, examples


def stated_arms(sheet: Sheet, compared: Collection[str], covariates: Sequence[str] | None) -> list[str]:
    """The columns that say what was done to a sample: by their heading, or since the config names them."""
    adjusted = set(map(header_key, covariates or ()))
    asked = [sheet.heading(name, "`arms`") for name in sheet.entry.says.get("arms", ())]
    headed = [
        one for one in sheet.columns if re.fullmatch(ARM, key := header_key(one)) and key not in adjusted
    ]
    stated = {*compared, *asked, *headed, sheet.roles.get(PERTURBED)} - {sheet.roles.get("time")}
    return [one for one, cells in sheet.columns.items() if one in stated and len(set(cells)) < len(cells)]


def arm_columns(sheet: Sheet, compared: Collection[str], covariates: Sequence[str]) -> list[str]:
    """The stated ones, and those that are laid out as arms are. Any other that tells replicates apart is refused."""
    if sheet.times is None:
        return []
    arms, doubtful, names = stated_arms(sheet, compared, covariates), [], []
    stated = [sheet.followed_series, *(labels_of(sheet, arm) for arm in arms)]
    for heading in sheet.columns:
        key, labels = header_key(heading), labels_of(sheet, heading)
        if heading in (*arms, sheet.roles.get("time")):
            continue
        is_adjusted = key in (BATCH, *map(header_key, covariates))
        # A label that few samples share is a name or a measure.
        if TECHNICAL.fullmatch(key) or 2 * len(set(labels)) > len(labels) + 2:
            names += [] if is_adjusted else [heading]
            continue
        if _is_laid_out(list(zip(labels, *stated, strict=True)), sheet.times.tolist()) or (
            re.fullmatch(f"{TRAIT}|{TIME}", key) and not is_adjusted
        ):
            arms.append(heading)
        elif not is_adjusted:
            doubtful.append(heading)
    used = separating(sheet, arms)
    doubtful = [heading for heading in doubtful if _points(sheet, [*used, heading]) > _points(sheet, used)]
    if telling := [heading for heading in names if _hides_arms(sheet, heading, used)]:
        raise InputError(
            f"{sheet.source}: samples that would be averaged differ in {examples(telling)}. Add a column `condition` "
            f"that names each one's arm; or, if they are replicates, write {sheet.entry.line(ignore=telling)}."
        )
    if "series" not in sheet.roles and "arms" not in sheet.entry.says:
        doubtful += [heading for heading in arms if heading not in used and _alternates(sheet, heading, used)]
    if doubtful:
        raise InputError(
            f"{sheet.source}: samples that would form one series differ in {examples(doubtful, 30)}. If these tell "
            f"series apart, write {sheet.entry.line(arms=doubtful)}; if not, {sheet.entry.line(ignore=doubtful)}."
        )
    return arms


def labels_of(sheet: Sheet, heading: str) -> list[str]:
    if heading == sheet.roles.get(PERTURBED):
        return [",".join(perturbed_names(cell.casefold())) for cell in sheet.columns[heading]]
    labels = [label.casefold() for label in one_spelling(sheet.columns[heading])]
    times = [] if sheet.times is None else sheet.times.tolist()
    # A label such as KO_4h also holds the time, which is no part of the arm.
    is_nested = bool(times) and len(set(zip(labels, times, strict=True))) == len(set(labels))
    if is_nested and not re.fullmatch(TRAIT, header_key(heading)):
        stems = [re.sub(r"[\d.]", "", label) for label in labels]
        if len(set(zip(stems, times, strict=True))) == len(set(labels)):
            return stems
    return labels


def _hides_arms(sheet: Sheet, heading: str, arms: Sequence[str]) -> bool:
    """Whether names tell replicates apart by their heading, or by words that recur, as in WT_rep1 and KO_rep1."""
    assert sheet.times is not None
    labels = labels_of(sheet, heading)
    if re.fullmatch(f"{ARM}|{TRAIT}", header_key(heading)):
        return _points(sheet, [*arms, heading]) > _points(sheet, arms)
    words = [
        " ".join(re.findall("[a-z]{2,}", re.sub(r"rep(licate)?.?[a-z]?(?![a-z])", "", one))) for one in labels
    ]
    worded = replace(sheet, columns=sheet.columns | {heading: words})
    is_laid_out = _is_laid_out([(word,) for word in words], sheet.times.tolist())
    return is_laid_out and _points(worded, [*arms, heading]) > _points(sheet, arms)


def separating(sheet: Sheet, arms: Sequence[str]) -> list[str]:
    """A column that changes only along a series, as from `before` to `after`, must not cut it in two."""
    asked = set(map(header_key, sheet.entry.says.get("arms", ())))

    def separates(heading: str) -> bool:
        key, labels = header_key(heading), labels_of(sheet, heading)
        if key in asked or re.fullmatch(TRAIT, key):
            return len(set(zip(sheet.followed_series, labels, strict=True))) > len(set(sheet.followed_series))
        return _points(sheet, [heading]) > _points(sheet, [])

    return sorted(filter(separates, arms))


def _points(sheet: Sheet, arms: Sequence[str]) -> int:
    assert sheet.times is not None
    labels = [labels_of(sheet, arm) for arm in arms]
    return len(set(zip(sheet.followed_series, sheet.times, *labels, strict=True)))


def _alternates(sheet: Sheet, heading: str, arms: Sequence[str]) -> bool:
    """Whether a label returns along a course, as where two treatments were sampled in turn."""
    assert sheet.times is not None
    courses = defaultdict(list)
    columns = [labels_of(sheet, one) for one in (heading, *arms)]
    for _, label, *course in sorted(zip(sheet.times, *columns, strict=True)):
        courses[tuple(course)].append(label)
    return any(sum(a != b for a, b in pairwise(labels)) >= len(set(labels)) for labels in courses.values())


def _is_laid_out(labels: list[tuple[str, ...]], times: list[float]) -> bool:
    """Whether every later time has the same labels, but for lost samples. Chance seldom does that."""
    at: defaultdict[float, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for label, time in zip(labels, times, strict=True):
        at[time][label] += 1
    later = [at[time] for time in sorted(at)[1 if len(at) > 2 else 0 :]]
    fullest = max(later, key=Counter.total)
    return all(counts <= fullest for counts in later)
