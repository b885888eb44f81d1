"""Which columns of a table of gene pairs name the regulators and the targets."""

import re

from priornet.model.names import LOST, GeneIndex
from priornet.reading.table import NUMBER, Table
from priornet.recognising.roles import choose, headed, unsettled
from priornet.recognising.vocabulary import REGULATOR, TARGET
from priornet.runtime.audit import Audit

MOST_LISTING_COLUMNS = 2
SAME_NAMING = 0.9
"""Of the rows where two columns both name a gene, the share that agree if one is the other's id or symbol."""


def gene_columns(table: Table, index: GeneIndex) -> list[int]:
    """Of two that name the same genes, the one with a telling heading, or with more matches."""
    columns, telling = range(len(table.header)), headed(table, f"{REGULATOR}|{TARGET}")
    words = list(table.text_columns)
    if len(words) < MOST_LISTING_COLUMNS:  # numbers may be Entrez ids
        words += [
            i for i in telling or columns[:2] if all(re.fullmatch(r"[1-9]\d*", n) for n in table.labels(i)[0])
        ]
    found = {i: index.find(table.labels(i)[0]) for i in words}
    ranked = sorted(found, key=lambda i: (i not in telling, -(found[i] != LOST).sum(), table.header[i], i))
    kept: list[int] = []

    def repeats(one: int, other: int) -> bool:
        first, second = (found[i][table.labels(i)[1]] for i in (one, other))
        both = (first != LOST) & (second != LOST)
        opposed = headed(table, REGULATOR, [one, other]) and headed(table, TARGET, [one, other])
        return not opposed and (both & (first == second)).sum() > SAME_NAMING * both.sum()

    for column in ranked:
        if (found[column] != LOST).any() and not any(repeats(column, other) for other in kept):
            kept.append(column)
    return sorted(kept)


def is_matrix(table: Table, genes: list[int], index: GeneIndex) -> bool:
    """`genes` are the gene columns."""
    if table.entry.says.keys() & {"regulator", "target", "regulators_in"}:
        return "regulators_in" in table.entry.says
    numeric = [name for i, name in enumerate(table.header) if i not in genes and not table.is_text(i)]
    if named := index.count(numeric):
        return named > MOST_LISTING_COLUMNS or len(genes) < MOST_LISTING_COLUMNS
    # Regulators need no row of expression, so the headings may name no gene.
    return len(numeric) == len(table.header) - 1 > 0 and not headed(table, "probability|sign|weight|score")


def has_header(table: Table, index: GeneIndex) -> bool:
    """A first row is one of data if it names a gene, holds a number, or recurs below."""
    said = [table.entry.says.get(role, "") for role in ("regulator", "target", "value", "sign")]
    if any(name in table.header for name in map(str, said) if name and not name.isdecimal()):
        return True
    if any(not index.knows(table.header[i]) for i in headed(table, f"{REGULATOR}|{TARGET}")):
        return True
    return not any(
        index.knows(name)
        or re.fullmatch(NUMBER, name)
        or (name and table.is_text(i) and name in table.labels(i)[0])
        for i, name in enumerate(table.header)
    )


def list_columns(table: Table, genes: list[int], index: GeneIndex) -> tuple[int, int, bool]:
    """The two ends, and whether the user or a heading says that the first regulates the second."""
    regulator = choose(table, "regulator", headed(table, REGULATOR, genes) or headed(table, "regulator"))
    target = choose(table, "target", headed(table, TARGET, genes))
    rest = [i for i in genes if i not in (regulator, target)]
    if regulator is None and target is None and len(rest) == MOST_LISTING_COLUMNS:
        return rest[0], rest[1], False
    if target is None and (regulator is not None or len(rest) < MOST_LISTING_COLUMNS):
        target = choose(table, "target", rest or headed(table, f"{TARGET}|gene"))
    if regulator is None and target is not None:
        unmeasured = headed(table, REGULATOR) if any(table.header) else [0]
        regulator = choose(table, "regulator", [i for i in rest if i != target] or unmeasured)
    if regulator is None or target is None or regulator == target:
        if not genes:
            index.report([*table.labels(0)[0], *table.labels(1)[0]], table.source, Audit())
        first, second, *_ = map(table.title, dict.fromkeys([*genes, 0, 1]))
        doubt = "it is not clear which columns are the regulator and the target"
        raise unsettled(table, doubt, {"regulator": first, "target": second})
    return regulator, target, True
