"""From values with replicates, gaps and flat genes to a Dataset."""

from collections import defaultdict

import numpy as np

from priornet.data.audit import Audit
from priornet.data.dataset import Dataset, regression_rows
from priornet.data.expression import Expression, pool
from priornet.data.samples import Sheet
from priornet.runtime.errors import InputError, examples

FEWEST_ROWS = 2
FEW_ROWS = 30


def tidy(expression: Expression, values: np.ndarray, max_missing: float, audit: Audit) -> Dataset:
    """`values` are the expression's, on a log scale. Every gene starts as a candidate regulator."""
    sheet, source = expression.sheet, expression.source
    present = ~np.isnan(values).all(axis=0)
    if not present.all():
        audit.warn(f"{source}: set aside the empty sample {examples(np.array(sheet.samples)[~present])}.")
    values, series, times = _arrange(sheet, values, np.flatnonzero(present), audit)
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
        audit.warn(
            f"With only {len(later)} {unit} the data can say little, and the prior, or chance where there is "
            "none, decides much of the answer. Compare the result with prior-only."
        )
    if times is not None and len(np.unique(np.round(times[later] - times[earlier], 6))) > 1:
        audit.note("The times are uneven: bma-adaptive models the gaps, and the other methods ignore them.")
    return Dataset(list(genes[kept]), values[kept], observed[kept], series, times, np.arange(kept.sum()))


def _arrange(
    sheet: Sheet, values: np.ndarray, used: np.ndarray, audit: Audit
) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
    """Samples in order of series and time, with those that share both averaged."""
    if sheet.times is None:
        return values[:, used], np.zeros(len(used), np.int64), None
    groups = defaultdict(list)
    for i in used:
        groups[sheet.series[i], sheet.times[i]].append(i)
    points = sorted(groups)
    arranged = values[:, [groups[point][0] for point in points]]
    for column, point in enumerate(points):
        if len(groups[point]) > 1:
            arranged[:, column] = pool(values[:, groups[point]].T)
    if len(points) < len(used):
        audit.note(
            f"{sheet.source}: replicates that are not tracked over time were averaged per time: {len(used)} "
            f"samples became {len(points)}. If each was followed over time, give each its own `series`."
        )
    labels, times = zip(*points, strict=True)
    return arranged, np.unique(labels, return_inverse=True)[1], np.array(times)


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
