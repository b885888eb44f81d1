"""From the regulator list, the prior and the known edges to a data set's candidates and knowledge."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from priornet.loading.pairs import Pairs, read_pairs
from priornet.loading.prior import interpret_prior
from priornet.model.dataset import Candidates, pair_keys
from priornet.model.knowledge import Knowledge, Prior, base_rate, no_pairs
from priornet.model.names import ALL_GENES, GeneIndex
from priornet.model.regulons import gather_regulons
from priornet.reading.table import Table
from priornet.reading.table_files import open_table
from priornet.recognising.pair_values import Purpose
from priornet.recognising.regulators import open_regulators, read_regulators
from priornet.runtime.audit import Audit
from priornet.runtime.errors import InputError, examples

PURPOSES: dict[str, Purpose] = {"prior": "prior", "known": "edges", "forbidden": "edges", "forced": "edges"}
FOR_ORGANISM = "fororganism"
"""The heading that marks a public network which holds the rows of several organisms."""


@dataclass(frozen=True)
class KnowledgeTables:
    """By their keys in the config. `tfs` is the organism's list, which stands in for `regulators`."""

    tables: dict[str, Table]

    @classmethod
    def open(cls, given: Mapping[str, Any], audit: Audit) -> "KnowledgeTables":
        tables = {}
        for key, one in given.items():
            opener = open_regulators if key in ("regulators", "tfs") else open_table
            if one is not None and not (isinstance(one, str) and one == ALL_GENES):
                with audit.collecting():
                    tables[key] = opener(one, key, audit)
        return cls(tables)

    def pairs(self, key: str, index: GeneIndex, audit: Audit) -> Pairs | None:
        table = self.tables.get(key)
        if table is not None and (key == "prior" or len(table) or index.count(table.header)):
            with audit.collecting():
                table = _of_one_organism(table, index, audit)
                return read_pairs(table, index, PURPOSES[key], audit, with_outside=True)
        return None

    def named_regulators(self, index: GeneIndex, audit: Audit) -> np.ndarray:
        """The user's list; or else the organism's, and the regulators of the prior and the known edges."""
        if "regulators" in self.tables:
            return index.find_distinct(read_regulators(self.tables["regulators"], index, audit))
        pairs = [self.pairs(key, index, audit) for key in ("prior", "known")]
        return self.default_regulators(pairs, index, audit)

    def default_regulators(self, pairs: list[Pairs | None], index: GeneIndex, audit: Audit) -> np.ndarray:
        listed = read_regulators(self.tables["tfs"], index, audit) if "tfs" in self.tables else []
        named = [one.regulators[one.values != 0] for one in pairs if one]
        return np.unique(np.concatenate([index.find_distinct(listed), *named]))

    def mentions(self, index: GeneIndex) -> int:
        """How many of these names the tables use. Whatever is wrong with one is reported later."""
        names = {name for table in self.tables.values() for name in table.header}
        names.update(*(table.labels(i)[0] for table in self.tables.values() for i in table.text_columns))
        return len(index.find_distinct(names))


def read_knowledge(given: KnowledgeTables, index: GeneIndex, audit: Audit) -> tuple[np.ndarray, Knowledge]:
    """The candidate regulators, and what is known of them."""
    data, allowed = Candidates(list(index.genes), np.arange(len(index.genes))), None
    if "regulators" in given.tables:
        with audit.collecting():
            names = read_regulators(given.tables["regulators"], index, audit)
            index.report(filter(None, names), given.tables["regulators"].source, audit)
            index.regulators = index.find_distinct(names)
            data = replace(data, regulators=index.regulators)
            allowed = {index.outsider(name).key for name in names}
    prior, known, forbidden, forced = (given.pairs(key, index, audit) for key in PURPOSES)
    if "tfs" in given.tables:
        with audit.collecting():
            regulators = given.default_regulators([prior, known, forced], index, audit)
            data = _with_default_regulators(data, regulators, audit)
    given.tables.clear()
    pa.default_memory_pool().release_unused()  # the text of a genome-size prior takes a gigabyte

    knowledge, outside = Knowledge(), []
    with audit.collecting():
        knowledge = Knowledge(rulings=_rulings(forbidden, forced, data, audit))
    if prior:
        with audit.collecting():
            measured, unmeasured = interpret_prior(prior, data, audit)
            knowledge = replace(knowledge.with_prior(measured, prior.entry.source), citations=prior.citations)
            outside.append(unmeasured)
    if knowledge.rulings and not knowledge.prior:
        knowledge = replace(
            knowledge, prior=knowledge.rulings, sources={"prior": "forbidden and forced edges"}
        )
    if known:
        knowledge = knowledge.with_known(*known.signed_edges(), known.entry.source)
        if known.outside:
            outside.append(replace(known.outside, values=np.ones(len(known.outside.values))))
    regulons = gather_regulons([edges for edges in outside if edges], allowed)
    if regulons:
        audit.note(
            f"{len(regulons.names)} regulators have targets but no row of expression in use, so they have "
            f"activities and no edges: {examples(regulons.symbols)}."
        )
    for pairs in (prior, known):
        if pairs and not len(pairs.targets):
            with audit.collecting():
                _report_unusable(pairs.entry.source, regulons is not None, audit)
    return data.regulators, replace(knowledge, unmeasured=regulons)


def _rulings(forbidden: Pairs | None, forced: Pairs | None, data: Candidates, audit: Audit) -> Prior | None:
    if not (forbidden or forced):
        return None
    never, always = (pairs.signed_edges()[0] if pairs else no_pairs() for pairs in (forbidden, forced))
    impossible = np.isin(pair_keys(*always.T), pair_keys(*never.T)) | (data.slot[always[:, 0]] < 0)
    if impossible.any() or (forced and forced.outside):
        shown = [f"{data.genes[a]} -> {data.genes[b]}" for a, b in always[impossible]]
        shown += [one.name for one in forced.outside.outsiders] if forced and forced.outside else []
        raise InputError(
            f"Remove from `forced` what is also forbidden, or has no candidate regulator: {examples(shown)}."
        )
    never = never[data.slot[never[:, 0]] >= 0]
    audit.note(f"{len(never):,} edges are forbidden, and {len(always):,} are forced.")
    regulators, targets = np.vstack([never, always]).T
    values, count = np.repeat([0.0, 1.0], [len(never), len(always)]), len(data.regulators)
    return Prior.from_pairs(
        targets, data.slot[regulators], values, (len(data.genes), count), base_rate(count)
    )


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


def _of_one_organism(table: Table, index: GeneIndex, audit: Audit) -> Table:
    """Human and mouse symbols differ in case, so only exact matches count."""
    column, target = table.find([FOR_ORGANISM]), table.find(["target"])
    if column is None or target is None or not len(table):
        return table
    (organisms, codes), (names, targets) = table.labels(column), table.labels(target)
    genes = {*index.genes, *index.own_symbols.values()}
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
    return table.only_rows(pa.array(codes == best))


def _with_default_regulators(data: Candidates, regulators: np.ndarray, audit: Audit) -> Candidates:
    if not len(regulators):
        audit.warn(
            "None of the organism's transcription factors is among the genes, so all genes may regulate."
        )
        return data
    audit.note(
        f"The {len(regulators)} candidate regulators are the organism's transcription factors, and those of the "
        "prior and known edges. `regulators: all` allows every gene."
    )
    return replace(data, regulators=regulators)
