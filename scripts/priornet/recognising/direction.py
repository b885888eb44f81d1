"""Which way the edges of a table run, where no heading says so."""

import re
from dataclasses import dataclass

import numpy as np

from priornet.model.names import GeneIndex
from priornet.reading.table import Table, header_key
from priornet.recognising.roles import unsettled
from priornet.recognising.vocabulary import REGULATOR, TARGET
from priornet.runtime.audit import Audit

FEWEST_FOR_SHAPE = 4
"""Genes on the wider side of a network. Fewer show nothing of its direction."""


@dataclass(frozen=True)
class Side:
    """One end of every pair."""

    names: list[str]
    codes: np.ndarray


def _first_is_larger(first: float, second: float) -> bool | None:
    """None unless one is at least twice the other."""
    return bool(first > second) if 0 < max(first, second) >= 2 * min(first, second) else None


def _clues(sides: list[Side], totals: list[np.ndarray], index: GeneIndex) -> tuple[bool | None, bool | None]:
    """Whether the first side regulates: by the list of regulators, and since regulators are few.

    `totals` are the edges of each side's names.
    """
    listed = [totals[i][index.are_regulators(side.names)].sum() for i, side in enumerate(sides)]
    first, second = (int(np.count_nonzero(total)) for total in totals)
    by_shape = _first_is_larger(second, first) if max(first, second) >= FEWEST_FOR_SHAPE else None
    return _first_is_larger(*listed), by_shape


def first_regulates(table: Table, columns: list[int], index: GeneIndex, audit: Audit) -> bool:
    """By custom it does in a list without a header, and Gene1 regulates Gene2."""
    sides = [Side(*table.labels(i)) for i in columns]
    by_list, by_shape = _clues(sides, [np.bincount(side.codes) for side in sides], index)
    if by_list is not None:
        return by_list
    first, second = (table.keys[i] for i in columns)
    custom = None if any(table.header) else True
    if first[:-1] == second[:-1] and re.fullmatch("12|21|ab|ba", first[-1:] + second[-1:]):
        custom = first < second
    if len(readings := {by_shape, custom} - {None}) != 1:
        one, other = map(table.title, columns)
        ways = {"regulator": one, "target": other}, {"regulator": other, "target": one}
        raise unsettled(table, "it is not clear which column regulates", *ways)
    if custom is None:
        audit.warn(
            f"{table.source}: the column with fewer genes is taken for the regulators. Check the edges shown."
        )
    return True in readings


def rows_regulate(
    table: Table, corner: int, sides: list[Side], values: np.ndarray, index: GeneIndex, audit: Audit
) -> bool:
    """By custom they do. `values` are (rows, columns)."""
    if "regulators_in" in table.entry.says:
        return bool(table.entry.says["regulators_in"] == "rows")
    in_rows, in_columns = (index.count(side.names) > 0 for side in sides)
    if in_rows != in_columns:
        return in_columns  # only regulators may lack a row of expression
    totals = [values.sum(axis, where=values > 0) - values.sum(axis, where=values < 0) for axis in (1, 0)]
    by_list, by_shape = _clues(sides, totals, index)
    if by_list is not None:
        return by_list
    of_rows = header_key(re.split(r"[/\\]", table.header[corner])[0])  # a corner may name rows/columns
    if re.fullmatch(f"{REGULATOR}|(?!tf){TARGET}", of_rows):
        return bool(re.fullmatch(REGULATOR, of_rows))
    rows, columns = values.shape
    if rows != columns:
        shares = [index.are_regulators(side.names).mean() for side in sides]
        if shares[0] == shares[1] and rows > columns:
            doubt = f"with {rows} rows and {columns} columns it looks transposed"
            raise unsettled(table, doubt, {"regulators_in": "columns"}, {"regulators_in": "rows"})
        return bool(shares[0] >= shares[1])
    if not by_shape and not np.array_equal(values, values.T, equal_nan=True):
        taken = "rows" if by_shape is None else "columns, of which fewer have edges,"
        other = "columns" if by_shape is None else "rows"
        audit.warn(
            f"{table.source}: neither its corner nor a list of regulators shows the direction of this matrix. "
            f"Its {taken} are taken for the regulators; otherwise write {table.entry.line(regulators_in=other)}."
        )
    return by_shape is not False
