"""Tables of gene pairs, given as an edge list or as a matrix."""

import re
from dataclasses import dataclass, replace
from itertools import compress, islice

import numpy as np

from priornet.model.names import LOST, GeneIndex
from priornet.model.regulons import Citations, OutsideEdges, agreed_signs
from priornet.reading.entry import Entry
from priornet.reading.table import Table
from priornet.recognising.direction import Side, first_regulates, rows_regulate
from priornet.recognising.pair_columns import gene_columns, has_header, is_matrix, list_columns
from priornet.recognising.pair_values import (
    Purpose,
    as_numbers,
    meaning_of,
    read_papers,
    read_signs,
    value_column,
)
from priornet.recognising.roles import roles_note, unsettled
from priornet.recognising.vocabulary import Meaning
from priornet.runtime.audit import Audit
from priornet.runtime.errors import InputError, examples

SIGNIFICANT = 0.05


@dataclass(frozen=True)
class Pairs:
    """The pairs whose genes are both in the data set."""

    entry: Entry
    regulators: np.ndarray
    targets: np.ndarray
    values: np.ndarray
    """1 where the table has none."""
    meaning: Meaning | None
    signs: np.ndarray | None
    dangling: tuple[np.ndarray, np.ndarray]
    """The regulators and the targets of pairs whose other gene is outside the data set."""
    outside: OutsideEdges | None
    respelled: np.ndarray
    """The genes that one side of the table lists under several names."""
    citations: Citations | None

    def signed_edges(self) -> tuple[np.ndarray, np.ndarray]:
        """Distinct (regulator, target) rows, without those whose value is 0; and their signs, or 0."""
        present = self.values != 0
        pairs = np.column_stack([self.regulators, self.targets])[present]
        edges, edge = np.unique(pairs, axis=0, return_inverse=True)
        signs = np.zeros(len(pairs), np.int8) if self.signs is None else self.signs[present]
        return edges, agreed_signs(edge, signs, len(edges))


@dataclass(frozen=True)
class Listing:
    """Every pair of a table, under the table's own names."""

    regulators: Side
    targets: Side
    values: np.ndarray
    meaning: Meaning | None
    signs: np.ndarray | None = None
    papers: np.ndarray | None = None


def read_pairs(
    table: Table, index: GeneIndex, purpose: Purpose, audit: Audit, with_outside: bool = False
) -> Pairs:
    """`with_outside` also keeps the edges of regulators that are not in the data set."""
    if len(table.header) < 2:
        raise InputError(f"{table.source} needs two columns, regulator and target; it has only one.")
    genes = gene_columns(table, index)
    if len(table) and is_matrix(table, genes, index):
        listing = _matrix(table, genes, index, audit)
    else:
        if not has_header(table, index):
            table = table.with_header_as_row()
            genes = gene_columns(table, index)
        listing = _edge_list(table, genes, index, purpose, audit)
    return _matched(_with_meaning(listing, table, purpose, audit), table.entry, index, with_outside, audit)


def _edge_list(table: Table, genes: list[int], index: GeneIndex, purpose: Purpose, audit: Audit) -> Listing:
    if not len(table):
        raise InputError(f"{table.source} lists no pair. Add rows, or leave it out of the config.")
    regulator, target, is_stated = list_columns(table, genes, index)
    directed = table.entry.says.get("directed", True)
    if directed and not is_stated and not first_regulates(table, [regulator, target], index, audit):
        regulator, target = target, regulator
    others = [i for i in range(len(table.header)) if i not in (regulator, target, *genes)]
    sign, signs = read_signs(table, others)
    value = value_column(table, [i for i in others if i != sign], purpose, audit)
    audit.note(roles_note(table, regulator=regulator, target=target, value=value, sign=sign))
    sides = Side(*table.labels(regulator)), Side(*table.labels(target))
    papers = read_papers(table, [i for i in others if i != value]) if purpose == "prior" else None
    if value is None:
        return Listing(*sides, np.ones(len(table)), None, signs, papers)
    values = as_numbers(table, value) if table.is_text(value) else None
    if values is None:
        values = _numbers(table, [value], regulator)[:, 0]
    return Listing(*sides, values, meaning_of(table, value), signs, papers)


def _numbers(table: Table, columns: list[int], names: int) -> np.ndarray:
    values, bad = table.numbers(columns)
    if bad.any():
        cells = table.describe_cells(bad, columns, table.text(names))
        raise InputError(f"{table.source}: not a finite number: {cells}. Correct these cells.")
    return values


def _matrix(table: Table, genes: list[int], index: GeneIndex, audit: Audit) -> Listing:
    words = [i for i in table.text_columns if not index.count([table.header[i]])]
    corner = (genes or words or [0])[0]
    columns = [i for i in range(len(table.header)) if i not in (corner, *words)]
    values = _numbers(table, columns, corner)
    rows, across = np.indices(values.shape, np.int32).reshape(2, -1)
    sides = [Side(table.text(corner), rows), Side([table.header[i] for i in columns], across)]
    forward = rows_regulate(table, corner, sides, values, index, audit)
    way = "row regulates column" if forward else "column regulates row"
    audit.note(f"{table.source}: read as a matrix in which {way}.")
    regulators, targets = sides if forward else sides[::-1]
    return Listing(regulators, targets, values.ravel(), meaning_of(table, None))


