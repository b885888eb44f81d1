"""The Gene Ontology, and its annotations as GAF 2.x, NCBI's gene2go or a table with a row per term."""

import io
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pandas as pd

from priornet.model.names import Aliases
from priornet.runtime.errors import InputError, examples
from priornet.runtime.logs import log
from priornet.sources.formats import open_bytes, open_text, read_text_table, reading
from priornet.sources.gene_names import to_ids
from priornet.sources.ncbi import rows_of_taxon, wrong_taxon
from priornet.sources.organisms import ORGANISMS

GAF_COLUMNS = {
    1: "accession",
    2: "gene",
    3: "qualifier",
    4: "term",
    5: "references",
    6: "evidence",
    12: "taxon",
}
OBO_PROSE = re.compile(rb"\n(?:name|def|comment|synonym|xref|subset|creat\w+|property_value):.*")
"""Unused, and most of what the parser would spend its time on."""
LEAST_SHARE_OF_TERMS = 0.8


@dataclass(frozen=True)
class GeneOntology:
    annotations: pd.DataFrame
    """gene, term, namespace: direct annotations, without NOT and ND rows."""
    ancestors: dict[str, frozenset[str]]
    """Of each annotated term, itself included, through is_a and part_of within its namespace."""

    def genes_under(self, term: str, but_not_under: str = "") -> set[str]:
        terms = [
            name for name, above in self.ancestors.items() if term in above and but_not_under not in above
        ]
        return set(self.annotations["gene"][self.annotations["term"].isin(terms)])


def _first_line(path: Path) -> str:
    with reading(path, "a table of annotations"), open_text(path) as text:
        return text.readline()


def _gaf(path: Path, organism: str, aliases: Aliases) -> pd.DataFrame:
    with reading(path, "a GAF, gene2go or gene2pubmed file"), open_text(path) as text:
        body = io.StringIO("".join(line for line in text if not line.startswith("!")))
        rows = read_text_table(body, header=None, names=range(17))[list(GAF_COLUMNS)].rename(
            columns=GAF_COLUMNS
        )
        taxa = rows["taxon"].str.extract(r"(?i)taxon:(\d+)")[0]
        if taxa.isna().all():
            raise ValueError("its 13th column names no taxon")
    if not taxa.isin(ORGANISMS[organism].taxa).any():
        raise wrong_taxon(path, organism, set(taxa.dropna()))
    rows["gene"] = to_ids(rows["accession"], aliases).fillna(to_ids(rows["gene"], aliases))
    return rows[taxa.isin(ORGANISMS[organism].taxa)]


def _annotations(path: Path, organism: str, aliases: Aliases) -> pd.DataFrame:
    first = _first_line(path)
    if first.startswith("go_id"):
        with reading(path, "a table of GO terms and their genes"):
            terms = read_text_table(path)
            genes = terms["gene_ids" if "gene_ids" in terms else "genes"].str.split("|")
            rows = pd.DataFrame({"term": terms["go_id"], "gene": genes}).explode("gene")
        return rows.assign(gene=to_ids(rows["gene"], aliases))
    if first.startswith("#tax_id"):
        rows = rows_of_taxon(path, organism, ["GeneID", "GO_ID", "Evidence", "Qualifier"])
        rows.columns = ["gene", "term", "evidence", "qualifier"]
        rows["gene"] = to_ids(rows["gene"], aliases)
    else:
        rows = _gaf(path, organism, aliases)
    return rows[~rows["qualifier"].str.contains("NOT") & (rows["evidence"] != "ND")]


def read_citations(path: Path, organism: str, aliases: Aliases) -> pd.DataFrame:
    """gene, paper: from gene2pubmed, or from the PMIDs that a GAF cites."""
    if _first_line(path).startswith("#tax_id"):
        rows = rows_of_taxon(path, organism, ["GeneID", "PubMed_ID"])
        links = pd.DataFrame({"gene": to_ids(rows["GeneID"], aliases), "paper": rows["PubMed_ID"]})
    else:
        rows = _gaf(path, organism, aliases)
        links = pd.DataFrame({"gene": rows["gene"], "paper": rows["references"].str.findall(r"PMID:(\d+)")})
    return links.explode("paper").dropna().drop_duplicates()


def _terms(path: Path) -> dict[str, defaultdict[str, list[str]]]:
    """An OBO file's terms: id -> tag -> values. is_a and part_of both become `parent`."""
    import fastobo

    terms: dict[str, defaultdict[str, list[str]]] = {}
    with reading(path, "an ontology in OBO format"), open_bytes(path) as file:
        try:
            frames = list(fastobo.iter(io.BytesIO(OBO_PROSE.sub(b"", file.read())), threads=1))
        except SyntaxError as error:
            raise ValueError(f"it cannot be parsed at {(error.text or '').strip()!r}") from None
        for frame in frames:
            if isinstance(frame, fastobo.term.TermFrame):
                tags = terms[str(frame.id)] = defaultdict(list)
                for clause in frame:
                    tag, value = clause.raw_tag(), clause.raw_value()
                    is_parent = tag == "is_a" or (tag == "relationship" and value.startswith("part_of "))
                    tags["parent" if is_parent else tag].append(value.removeprefix("part_of "))
        if not terms:
            raise ValueError("it has no [Term]")
    if undefined := sorted({parent for tags in terms.values() for parent in tags["parent"]} - terms.keys()):
        raise InputError(
            f"{path} is truncated: it refers to terms that it lacks, such as {examples(undefined)}."
        )
    return terms


def _terms_in_use(terms: dict[str, defaultdict[str, list[str]]]) -> dict[str, list[str]]:
    """What each id stands for. A retired term stands for its replacements, which may be retired too."""
    primary = {name: term for term, tags in terms.items() for name in tags["alt_id"]}

    def follow(name: str, seen: frozenset[str]) -> list[str]:
        term = primary.get(name, name)
        if term not in terms or term in seen:
            return []
        if terms[term]["is_obsolete"] != ["true"]:
            return [term]
        return [last for new in terms[term]["replaced_by"] for last in follow(new, seen | {term})]

    return {name: found for name in (*terms, *primary) if (found := follow(name, frozenset()))}


def read_gene_ontology(organism: str, aliases: Aliases, ontology: Path, annotations: Path) -> GeneOntology:
    terms = _terms(ontology)
    namespace = {term: "".join(tags["namespace"]) for term, tags in terms.items()}
    in_use = _terms_in_use(terms)

    rows = _annotations(annotations, organism, aliases)[["gene", "term"]].dropna()
    if rows.empty:
        raise InputError(f"{annotations} annotates no gene of {organism}. Check `organism` and the file.")
    used = set(rows["term"])
    unknown = sorted(used - in_use.keys())
    if len(unknown) > (1 - LEAST_SHARE_OF_TERMS) * len(used):
        raise InputError(
            f"The ontology {ontology} does not fit the annotations in {annotations}: it lacks {len(unknown)} of "
            f"their {len(used)} terms, such as {examples(unknown)}. Use both from the same release."
        )
    log.info("%d of %d annotated GO terms are in the ontology.", len(used) - len(unknown), len(used))
    rows = rows.assign(term=rows["term"].map(in_use)).explode("term").dropna().drop_duplicates()

    @cache
    def ancestors(term: str) -> frozenset[str]:
        parents = (parent for parent in terms[term]["parent"] if namespace[parent] == namespace[term])
        return frozenset([term]).union(*map(ancestors, parents))

    lineages = {term: ancestors(term) for term in rows["term"].unique()}
    return GeneOntology(rows.assign(namespace=rows["term"].map(namespace)).reset_index(drop=True), lineages)
