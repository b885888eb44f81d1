"""Expression values on a log scale."""

import numpy as np

from priornet.model.expression import Expression
from priornet.model.request import Scale
from priornet.runtime.audit import Audit
from priornet.runtime.errors import InputError, examples

LARGEST_LOG_VALUE = 50
FEWEST_GENES_FOR_RATIOS = 10


def to_log_scale(expression: Expression, scale: Scale | None, audit: Audit) -> np.ndarray:
    source, values = expression.source, expression.values
    if np.isnan(values).all():
        raise InputError(f"{source} holds no numbers.")
    low = np.nanmin(values)
    whole = scale is None and low >= 0 and not np.any(values != np.round(values), where=~np.isnan(values))
    check_scale(source, low, np.nanmax(values), whole, scale, audit)
    if scale in (None, "log"):
        return values
    if scale == "counts":
        totals, complete = np.nansum(values, axis=0), values[(values > 0).all(axis=1)]
        values = values / size_factors(source, expression.sheet.samples, totals, complete, len(values))
    return np.log2(1 + values)


def check_scale(source: str, low: float, high: float, whole: bool, scale: Scale | None, audit: Audit) -> None:
    """From the lowest and highest value, and whether all are whole numbers."""
    if scale is None and low >= 0 and high > LARGEST_LOG_VALUE:
        if whole:
            raise InputError(
                f"{source} looks like raw counts: whole numbers up to {high:,.0f}. Set `scale: counts` to "
                "normalise library sizes and take logs, or `scale: log` to use the values as they are."
            )
        audit.warn(
            f"{source} has values up to {high:,.0f}, high for a log scale, and is used as it is. "
            "For TPM, FPKM or intensities set `scale: linear`; for estimated counts, `scale: counts`."
        )
    if scale in (None, "log"):
        return
    if low < 0:
        raise InputError(
            f"{source} has negative values, down to {low:g}, so it cannot be `scale: {scale}`. "
            "Set `scale: log` if logs were already taken."
        )
    normalised = "library sizes were normalised, then " if scale == "counts" else ""
    audit.note(f"{source}: {normalised}values became log2(1 + value).")


def size_factors(
    source: str, samples: list[str], totals: np.ndarray, complete: np.ndarray, genes: int
) -> np.ndarray:
    """The median of ratios, which a few abundant genes cannot skew; column totals for sparse counts.

    `complete` holds the rows of the genes that have no zero.
    """
    if empty := [name for name, total in zip(samples, totals, strict=True) if total == 0]:
        raise InputError(f"{source}: sample {examples(empty)} has no counts. Leave it out.")
    logs = np.log(complete)
    if len(logs) < max(FEWEST_GENES_FOR_RATIOS, genes / 100):
        return totals / np.median(totals)
    return np.exp(np.median(logs - logs.mean(axis=1, keepdims=True), axis=0))
