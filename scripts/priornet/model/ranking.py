"""Rows in order of several keys, of which the first decides most. Higher is better."""

from collections.abc import Callable

import numpy as np

DECIMALS = 13
"""Rounding error must not decide what the next key should."""
OfRows = Callable[[np.ndarray], np.ndarray]


def by_size(values: OfRows) -> OfRows:
    return lambda rows: np.abs(values(rows)).round(DECIMALS)


def best_first(keys: list[np.ndarray]) -> np.ndarray:
    """Rows that tie on every key keep their order. Only ties go through lexsort, which is ten times slower."""
    order = np.argsort(-keys[0])
    first = keys[0][order]
    equal = first[1:] == first[:-1]
    tied = np.flatnonzero(np.append(equal, False) | np.append(False, equal))
    rows = np.sort(order[tied])
    order[tied] = rows[np.lexsort([-key[rows] for key in reversed(keys)])]
    return order


def best_few(rows: np.ndarray, keys: list[OfRows], count: int) -> np.ndarray:
    """The first `count` of that order, unsorted. A key is asked only about the rows that tie for the last place."""
    if len(rows) <= count or not keys:
        return rows[:count]
    values = keys[0](rows)
    last = np.partition(values, -count)[-count]
    sure = rows[values > last]
    return np.append(sure, best_few(rows[values == last], keys[1:], count - len(sure)))