def _with_meaning(listing: Listing, table: Table, purpose: Purpose, audit: Audit) -> Listing:
    """Negative values become signs, and a p-value of 0 is never taken for no edge."""
    values = listing.values
    if listing.meaning == "p-value":
        if (values < 0).any() or (values > 1).any():
            raise unsettled(table, "its p-values are not all between 0 and 1", {"meaning": "score"})
        if purpose == "prior" and "meaning" not in table.entry.says and not (values <= SIGNIFICANT).any():
            doubt = f"no p-value is under {SIGNIFICANT}, so they may be probabilities"
            raise unsettled(table, doubt, {"meaning": "probability"}, {"meaning": "p-value"})
        if purpose == "edges" and (values > SIGNIFICANT).any():
            doubt = f"pairs with a p-value over {SIGNIFICANT} may be no edges. Remove them, or keep all"
            raise unsettled(table, doubt, {"value": "none"})
        values = np.maximum(values, np.finfo(float).tiny)
        return replace(listing, values=-np.log10(values) if purpose == "scores" else values)
    if purpose == "edges" and not np.nan_to_num(values).any():
        raise unsettled(table, "every value is 0, no or empty, which means no edge", {"value": "none"})
    is_signed = (values < 0).any() and (listing.meaning != "probability" or not np.nansum(values % 1))
    if purpose == "scores" or not is_signed:
        return listing
    audit.note(f"{table.source} is signed: a negative value means repression.")
    signs = np.sign(np.nan_to_num(values)).astype(np.int8) if listing.signs is None else listing.signs
    return replace(listing, values=np.abs(values), signs=signs)


def _matched(listing: Listing, entry: Entry, index: GeneIndex, with_outside: bool, audit: Audit) -> Pairs:
    sources, ends, values, signs = listing.regulators, listing.targets, listing.values, listing.signs
    index.report([*sources.names, *ends.names], entry.source, audit)
    outcomes = {name: index.lookup(name) for name in sorted(sources.names)}
    if unclear := [f"{name} ({rivals})" for name, (_, how, rivals) in outcomes.items() if how == "ambiguous"]:
        audit.warn(
            f"{entry.source}: these regulators could each mean several genes, so they have no edges in the network: "
            f"{examples(unclear, len(unclear))}. Write their official symbols."
        )
    found = index.find(sources.names), index.find(ends.names)
    regulators, targets = found[0][sources.codes], found[1][ends.codes]
    lists = [name for name in compress(ends.names, found[1] == LOST) if index.count(re.split("[,;] ?", name))]
    if lists:
        audit.warn(f"{entry.source}: left out cells of several targets, {examples(lists)}. Give each a row.")
    has_row = regulators != LOST
    usable = np.array([bool(name) for name in sources.names])[sources.codes] if with_outside else has_row
    kept, counts = np.ones(len(values), bool), []
    for reason, dropped in (
        ("whose target is not among the genes in use", targets == LOST),
        ("whose regulator is not among the genes in use", ~usable),
        ("without a value", np.isnan(values)),
    ):
        counts.append((int((kept & dropped).sum()), reason))
        kept &= ~dropped
    counts.append((int((kept & (values == 0)).sum()), "with the value 0 or no"))
    tally = "".join(f"; {count:,} {reason}" for count, reason in counts if count)
    if not kept.any():
        raise InputError(
            f"{entry.source}: none of its {len(values)} pairs can be used{tally}. Its regulators are "
            f"{examples(sources.names)} and its targets {examples(ends.names)}; the expression data have "
            f"{examples(index.genes)}. Use one kind of name throughout, or set `organism`."
        )
    is_edge = kept & (values != 0)
    first = islice(compress(range(len(values)), is_edge), 3)
    shown = (f"{sources.names[sources.codes[i]]} regulates {ends.names[ends.codes[i]]}" for i in first)
    audit.note(
        f"{entry.source}: {is_edge.sum():,} of its {len(values):,} pairs are edges{tally}. "
        f"The first: {', '.join(shown)}."
    )
    outside = None
    if len(lost := np.flatnonzero(is_edge & ~has_row)):
        present, places = np.unique(sources.codes[lost], return_inverse=True)
        outsiders = [index.outsider(sources.names[i]) for i in present]
        lost_signs = np.zeros(len(lost), np.int8) if signs is None else signs[lost]
        outside = OutsideEdges(outsiders, places, targets[lost], values[lost], lost_signs)
    citations = None
    if listing.papers is not None:
        cited = np.flatnonzero(is_edge & (listing.papers > 1))
        names = [
            index.outsider(name).name if gene == LOST else index.genes[gene]
            for name, gene in zip(sources.names, found[0], strict=True)
        ]
        citations = Citations([names[i] for i in sources.codes[cited]], targets[cited], listing.papers[cited])
    kept &= has_row
    rows = slice(None) if kept.all() else kept  # a genome-size table is not copied
    return Pairs(
        entry,
        regulators[rows],
        targets[rows],
        values[rows],
        listing.meaning,
        None if signs is None else signs[rows],
        (np.setdiff1d(regulators[~kept], [LOST]), np.setdiff1d(targets[~kept], [LOST])),
        outside,
        np.concatenate([np.flatnonzero(np.bincount(genes[genes != LOST]) > 1) for genes in found]),
        citations,
    )
