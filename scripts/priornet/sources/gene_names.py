"""An organism's names for its genes. The id is the locus tag, such as a yeast ORF, or the Entrez id."""

import re
from collections import defaultdict
from pathlib import Path

import pandas as pd

from priornet.model.names import Aliases, fold
from priornet.sources.formats import read_text_table, reading
from priornet.sources.ncbi import rows_of_taxon
from priornet.sources.organisms import ORGANISMS
from priornet.sources.orthologues import genes_with_orthologues

OFFICIAL_SYMBOL = "Symbol_from_nomenclature_authority"
"""It differs for a few genes: NCBI calls MT-CO1 COX1."""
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


def read_aliases(
    organism: str,
    gene_info: Path | None = None,
    sgd: Path | None = None,
    gene_table: Path | None = None,
    orthologues: Path | None = None,
) -> Aliases:
    entry = ORGANISMS[organism]
    no_names = {"", "-", *map(fold, entry.complexes)}
    tiers: list[dict[str, set[str]]] = [defaultdict(set) for _ in range(4)]
    symbols: dict[str, str] = {}

    def add(id_: str, symbol: str, others: list[str], synonyms: list[str]) -> None:
        symbols.setdefault(id_, symbol)
        # Array annotations drop punctuation, and yeast proteins are written as Gcn4p.
        spellings = [re.sub(r"\W", "", name) for name in (id_, symbol)]
        if entry.protein_suffix:
            spellings.append(symbol + entry.protein_suffix)
        for tier, names in zip(tiers, ([id_, *others], [symbol], synonyms, spellings), strict=True):
            for name in names:
                if fold(name) not in no_names:
                    tier[fold(name)].add(id_)

    if sgd:
        for gene in sgd_genes(sgd).itertuples():
            add(gene.orf, gene.symbol or gene.orf, [gene.sgd], gene.aliases.split("|"))
    if gene_table:
        with reading(gene_table, "a table of locus tags and gene_name"):
            named = pd.read_csv(gene_table, index_col=0, keep_default_na=False)["gene_name"]
        for locus, symbol in named.items():
            add(locus, symbol or locus, [], [])
    if orthologues:
        for gene in genes_with_orthologues(orthologues, organism).itertuples():
            add(gene.gene, gene.symbol, [gene.ensembl], [])
    columns, database = ["GeneID", "Symbol", "LocusTag", "Synonyms", "dbXrefs"], entry.locus_database
    rows = (
        rows_of_taxon(gene_info, organism, columns, [OFFICIAL_SYMBOL]).to_numpy().tolist()
        if gene_info
        else []
    )
    for entrez, symbol, locus, synonyms, links, official in rows:
        # Other strains' genes have no record in the database, and would make the symbols ambiguous.
        if symbol != "NEWENTRY" and (not database or (locus != "-" and f"{database}:" in links)):
            others = [link.partition(":")[2] for link in links.split("|") if not link.startswith("MIM")]
            add(
                locus if database else entrez,
                symbol,
                [entrez, *others, *{official} - {symbol}],
                synonyms.split("|"),
            )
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
