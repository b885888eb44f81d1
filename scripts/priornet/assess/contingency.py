"""The 2 x 2 table of a selected network against a reference, and the papers' figures from it."""

from math import erfc, sqrt

from priornet.assess.curves import ratio


def chi_square(a: int, b: int, c: int, d: int, yates: bool = False) -> tuple[float, float]:
    """Pearson's statistic for the rows [a, b] and [c, d], and its p-value."""
    a, b, c, d = int(a), int(b), int(c), int(d)  # numpy's integers would overflow
    total = a + b + c + d
    excess = max(abs(a * d - b * c) - yates * total / 2, 0)
    statistic = ratio(total * excess**2, (a + b) * (c + d) * (a + c) * (b + d))
    return statistic, erfc(sqrt(statistic / 2))


def contingency(tp: int, fp: int, fn: int, tn: int) -> dict[str, float]:
    """`tpr` is the papers' name for precision."""
    statistic, p_value = chi_square(tp, fp, fn, tn)
    return {
        "tp": tp,
        "fp": fp,
        "fn": fn,
        "tpr": ratio(tp, tp + fp),
        "misclassified": fp + fn,
        "oe": ratio(tp * (tp + fp + fn + tn), (tp + fp) * (tp + fn)),
        "chi2": statistic,
        "p_value": p_value,
    }
