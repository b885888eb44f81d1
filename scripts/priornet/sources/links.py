"""What p_link learns from: citations, shared pathways and separate compartments."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from priornet.model.names import Aliases
from priornet.sources.formats import read_rda, reading
from priornet.sources.gene_names import to_ids
from priornet.sources.gene_ontology import GeneOntology, read_citations
from priornet.sources.ncbi import rows_of_taxon
from priornet.sources.organisms import ORGANISMS

GLOBAL_MAPS = ("01100", "01110")  # all of metabolism, which says nothing about a pair
MITOCHONDRION = "GO:0005739"


@dataclass(frozen=True)
class Links:
    citations: pd.DataFrame | None
    pathways: list[set[str]]
    compartments: list[set[str]]


def read_links(
    organism: str,
    aliases: Aliases,
    go: GeneOntology,
    pathways: Path,
    citations: Path | None = None,
    localisation: Path | None = None,
    pathway_genes: Path | None = None,
) -> Links:
    """`pathway_genes` names the genes of the organism whose pathways are carried over by symbol."""
    with reading(pathways, "a list of KEGG gene sets"):
        (sets,) = read_rda(pathways).values()
        names = [pd.Series(genes, dtype=str) for key, genes in sets.items() if key[3:8] not in GLOBAL_MAPS]
    lender = ORGANISMS[organism].pathways_from
    if lender and pathway_genes:
        symbols = rows_of_taxon(pathway_genes, lender, ["GeneID", "Symbol"]).set_index("GeneID")["Symbol"]
        names = [genes.map(symbols).dropna() for genes in names]
    if localisation:
        with reading(localisation, "the yeast GFP localisation table"):
            seen = pd.read_csv(localisation, index_col="yORF", dtype=str)
            orfs = [
                seen.index[seen[place] == "T"].to_series()
                for place in ("cytoplasm", "nucleus", "mitochondrion")
            ]
        compartments = [set(to_ids(genes, aliases).dropna()) for genes in orfs]
    else:
        cytoplasm = go.genes_under("GO:0005737", but_not_under=MITOCHONDRION)
        compartments = [cytoplasm, *map(go.genes_under, ("GO:0005634", MITOCHONDRION, "GO:0005576"))]
    return Links(
        read_citations(citations, organism, aliases) if citations else None,
        [set(to_ids(genes, aliases).dropna()) for genes in names],
        compartments,
    )
