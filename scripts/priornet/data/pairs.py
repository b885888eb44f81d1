"""Tables of gene pairs, given as an edge list or as a matrix."""

from dataclasses import dataclass, replace

import numpy as np

from priornet.data.audit import Audit
from priornet.data.names import LOST, GeneIndex
from priornet.data.regulons import OutsideEdges, agreed_signs
from priornet.data.table import MISSING, Table, header_key
from priornet.data.table_files import open_table
from priornet.runtime.errors import InputError, examples

REGULATOR = ("regulator", "regulators", "tf", "transcriptionfactor", "source", "from", "parent", "gene1")
TARGET = ("target", "targets", "targetgene", "to", "child", "gene2", "gene")
VALUE = ("probability", "prior", "prob", "weight", "score", "value", "confidence", "edge")
SIGNS = {"1": 1, "+1": 1, "1.0": 1, "+": 1, "-1": -1, "-1.0": -1, "-": -1, "0": 0, "0.0": 0}
SIGNS |= {"activation": 1, "activates": 1, "repression": -1, "represses": -1, "unknown": 0, "?": 0}


@dataclass(frozen=True)
class Pairs:
    """The pairs whose genes are both in the data set."""

    source: str
    regulators: np.ndarray
    targets: np.ndarray
    values: np.ndarray | None
    heading: str
    """Of the value column, or "matrix"."""
    dangling: tuple[np.ndarray, np.ndarray]
    """The regulators and the targets of pairs whose other gene is outside the data set."""
    stated_signs: np.ndarray | None = None
    outside: OutsideEdges | None = None
    respelled: tuple[int, ...] = ()
    """The genes that one column of the table lists under several names."""

    @property
    def has_negative_values(self) -> bool:
        inside = self.values is not None and (self.values < 0).any()
        return bool(inside or (self.outside and (self.outside.values < 0).any()))

    @property
    def signed_outside(self) -> OutsideEdges | None:
        """Negative values in any part of a table make all its values signs."""
        if self.outside and self.stated_signs is None and self.has_negative_values:
            return replace(self.outside, signs=np.sign(self.outside.values).astype(np.int8))
        return self.outside

    @property
    def signs(self) -> np.ndarray | None:
        """From a `sign` column, or from the values if some are negative."""
        if self.stated_signs is None and self.values is not None and self.has_negative_values:
            return np.sign(self.values).astype(np.int8)
        return self.stated_signs

    def signed_edges(self) -> tuple[np.ndarray, np.ndarray]:
        """Distinct (regulator, target) rows, without those whose value is 0; and their signs, or 0."""
        present = slice(None) if self.values is None else self.values != 0
        pairs = np.column_stack([self.regulators, self.targets])[present]
        edges, edge = np.unique(pairs, axis=0, return_inverse=True)
        signs = np.zeros(len(pairs), np.int8) if self.signs is None else self.signs[present]
        return edges, agreed_signs(edge, signs, len(edges))


def read_pairs(table: Table, index: GeneIndex, audit: Audit, with_outside: bool = False) -> Pairs:
    """`with_outside` also keeps the edges of regulators that are not in the data set."""
    if len(table.header) < 2:
        raise InputError(f"{table.source} needs two columns, regulator and target; it has only one.")
    regulator, target = table.find(REGULATOR), table.find(TARGET)
    if regulator is not None and target is not None:
        value = table.find(VALUE)
        if value is None:
            value = _first_numeric(
                table, [i for i in range(len(table.header)) if i not in (regulator, target)]
            )
        return _edge_list(table, regulator, target, value, index, audit, with_outside)
    if _is_matrix(table, index):
        return _matrix(table.with_names_first(), index, audit, with_outside)
    # SIF files put the kind of edge between the two genes.
    width = len(table.header)
    matches = [index.count([table.header[i], *table.labels(i)[0]]) for i in range(min(width, 3))]
    target = 2 if width > 2 and matches[1] == 0 < matches[2] else 1
    if index.count([table.header[0], table.header[target]]):
        table = table.with_header_as_row()
    else:
        audit.note(f"{table.source}: its first row, {examples(table.header)}, is read as a header.")
    value = _first_numeric(table, list(range(target + 1, width)))
    return _edge_list(table, 0, target, value, index, audit, with_outside)


