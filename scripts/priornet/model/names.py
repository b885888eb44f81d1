"""Gene names: from what a file calls a gene to the gene itself."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from priornet.runtime.audit import Audit
from priornet.runtime.errors import InputError, examples

LOST = -1
EXPRESSED, SILENT, NOT_MEASURED = "yes", "no", "not measured"
ALL_GENES = "all"
"""In place of a list of regulators."""
ENSEMBL = re.compile(r"(ens[a-z]*g\d+)(\.\d+)?")
"""A gene id, and the version that a count table often adds."""
Lookup = dict[str, tuple[str, ...]]


def fold(name: str) -> str:
    folded = unicodedata.normalize("NFKC", name).strip().casefold().removesuffix(".")
    return ensembl[1] if folded.startswith("ens") and (ensembl := ENSEMBL.fullmatch(folded)) else folded


@dataclass(frozen=True)
class Aliases:
    """An organism's gene names. Each tier maps a folded name to ids; earlier tiers are more official."""

    tiers: list[Lookup] = field(default_factory=list)
    symbols: dict[str, str] = field(default_factory=dict)

    def ids(self, name: str) -> tuple[str, ...]:
        if not self.tiers:
            return ()
        key = fold(name)
        return next((tier[key] for tier in self.tiers if key in tier), ())

    def id(self, name: str) -> str | None:
        """None if the name is unknown or ambiguous."""
        found = self.ids(name)
        return found[0] if len(found) == 1 else None

    def measured_by(self, row: str) -> tuple[str, ...]:
        """An Ensembl gene that spans several of NCBI's measures them all; an ambiguous alias, none."""
        found = self.ids(row)
        return found if len(found) <= 1 or ENSEMBL.fullmatch(fold(row)) else ()


@dataclass(frozen=True)
class Outsider:
    """A regulator that is not among the genes in use."""

    key: str
    """Shared by all its spellings."""
    name: str
    symbol: str
    expressed: str


