"""Which files hold an organism's public knowledge, in each edition."""

from typing import Literal

from priornet.sources.catalogue import files_of

Organism = Literal["yeast", "mouse", "human"]
Edition = Literal["current", "pinned"]
Part = Literal["names", "go", "links", "regulation"]

TAXA = {"yeast": ("559292", "4932"), "mouse": ("10090",), "human": ("9606",)}
SPECIES = {"yeast": "Saccharomyces_cerevisiae", "mouse": "Mus_musculus", "human": "Homo_sapiens"}
GAF = "go2012/gene_association.sgd.gz"


def _one(resource: str) -> str:
    (key,) = files_of(resource)
    return key


def knowledge_files(organism: str, edition: str, part: str) -> dict[str, str]:
    """Catalogue keys by role. Where a provider has no current file, both editions use the pinned one."""
    current, yeast = edition == "current", organism == "yeast"
    if part == "names":
        info = f"ncbi-current/{SPECIES[organism]}.gene_info.gz" if current else _one(f"ncbi-{organism}")
        return {"gene_info": info} | ({"sgd": _one("sgd")} if yeast else {})
    if part == "go" and current:
        return {"ontology": _one("go-current"), "annotations": "ncbi-current/gene2go.gz"}
    if part == "go":
        return {
            "ontology": "go2012/gene_ontology.1_2.obo.gz",
            "annotations": GAF if yeast else _one("go-mouse"),
        }
    if part == "links":
        files = (
            {"citations": "ncbi-current/gene2pubmed.gz"} if current else {"citations": GAF} if yeast else {}
        )
        if yeast:
            return files | {"pathways": "kegg/kegg.sets.sc.rda", "localisation": _one("huh2003")}
        return files | {"pathways": "kegg/kegg.sets.mm.rda", "mouse_genes": _one("ncbi-mouse")}
    if not yeast:
        return {"trrust": _one("trrust")}
    return {
        "ypd": _one("ypd"),
        "tf_list": "yeast-tfs/net4_transcription_factors.tsv",
        "tf_ids": "yeast-tfs/net4_gene_ids.tsv",
        "chip": _one("lee2002"),
        "motifs": _one("yeast-motifs"),
        "stress": _one("gasch2000"),
        "cell_cycle": "spellman1998/combined.txt",
        "variants": _one("by-rm-variants"),
    }
