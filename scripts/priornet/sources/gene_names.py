"""An organism's names for its genes. The id is the ORF for yeast, and the Entrez id otherwise."""

import re
from collections import defaultdict
from pathlib import Path

import pandas as pd

from priornet.data.names import Aliases, fold
from priornet.sources.formats import read_text_table, reading
from priornet.sources.ncbi import rows_of_taxon

SGD_COLUMNS = {
    0: "sgd",
    1: "kind",
    3: "orf",
    4: "symbol",
    5: "aliases",
    8: "chromosome",
    9: "start",
    11: "strand",
}


def sgd_genes(path: Path) -> pd.DataFrame:
    with reading(path, "SGD's features table"):
        features = read_text_table(path, header=None, usecols=list(SGD_COLUMNS)).rename(columns=SGD_COLUMNS)
    return features[features["kind"].str.contains("ORF|gene$|reading_frame|not ") & (features["orf"] != "")]


def read_aliases(organism: str, gene_info: Path, sgd: Path | None = None) -> Aliases:
    tiers: list[dict[str, set[str]]] = [defaultdict(set) for _ in range(4)]
    symbols: dict[str, str] = {}

    def add(id_: str, symbol: str, others: list[str], synonyms: list[str]) -> None:
        symbols.setdefault(id_, symbol)
        # Array annotations drop punctuation, and yeast proteins are written as Gcn4p.
        spellings = [re.sub(r"\W", "", name) for name in (id_, symbol)] + [f"{symbol}p"] * (
            organism == "yeast"
        )
        for tier, names in zip(tiers, ([id_, *others], [symbol], synonyms, spellings), strict=True):
            for name in names:
                if name not in ("", "-"):
                    tier[fold(name)].add(id_)

    if sgd:
        for gene in sgd_genes(sgd).itertuples():
            add(gene.orf, gene.symbol or gene.orf, [gene.sgd], gene.aliases.split("|"))
    columns = ["GeneID", "Symbol", "LocusTag", "Synonyms", "dbXrefs"]
    for entrez, symbol, locus, synonyms, links in (
        rows_of_taxon(gene_info, organism, columns).to_numpy().tolist()
    ):
        # Other yeast strains' genes have no SGD record, and would make S288C's symbols ambiguous.
        if symbol != "NEWENTRY" and (organism != "yeast" or (locus != "-" and "SGD:" in links)):
            others = [
                entrez,
                *(link.partition(":")[2] for link in links.split("|") if not link.startswith("MIM")),
            ]
            add(locus if organism == "yeast" else entrez, symbol, others, synonyms.split("|"))
    return Aliases([{name: tuple(sorted(ids)) for name, ids in tier.items()} for tier in tiers], symbols)


def members(name: str) -> list[str]:
    """The genes of a complex written as SWI4_SWI6 or HAP2_3_4_5."""
    parts = name.split("_")
    stem = parts[0].rstrip("0123456789")
    return [stem + part if part.isdigit() else part for part in parts]


def to_ids(names: pd.Series, aliases: Aliases) -> pd.Series:
    """Missing where a name is unknown or ambiguous."""
    return names.map({name: aliases.id(name) for name in names.unique()})


def by_id(table: pd.DataFrame, aliases: Aliases) -> pd.DataFrame:
    """The rows whose label names one gene, under that gene's id; the first row, if it has several."""
    ids = pd.Index(to_ids(table.index.to_series(), aliases))
    return table.set_axis(ids)[ids.notna() & ~ids.duplicated()]