class GeneIndex:
    """Finds a data set's genes by exact name, then ignoring case, then by the table's symbols, then by aliases."""

    def __init__(
        self,
        genes: Sequence[str],
        aliases: Aliases,
        set_aside: Iterable[str] = (),
        own_symbols: Mapping[str, str] | None = None,
        expressed: Iterable[str] = (),
    ) -> None:
        """Of the genes that were set aside, some may be `expressed`, and only vary too little."""
        self._expressed = set(expressed).difference(genes)
        self.genes = genes
        self.aliases = aliases
        self.own_symbols = {
            gene: one for gene, one in (own_symbols or {}).items() if fold(one) not in ("", "na", "-")
        }
        self.regulators: np.ndarray | None = None  # the user's list, which shows which way a matrix runs
        self._exact = dict.fromkeys(set_aside, LOST) | {gene: i for i, gene in enumerate(genes)}
        self._folded = defaultdict(list)
        self._by_symbol = defaultdict(list)
        self._by_id = defaultdict(list)
        self._set_aside: dict[str, str] = {}
        for gene, i in self._exact.items():
            if i == LOST:
                self._set_aside.setdefault(aliases.id(gene) or fold(self.own_symbols.get(gene, gene)), gene)
            self._folded[fold(gene)].append(i)
            if gene in self.own_symbols:
                self._by_symbol[fold(self.own_symbols[gene])].append(i)
            for id_ in aliases.measured_by(gene):
                self._by_id[id_].append(i)

    def lookup(self, name: str) -> tuple[int, str, str]:
        """The gene's index or LOST, a status, and the gene or the rival genes."""
        if name in self._exact:
            found = [self._exact[name]]
        elif fold(name) in self._folded:
            found = self._folded[fold(name)]
        elif fold(name) in self._by_symbol:
            found = self._by_symbol[fold(name)]
        else:
            ids = self.aliases.ids(name)
            if len(ids) > 1:
                return LOST, "ambiguous", " ".join(self.aliases.symbols[id_] for id_ in ids)
            found = self._by_id.get(ids[0], []) if ids else []
        # A whole annotation has silent copies of many genes, which are no rivals.
        found = [i for i in found if i != LOST] or found[:1]
        if len(found) > 1:
            return LOST, "ambiguous", " ".join(self.genes[i] for i in found)
        if not found or found[0] == LOST:
            return LOST, "set aside" if found else "lost", ""
        return found[0], "matched", self.genes[found[0]]

    def outsider(self, name: str) -> Outsider:
        """A gene that was set aside keeps the name that it has in the expression table."""
        id_ = self.aliases.id(name)
        key = id_ or fold(name)
        name = self._set_aside.get(key, name)
        expressed = (
            NOT_MEASURED if key not in self._set_aside else EXPRESSED if name in self._expressed else SILENT
        )
        return Outsider(key, name, self.aliases.symbols[id_] if id_ else name, expressed)

    def id_of(self, gene: str) -> str | None:
        """By its name, or else by the table's own symbol."""
        found = self.aliases.measured_by(gene)
        return (
            min(found, key=lambda id_: (len(id_), id_))
            if found
            else self.aliases.id(self.own_symbols.get(gene, ""))
        )

    def find(self, names: Iterable[str]) -> np.ndarray:
        return np.array([self.lookup(name)[0] for name in names], np.int32)

    def find_distinct(self, names: Iterable[str]) -> np.ndarray:
        return np.setdiff1d(self.find(names), [LOST]).astype(np.int64)

    def are_regulators(self, names: Iterable[str]) -> np.ndarray:
        return np.isin(self.find(names), [] if self.regulators is None else self.regulators)

    def knows(self, name: str) -> bool:
        """Whether it is a gene's name, in use or not."""
        return self.lookup(name)[1] != "lost" or bool(self.aliases.ids(name))

    def count(self, names: Iterable[str]) -> int:
        return int((self.find(set(names)) != LOST).sum())

    def report(self, names: Iterable[str], source: str, audit: Audit) -> None:
        """Record how a file's names fared, and refuse a file that shares none with the expression data."""
        outcome = {name: self.lookup(name) for name in sorted(set(names))}
        audit.names += [(source, name, status, detail) for name, (_, status, detail) in outcome.items()]
        lost = [name for name, (i, _, _) in outcome.items() if i == LOST]
        matched = len(outcome) - len(lost)
        ambiguous = [f"{name} ({rivals})" for name, (_, how, rivals) in outcome.items() if how == "ambiguous"]
        if ambiguous:
            audit.warn(f"{source}: left out names that could mean several genes: {examples(ambiguous)}.")
        summary = f"{source}: {matched} of its {len(outcome)} names match the {len(self.genes)} genes"
        sides = f"It has {examples(lost)}; the expression data have {examples(self.genes)}."
        if not matched:
            remedy = (
                "check that `organism` is right" if self.aliases.tiers else "set `organism` in the config"
            )
            raise InputError(f"{summary}. {sides} Use one kind of name in both, or {remedy}.")
        if matched < min(len(outcome), len(self.genes)) / 2:
            audit.warn(f"{summary}, a low overlap. {sides}")
        else:
            audit.note(f"{summary}." + (f" Not matched: {examples(lost)}." if lost else ""))

    def symbols(self, source: str, audit: Audit) -> list[str]:
        """Each gene's official symbol, or else the table's own, or else its name."""
        if not self.aliases.tiers:
            return [self.own_symbols.get(gene, gene) for gene in self.genes]
        symbols, unsettled = [], defaultdict(list)
        for gene in self.genes:
            ids = self.aliases.ids(gene)
            settled = self.aliases.measured_by(gene)
            status = "matched" if settled else "ambiguous" if ids else "lost"
            audit.names.append((source, gene, status, " ".join(ids)))
            symbols.append(
                "/".join(self.aliases.symbols[id_] for id_ in settled) or self.own_symbols.get(gene, gene)
            )
            unsettled[status].append(gene)
        matched = len(unsettled.pop("matched", []))
        audit.note(f"{source}: {matched} of {len(self.genes)} genes are known in this organism.")
        for status, genes in unsettled.items():
            problem = "are not known in this organism" if status == "lost" else "are ambiguous aliases"
            audit.warn(f"{source}: {len(genes)} names {problem}, and match only as typed: {examples(genes)}.")
        return symbols