def _first_numeric(table: Table, columns: list[int]) -> int | None:
    """The first of these columns that holds numbers, other than signs and identifiers of the evidence."""
    for column in columns:
        no_value = header_key(table.header[column]) in ("sign", "pmid", "pubmed", "year", "id")
        if not no_value and np.isfinite(table.numbers([column])[0]).any():
            return column
    return None


def _is_matrix(table: Table, index: GeneIndex) -> bool:
    if not len(table):
        return False
    if len(table.header) > 3 and index.count(table.header[1:]) > 2:
        return True
    numeric = np.isfinite(table.numbers([1])[0]).any()
    return bool(numeric and (not table.header[0] or index.count(table.labels(1)[0]) == 0))


def _edge_list(
    table: Table,
    regulator: int,
    target: int,
    value: int | None,
    index: GeneIndex,
    audit: Audit,
    with_outside: bool,
) -> Pairs:
    (regulator_names, regulator_codes), (target_names, target_codes) = map(table.labels, (regulator, target))
    if not len(table):
        raise InputError(f"{table.source} lists no pair. Add rows, or leave it out of the config.")
    index.report([*regulator_names, *target_names], table.source, audit)
    regulator_genes, target_genes = index.find(regulator_names), index.find(target_names)
    regulators, targets = regulator_genes[regulator_codes], target_genes[target_codes]
    kept = (regulators != LOST) & (targets != LOST)
    dangling = _found(regulators[~kept]), _found(targets[~kept])
    if with_outside:
        kept = (targets != LOST) & np.array([bool(name) for name in regulator_names])[regulator_codes]
    if not kept.any():
        raise InputError(
            f"{table.source}: none of its {len(table)} pairs has both genes in the data. Its regulators are "
            f"{examples(regulator_names)} and its targets {examples(target_names)}; the expression data have "
            f"{examples(index.genes)}. Use one kind of name throughout, or set `organism`."
        )
    values = None
    if value is not None:
        numbers, bad = table.numbers([value])
        if bad.any():
            rows = [f"{a} -> {b}" for a, b in zip(table.text(regulator), table.text(target), strict=True)]
            cells = table.describe_cells(bad, [value], rows)
            raise InputError(f"{table.source}: not a finite number: {cells}. Correct these cells.")
        kept &= ~np.isnan(numbers[:, 0])
        if not kept.any():
            raise InputError(
                f"{table.source}: the column '{table.header[value]}' is empty. Fill it in or remove it."
            )
        values = numbers[:, 0]
    heading = "" if value is None else header_key(table.header[value])
    sign = table.find(["sign"])
    signs = None if sign is None else _signs(table, sign)
    lost, kept = np.flatnonzero(kept & (regulators == LOST)), kept & (regulators != LOST)
    outside = _outside(
        regulator_names,
        regulator_codes[lost],
        targets[lost],
        np.ones(len(lost)) if values is None else values[lost],
        index,
    )
    if outside and signs is not None:
        outside = replace(outside, signs=signs[lost])
    return Pairs(
        table.source,
        regulators[kept],
        targets[kept],
        None if values is None else values[kept],
        heading,
        dangling,
        None if signs is None else signs[kept],
        outside,
        (*_recurring(regulator_genes), *_recurring(target_genes)),
    )


def _recurring(genes: np.ndarray) -> list[int]:
    return np.flatnonzero(np.bincount(genes[genes != LOST]) > 1).tolist()


def _outside(
    names: list[str], regulators: np.ndarray, targets: np.ndarray, values: np.ndarray, index: GeneIndex
) -> OutsideEdges | None:
    """`regulators` are places in `names`."""
    if not len(targets):
        return None
    present, regulators = np.unique(regulators, return_inverse=True)
    outsiders = [index.outsider(names[i]) for i in present]
    return OutsideEdges(outsiders, regulators, targets, values, np.zeros(len(values), np.int8))


