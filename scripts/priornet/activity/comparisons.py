"""The comparisons that an experiment's design and contrasts call for, each with its signature."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from priornet.activity.linear_model import Question, signatures
from priornet.model.contrast import Contrast
from priornet.model.design import SampleDesign
from priornet.model.experiment import Experiment
from priornet.model.factors import first_of, levels, varies_within
from priornet.model.signature import Signature


@dataclass(frozen=True)
class Comparison:
    kind: Literal["contrast", "group", "other"]
    """The others, between times or arms, count only toward the drivers."""
    signature: Signature
    contrast: str = ""
    group: str | None = None
    time: float = np.nan
    allowance: float = 1.0
    """Its share of the false discoveries that are allowed. A contrast or a factor has 1 in all."""

    @property
    def is_overall(self) -> bool:
        return self.group is None and bool(np.isnan(self.time))


def comparisons_of(experiment: Experiment) -> list[Comparison]:
    values, design, found = experiment.sample_values, experiment.design, []
    for name, contrast in design.contrasts.items():
        overall, *parts = _of_contrast(values, design, contrast)
        found.append(replace(overall, contrast=name, allowance=0.5 if parts else 1))
        found += [replace(part, contrast=name, allowance=0.5 / len(parts)) for part in parts]
    # A contrast says which arms matter.
    for factor in design.factors:
        if factor is design.groups or factor is design.times or not design.contrasts:
            found += _of_factor(values, design, factor)
    return found


def _of_factor(values: np.ndarray, design: SampleDesign, factor: np.ndarray) -> list[Comparison]:
    others = [one for one in design.factors if one is not factor]
    each = signatures(values, design, Question(np.arange(len(factor)), levels(factor), strata=others))
    kind: Literal["group", "other"] = "group" if factor is design.groups else "other"
    return [
        Comparison(kind, signature, group=str(label), allowance=1 / len(each))
        for label, signature in zip(np.unique(factor), each, strict=True)
    ]


def _of_contrast(values: np.ndarray, design: SampleDesign, contrast: Contrast) -> Iterator[Comparison]:
    """Overall, then at each time and in each group that has all its conditions."""
    compared = [contrast, *filter(None, [contrast.between])]
    chosen = design.samples_in(contrast)
    sides = [design.arms[one.column] == one.case for one in compared]
    conditions = sum(side * 2**i for i, side in enumerate(sides))
    assert isinstance(conditions, np.ndarray)
    signs = np.array([[1.0, -1, -1, 1]] if contrast.between else [[-1.0, 1]])

    def complete(rows: np.ndarray, strata: np.ndarray) -> np.ndarray:
        """Those of the rows whose stratum has every condition."""
        return rows[np.bincount(strata[first_of(levels(strata, conditions[rows]))])[strata] == signs.size]

    def question(rows: np.ndarray) -> Question:
        strata: list[np.ndarray] = []
        for factor in design.factors:
            # A factor that only repeats the conditions leaves no complete stratum, and is passed over.
            if len(kept := complete(rows, levels(*(one[rows] for one in (*strata, factor))))):
                rows, strata = kept, [*strata, factor]
        crossed = [side[rows] for side in sides] if contrast.between else []
        return Question(rows, conditions[rows], signs, [one[rows] for one in strata], crossed)

    def parts(factor: np.ndarray | None) -> dict:
        if factor is None:
            return {}
        rows = complete(whole.rows, levels(factor[whole.rows]))
        return {one: rows[factor[rows] == one] for one in np.unique(factor[rows]).tolist()}

    whole = question(np.flatnonzero(chosen))
    yield Comparison("contrast", signatures(values, design, whole)[0])
    if times := parts(design.times):
        assert design.times is not None
        time = levels(design.times[whole.rows])
        if design.units is None or varies_within(levels(design.units[whole.rows]), time).any():
            each = [signatures(values, design, question(rows))[0] for rows in times.values()]
        else:  # the samples were harvested separately, so all times tell the same noise
            by_time = np.kron(np.eye(len(times)), signs)
            each = signatures(
                values, design, replace(whole, conditions=levels(time, whole.conditions), contrasts=by_time)
            )
        yield from (Comparison("contrast", one, time=at) for at, one in zip(times, each, strict=True))
    if design.groups_heading not in contrast.headings:
        for group, rows in parts(design.groups).items():
            yield Comparison("contrast", signatures(values, design, question(rows))[0], group=group)
