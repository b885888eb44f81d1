"""From the regulator list, the prior and the known edges to a data set's candidates and knowledge."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from priornet.data.audit import Audit
from priornet.data.dataset import Dataset
from priornet.data.experiment import Experiment
from priornet.data.knowledge import Knowledge
from priornet.data.names import ALL_GENES, LOST, GeneIndex
from priornet.data.pairs import REGULATOR, TARGET, Pairs, read_pairs
from priornet.data.prior import interpret_prior
from priornet.data.regulators import read_regulators
from priornet.data.regulons import gather_regulons
from priornet.data.table import Table
from priornet.data.table_files import Source, open_table
from priornet.runtime.errors import InputError, examples

FOR_ORGANISM = "fororganism"
"""The heading that marks a public network which holds the rows of several organisms."""


@dataclass(frozen=True)
class KnowledgeFiles:
    regulators: "Source | Iterable[str] | None"
    tfs: "Source | None"
    """The organism's list, which stands in where `regulators` is None."""
    prior: "Source | None"
    known: "Source | None"

    @property
    def own_list(self) -> "Source | Iterable[str] | None":
        if isinstance(self.regulators, str) and self.regulators == ALL_GENES:
            return None
        return self.regulators


def read_knowledge(files: KnowledgeFiles, experiment: Experiment, index: GeneIndex, audit: Audit) -> Dataset:
    data, allowed = Dataset(experiment, np.arange(len(experiment.genes))), None
    if files.own_list is not None:
        with audit.collecting():
            listed = read_regulators(files.own_list, index, audit)
            index.report(filter(None, listed.names), listed.source, audit)
            index.regulators = np.setdiff1d(index.find(listed.names), [LOST]).astype(np.int64)
            data = replace(data, regulators=index.regulators)
            allowed = {index.outsider(name).key for name in listed.names}
    prior, known = _pairs(files.prior, "prior", index, audit), _pairs(files.known, "known", index, audit)
    if files.regulators is None and files.tfs is not None:
        with audit.collecting():
            data = replace(data, regulators=_default_regulators(files.tfs, [prior, known], index, audit))

    knowledge, outside = Knowledge(), []
    if prior:
        with audit.collecting():
            measured, unmeasured = interpret_prior(prior, data, audit)
            knowledge = Knowledge(measured, sources={"prior": prior.source})
            outside.append(unmeasured)
    if known:
        knowledge = knowledge.with_known(*known.signed_edges(), known.source)
        if edges := known.signed_outside:
            outside.append(replace(edges, values=(edges.values != 0).astype(float)))
    regulons = gather_regulons([edges for edges in outside if edges], allowed)
    if regulons:
        audit.note(
            f"{len(regulons.names)} regulators have targets but no row of expression in use, so they have "
            f"activities and no edges: {examples(regulons.symbols)}."
        )
    for pairs in (prior, known):
        if pairs and not len(pairs.targets):
            with audit.collecting():
                _report_unusable(pairs.source, regulons is not None, audit)
    return replace(data, knowledge=replace(knowledge, unmeasured=regulons))


def _report_unusable(source: str, has_regulons: bool, audit: Audit) -> None:
    if not has_regulons:
        raise InputError(
            f"{source}: none of its regulators has both an edge and a row of expression or a place in the "
            "regulator list. Use one kind of name throughout, or set `organism`."
        )
    audit.warn(
        f"{source}: none of its regulators has a row of expression, so the network cannot use it. It serves "
        "only for their activities. If they have rows under other names, set `organism`."
    )


def _pairs(source: "Source | None", role: str, index: GeneIndex, audit: Audit) -> Pairs | None:
    pairs = None
    if source is not None:
        with audit.collecting():
            table = _of_one_organism(open_table(source, role, audit), index, audit)
            if role == "prior" or len(table) or index.count(table.header):
                pairs = read_pairs(table, index, audit, with_outside=True)
            del table
            pa.default_memory_pool().release_unused()  # the text of a genome-size prior takes a gigabyte
    return pairs


def _of_one_organism(table: Table, index: GeneIndex, audit: Audit) -> Table:
    """Human and mouse symbols differ in case, so only exact matches count."""
    column, target = table.find([FOR_ORGANISM]), table.find(TARGET)
    if column is None or target is None:
        return table
    (organisms, codes), (names, targets) = table.labels(column), table.labels(target)
    genes = set(index.genes)
    exact = np.array([name in genes for name in names])
    matches = [int(exact[np.unique(targets[codes == i])].sum()) for i in range(len(organisms))]
    best = int(np.argmax(matches))
    if not matches[best] or matches.count(matches[best]) > 1:
        raise InputError(
            f"{table.source}: genes such as {examples(index.genes)} do not show which of {examples(organisms)} "
            "is meant. Set `organism`."
        )
    tally = ", ".join(f"{organism} {count}" for organism, count in zip(organisms, matches, strict=True))
    audit.note(
        f"{table.source}: took the network for {organisms[best]}, whose targets match the genes best as typed "
        f"({tally}). Set `organism` to choose, and to match aliases."
    )
    return replace(table, columns=[cells.filter(pa.array(codes == best)) for cells in table.columns])


def _default_regulators(
    tfs: Source, tables: list[Pairs | None], index: GeneIndex, audit: Audit
) -> np.ndarray:
    listed = np.setdiff1d(index.find(read_regulators(tfs, index, audit).names), [LOST]).astype(np.int64)
    joined = listed
    for pairs in filter(None, tables):
        joined = np.union1d(
            joined, pairs.regulators if pairs.values is None else pairs.regulators[pairs.values != 0]
        )
    if not len(joined):
        audit.warn(
            "None of the organism's transcription factors is among the genes, so all genes may regulate."
        )
        return np.arange(len(index.genes))
    audit.note(
        f"The candidate regulators are {len(listed)} transcription factors of the organism, and "
        f"{len(joined) - len(listed)} more of the prior and known edges. `regulators: all` allows every gene."
    )
    return joined


def named_regulators(files: KnowledgeFiles, index: GeneIndex) -> np.ndarray:
    """The genes that some file names as regulators. Whatever is wrong with a file is reported later."""
    unheard, names = Audit(), []
    with unheard.collecting():
        listed = files.tfs if files.regulators is None else files.own_list
        if listed is not None:
            names += read_regulators(listed, index, unheard).names
        for source in (files.prior, files.known):
            if source is not None and files.own_list is None:
                table = open_table(source, "prior", unheard)
                names += table.labels(table.find(REGULATOR) or 0)[0]
    return np.setdiff1d(index.find(names), [LOST])