def _signs(table: Table, column: int) -> np.ndarray:
    labels, codes = table.labels(column)
    meanings = dict.fromkeys(MISSING.to_pylist(), 0) | SIGNS
    keys = [label.casefold().replace("\u2212", "-").replace(",", ".") for label in labels]
    if unknown := [label for label, key in zip(labels, keys, strict=True) if key not in meanings]:
        raise InputError(
            f"{table.source}: the column '{table.header[column]}' has {examples(unknown)}. "
            "Write 1 for activation, -1 for repression, and 0 or nothing where it is not known."
        )
    return np.array([meanings[key] for key in keys], np.int8)[codes]


def _matrix(table: Table, index: GeneIndex, audit: Audit, with_outside: bool) -> Pairs:
    source, row_names = table.source, table.text(0)
    columns = [
        i for i in range(1, len(table.header)) if not table.is_text(i) or index.count([table.header[i]])
    ]
    column_names = [table.header[i] for i in columns]
    index.report([*row_names, *column_names], source, audit)
    values, bad = table.numbers(columns)
    if bad.any():
        cells = table.describe_cells(bad, columns, row_names)
        raise InputError(f"{source}: not a finite number: {cells}. Correct these cells.")
    rows, across = index.find(row_names), index.find(column_names)
    no_rows, no_columns = (rows == LOST).all(), (across == LOST).all()
    # An edge list that lacks its regulators is no matrix of regulators called `probability` and `sign`.
    lacks_a_column = no_columns and table.find([*VALUE, "sign"]) is not None
    if lacks_a_column or ((no_rows or no_columns) and not with_outside):
        raise InputError(
            f"{source} is read as a matrix, but its rows ({examples(row_names)}) and columns "
            f"({examples(table.header[1:])}) do not both name genes such as {examples(index.genes)}."
        )
    if no_columns or (not no_rows and _is_transposed(values, rows, across, index.regulators, source)):
        shown = "only its rows name genes, which" if no_columns else "the regulator list"
        audit.note(f"{source}: {shown} shows that this matrix is transposed: column regulates row.")
        values, rows, across, row_names = values.T, across, rows, column_names
    else:
        audit.note(f"{source}: read as a matrix in which row regulates column.")
    kept = (rows != LOST)[:, None] & (across != LOST) & ~np.isnan(values)
    sources, targets = (np.broadcast_to(genes, kept.shape)[kept] for genes in (rows[:, None], across))
    pairs = Pairs(source, sources, targets, values[kept], "matrix", (_found(rows), _found(across)))
    if not with_outside:
        return pairs
    lost = (rows == LOST) & np.array([bool(name) for name in row_names])
    row, column = np.nonzero(lost[:, None] & (across != LOST) & (values != 0) & ~np.isnan(values))
    return replace(pairs, outside=_outside(row_names, row, across[column], values[row, column], index))


def _is_transposed(
    values: np.ndarray, rows: np.ndarray, across: np.ndarray, regulators: np.ndarray | None, source: str
) -> bool:
    if regulators is None:
        if len(rows) > len(across):
            raise InputError(
                f"{source} has {len(rows)} rows and {len(across)} columns, so it looks transposed: row must "
                "regulate column. Transpose it, or give `regulators`, which shows which way it runs."
            )
        return False
    weight = np.abs(np.nan_to_num(values))
    by_row = weight.sum(axis=1)[np.isin(rows, regulators)].sum()
    by_column = weight.sum(axis=0)[np.isin(across, regulators)].sum()
    if values.shape[0] != values.shape[1]:
        return bool(np.isin(across, regulators).mean() > np.isin(rows, regulators).mean())
    # A square matrix lists every gene both ways, so only where its weight lies can tell.
    return bool(by_column > 0.9 * weight.sum() and by_row < by_column / 2)


def _found(genes: np.ndarray) -> np.ndarray:
    return np.setdiff1d(genes, [LOST])


def read_evidence(paths: dict[str, str], index: GeneIndex, audit: Audit) -> dict[str, Pairs]:
    """The user's features for regulatory potentials. Those that cannot be read become problems of the audit."""
    tables = {}
    for name, path in paths.items():
        with audit.collecting():
            tables[name] = read_pairs(open_table(path, "evidence", audit), index, audit)
    return tables
