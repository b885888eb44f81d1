"""From values with replicates, gaps and flat genes to an Experiment."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from priornet.model.experiment import Experiment, Membership, regression_rows
from priornet.model.request import Request
from priornet.model.sheet import Sheet
from priornet.preparing.measurements import Measurements
from priornet.preparing.repeats import pool
from priornet.recognising.arms import stated_arms
from priornet.recognising.courses import courses_of
from priornet.recognising.design import read_design
from priornet.recognising.units import are_cells
from priornet.runtime.audit import Audit
from priornet.runtime.errors import InputError, examples

FEWEST_ROWS = 2
FEW_ROWS = 30
FEWEST_SEEN = 5
"""Samples in which a mostly absent gene must be seen. With fewer, one shared sample makes a perfect match."""


def tidy(measured: Measurements, request: Request, audit: Audit) -> Experiment:
    expression, values = measured.expression, measured.expression.values
    sheet, source, max_missing = expression.sheet, expression.source, request.max_missing
    present = ~np.isnan(values).all(axis=0)
    if not present.all():
        audit.warn(f"{source}: set aside the empty sample {examples(np.array(sheet.samples)[~present])}.")
        sheet, values = sheet.take(np.flatnonzero(present).tolist()), values[:, present]
    by_sample = values
    values, series, times, membership = _arrange(sheet, by_sample, measured, audit)
    earlier, later = regression_rows(series, times)
    unit = "samples" if times is None else "transitions"
    if len(later) < FEWEST_ROWS:
        raise InputError(
            f"{sheet.source} gives {len(later)} {unit}, and at least {FEWEST_ROWS} are needed. "
            "Add samples or time points; for steady-state data, remove the time column."
        )

    observed = ~np.isnan(values)
    sparse = (1 - observed.mean(axis=1) > max_missing + 1e-9) | ~observed.any(axis=1)
    values = _fill_gaps(values, observed, ~sparse, series, times)
    flat = ~sparse & (_is_flat(values[:, earlier]) | _is_flat(values[:, later]))
    genes = np.array(expression.genes, object)
    reasons = {
        f"over {max_missing:.0%} of their values are missing (the setting `max_missing`)": sparse,
        "they are constant" + ("" if times is None else ", at least after lagging"): flat,
    }
    for reason, mask in reasons.items():
        if mask.any():
            audit.warn(f"{source}: set aside {mask.sum()} genes as {reason}: {examples(genes[mask], 20)}.")
            audit.names += [(source, gene, "set aside", reason) for gene in genes[mask]]
    kept = ~sparse & ~flat
    if kept.sum() < 2:
        raise InputError(
            f"{source}: {kept.sum()} of its {len(genes)} genes vary and have enough values; a network needs 2."
        )
    if gaps := (~observed[kept]).sum():
        how = "with the gene's mean" if times is None else "by interpolation along time"
        audit.note(f"{source}: filled {gaps} missing values {how}.")
    courses = "" if times is None else f" in {series.max() + 1} series"
    audit.note(f"{kept.sum()} genes and {len(later)} {unit}{courses} go into the models.")
    if len(later) < FEW_ROWS:
        steps = "" if times is None else " (steps from one time to the next)"
        audit.warn(
            f"With only {len(later)} {unit}{steps} the data can say little about edges, beyond which targets move "
            "with a driver. Compare the network with prior-only."
        )
    if times is not None and len(np.unique(np.round(times[later] - times[earlier], 6))) > 1:
        audit.note("The times are uneven: bma-adaptive models the gaps, and the other methods ignore them.")
    names, values = list(genes[kept]), values[kept]
    if times is not None:
        by_sample = np.where(np.isnan(by_sample[kept]), values[:, membership.first_points()], by_sample[kept])
    else:
        by_sample = values
    cells = measured.cells
    if cells and not kept.all():
        cells = replace(cells, values=cells.values[:, np.flatnonzero(kept)])
    sizes = None
    if measured.is_single_cell or are_cells(sheet, by_sample):
        sizes = np.bincount(cells.pools) if cells else np.ones(len(sheet.samples))
    arms = [*measured.arms, *stated_arms(sheet, (), request.adjusted_for)]
    return Experiment(
        genes=names,
        symbols=names,
        values=values,
        observed=observed[kept],
        series=series,
        times=times,
        sheet=sheet,
        membership=membership,
        sample_values=by_sample,
        design=read_design(sheet, request, measured.comparisons, arms, sizes, audit),
        measurable=_measurable(by_sample, genes[kept], source, audit),
        cells=cells,
    )


def _measurable(values: np.ndarray, genes: np.ndarray, source: str, audit: Audit) -> np.ndarray:
    seen = (values > values.min(axis=1, keepdims=True)).sum(axis=1)
    rare = (seen < FEWEST_SEEN) & (2 * seen < values.shape[1])
    if rare.any():
        reason = f"they are at their lowest value in most samples, and above it in under {FEWEST_SEEN}"
        audit.warn(
            f"{source}: bma-adaptive and bn-adaptive set aside the values of {rare.sum()} genes, whose edges "
            f"then rest on the prior, as {reason}: {examples(genes[rare], 20)}."
        )
        audit.names += [(source, gene, "too sparse", reason) for gene in genes[rare]]
    return ~rare


def _arrange(
    sheet: Sheet, values: np.ndarray, measured: Measurements, audit: Audit
) -> tuple[np.ndarray, np.ndarray, np.ndarray | None, Membership]:
    """The points' values, series and times, and their samples."""
    used = np.arange(len(sheet.samples))
    weights = np.bincount(measured.cells.pools) if measured.cells else np.ones(len(used))
    if sheet.times is None:
        return values[:, used], np.zeros(len(used), np.int64), None, Membership(used, used, weights)
    groups = defaultdict(list)
    for i, courses in enumerate(courses_of(sheet, measured.arms, audit)):
        for course in courses:
            groups[course, sheet.times[i]].append(i)
    points = sorted(groups)
    members = sorted((i, column) for column, point in enumerate(points) for i in groups[point])
    samples, columns = np.array(members).T
    membership = Membership(samples, columns, weights[samples])
    if measured.cells:
        arranged = membership.means(values)
    else:
        arranged = values[:, [groups[point][0] for point in points]]
        for column, point in enumerate(points):
            if len(groups[point]) > 1:
                arranged[:, column] = pool(values[:, groups[point]].T)
    if len(points) < len(samples):
        audit.note(
            f"{sheet.source}: replicates that are not tracked over time were averaged per time: {len(used)} "
            f"samples became {len(points)}, and their spread tells bma-adaptive the noise. If each"
            " was followed over time, give each its own `series`."
        )
    labels, times = zip(*points, strict=True)
    number = {course: i for i, course in enumerate(dict.fromkeys(labels))}
    return arranged, np.array([number[course] for course in labels]), np.array(times), membership


def _fill_gaps(
    values: np.ndarray, observed: np.ndarray, wanted: np.ndarray, series: np.ndarray, times: np.ndarray | None
) -> np.ndarray:
    for gene in np.flatnonzero(wanted & ~observed.all(axis=1)):
        row, seen = values[gene], observed[gene]
        row[~seen] = row[seen].mean()
        if times is not None:
            for label in np.intersect1d(series[~seen], series[seen]):
                gaps, anchors = (series == label) & ~seen, (series == label) & seen
                row[gaps] = np.interp(times[gaps], times[anchors], row[anchors])
    return values


def _is_flat(values: np.ndarray) -> np.ndarray:
    return np.ptp(values, axis=1) <= 1e-12 * np.abs(values).max(axis=1)
