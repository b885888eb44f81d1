import gzip
import json
from functools import partial
from http.server import SimpleHTTPRequestHandler

import numpy as np
import pandas as pd
import pytest

from priornet import InputError
from priornet.model.names import GeneIndex
from priornet.priors.features import MOTIF, motif_feature
from priornet.priors.go_similarity import GoSimilarity
from priornet.runtime.audit import Audit
from priornet.sources.catalogue import CATALOGUE
from priornet.sources.download import download
from priornet.sources.gene_names import members, read_aliases
from priornet.sources.gene_ontology import read_citations, read_gene_ontology
from priornet.sources.interactions import motif_scores
from priornet.sources.organisms import knowledge_files
from support import ROOT, by_pair, read_edges, serving, snakemake

TERMS = {
    "GO:0008150": "",
    "GO:1": "is_a: GO:0008150",
    "GO:2": "is_a: GO:1\nalt_id: GO:22",
    "GO:3": "is_a: GO:0008150\nrelationship: part_of GO:1",
    "GO:4": "is_a: GO:0008150\nrelationship: regulates GO:1",
}
PLACES = ["GO:0005737", "GO:0005634"]
INFO_HEADER = "#tax_id\tGeneID\tSymbol\tLocusTag\tSynonyms\tdbXrefs\n"
GO_HEADER = "#tax_id\tGeneID\tGO_ID\tEvidence\tQualifier\tGO_term\tPubMed\tCategory\n"


def obo():
    stanzas = [f"id: {term}\nnamespace: biological_process\n{links}" for term, links in TERMS.items()]
    stanzas += [f"id: {term}\nnamespace: cellular_component" for term in PLACES]
    return "format-version: 1.2\nontology: go\n" + "".join(f"\n[Term]\n{text.strip()}\n" for text in stanzas)


def gene2go(rows, taxon=9606):
    return "".join(
        f"{taxon}\t{gene}\t{term}\t{code}\t{how}\t-\t-\tProcess\n" for gene, term, code, how in rows
    )


ANNOTATED = [
    (1, "GO:22", "IDA", "-"),
    (2, "GO:3", "IEA", "involved_in"),
    (3, "GO:4", "IDA", "-"),
    (4, "GO:4", "IDA", "-"),
]
IGNORED = [(3, "GO:2", "IDA", "NOT involved_in"), (5, "GO:0008150", "ND", "-")]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(text.encode()) if path.suffix == ".gz" else text.encode())
    return path


@pytest.fixture
def human(tmp_path):
    rows = [
        (1, "TP53", "P53|SHARED"),
        (2, "MDM2", "SHARED|TP53"),
        (3, "NA", "-"),
        (4, "NKX2-2", "-"),
        (5, "E", "-"),
    ]
    text = "".join(f"9606\t{i}\t{symbol}\t-\t{former}\tEnsembl:ENSG0{i}\n" for i, symbol, former in rows)
    return read_aliases("human", write(tmp_path / "gene_info.gz", INFO_HEADER + text))


def test_symbols_aliases_and_ids_resolve_and_ambiguity_is_reported(human):
    assert [human.id(name) for name in (" tp53", "P53", "1", "ENSG01", "NA", "Nkx22")] == [*"111134"]
    index, audit = GeneIndex(["ENSG01", "MDM2"], human), Audit()
    index.report(["p53", "2", "SHARED", "XYZ"], "list", audit)
    assert [row[2:] for row in audit.names] == [
        ("matched", "MDM2"),
        ("ambiguous", "TP53 MDM2"),
        ("lost", ""),
        ("matched", "ENSG01"),
    ]
    assert members("HAP2_3_4") == ["HAP2", "HAP3", "HAP4"]


def test_gaf_and_gene2go_give_lins_similarity(human, tmp_path):
    symbols = {1: "TP53", 2: "MDM2", 3: "NA", 4: "NKX2-2", 5: "E"}
    gaf = "!gaf-version: 2.2\n" + "".join(
        f"UniProtKB\tP{gene}\t{symbols[gene]}\t{how}\t{term}\tGO_REF:1|PMID:7\t{code}\t\tP\t\t\tprotein\ttaxon:9606\n"
        for gene, term, code, how in ANNOTATED + IGNORED
    )
    ncbi = GO_HEADER + gene2go([(1, "GO:4", "IDA", "-")], 10090) + gene2go(ANNOTATED + IGNORED)
    for path in write(tmp_path / "human.gaf", gaf), write(tmp_path / "gene2go.gz", ncbi):
        go = read_gene_ontology("human", human, write(tmp_path / "go.obo", obo()), path)
        similarity = GoSimilarity(go, pd.Index([*"12345"])).between(np.array([0, 2]), np.arange(5))
        # GO:1 holds two of four genes, and each of its children one: 2 log 2 / (2 log 4).
        np.testing.assert_allclose(similarity, [[1, 0.5, 0, 0, np.nan], [0, 0, 1, 1, np.nan]])
    assert len(read_citations(tmp_path / "human.gaf", "human", human)) == 5


def test_annotations_to_a_retired_term_go_to_its_replacements(human, tmp_path):
    retired = {
        "GO:5": "replaced_by: GO:3\nreplaced_by: GO:4 ! both",
        "GO:6": "replaced_by: GO:7\nalt_id: GO:66",
        "GO:7": "replaced_by: GO:22",
        "GO:8": "consider: GO:1\nreplaced_by: GO:8",
    }
    text = obo() + "".join(
        f"\n[Term]\nid: {term}\nis_obsolete: true\n{how}\n" for term, how in retired.items()
    )
    named = [(1, "GO:5"), (1, "GO:3"), (2, "GO:6"), (3, "GO:66"), (4, "GO:8"), (5, "GO:1")]
    rows = write(tmp_path / "gene2go.gz", GO_HEADER + gene2go([(*row, "IDA", "-") for row in named]))
    go = read_gene_ontology("human", human, write(tmp_path / "go.obo", text.replace("\n", "\r\n")), rows)
    terms = go.annotations.groupby("gene")["term"].agg(list).to_dict()
    assert terms == {"1": ["GO:3", "GO:4"], "2": ["GO:2"], "3": ["GO:2"], "5": ["GO:1"]}
    assert go.genes_under("GO:1") == {*"1235"}


@pytest.mark.parametrize(
    ("annotations", "ontology", "cause"),
    [
        (gzip.compress((GO_HEADER + gene2go(ANNOTATED) * 50).encode())[:-30], obo(), "truncated"),
        (b"<!DOCTYPE html><title>503</title>", obo(), "HTML page"),
        (gzip.compress((GO_HEADER + gene2go(ANNOTATED, 10090)).encode()), obo(), "no row for human.*10090"),
        (gzip.compress((GO_HEADER + gene2go([(1, "GO:9", "IDA", "-")])).encode()), obo(), "does not fit"),
        (
            gzip.compress((GO_HEADER + gene2go(ANNOTATED)).encode()),
            obo().replace("id: GO:1\n", "id: X\n"),
            "truncated",
        ),
        (gzip.compress((GO_HEADER + gene2go(ANNOTATED)).encode()), obo() + "is_", "not an ontology.*'is_'"),
    ],
    ids=["cut", "page", "taxon", "misfit", "cut ontology", "cut line"],
)
def test_damaged_resources_name_the_cause(human, tmp_path, annotations, ontology, cause):
    (tmp_path / "gene2go.gz").write_bytes(annotations)
    with pytest.raises(InputError, match=cause):
        read_gene_ontology("human", human, write(tmp_path / "go.obo", ontology), tmp_path / "gene2go.gz")


@pytest.mark.parametrize(
    ("content", "cause"), [(b"<html>", "HTML"), (gzip.compress(b"rows")[:-4], "truncated")]
)
def test_a_current_file_is_checked_although_it_has_no_checksum(tmp_path, content, cause):
    entry = CATALOGUE["ncbi-current/gene2go.gz"]
    write(tmp_path / entry.key, "").write_bytes(content)
    with pytest.raises(InputError, match=f"gene2go.gz.*{cause}"):
        download(entry, tmp_path / "out/file.gz", str(tmp_path))
    assert not list((tmp_path / "out").iterdir())


def test_the_current_edition_comes_from_a_server_and_is_recorded(public_file, tmp_path):
    served, ribosome = tmp_path / "served", [f"RPL{i}" for i in range(3, 40)]
    symbols = dict(enumerate([*ribosome, *(f"OTHER{i}" for i in range(40))], 1))
    info = "".join(f"9606\t{i}\t{symbol}\t-\t-\t-\n" for i, symbol in symbols.items())
    rows = [(i, f"GO:{2 if name in ribosome else 3 + i % 2}", "IDA", "-") for i, name in symbols.items()]
    rows += [(i, PLACES[name in ribosome], "IDA", "-") for i, name in symbols.items()]
    papers = "".join(f"9606\t{i}\t{1 if name in ribosome else 100 + i}\n" for i, name in symbols.items())
    write(served / "ncbi-current/Homo_sapiens.gene_info.gz", INFO_HEADER + info)
    write(served / "ncbi-current/gene2go.gz", GO_HEADER + gene2go(rows, 7227) + gene2go(rows))
    write(served / "ncbi-current/gene2pubmed.gz", "#tax_id\tGeneID\tPubMed_ID\n" + papers)
    for key in ("kegg/kegg.sets.mm.rda", "ncbi-mouse/Mus_musculus.gene_info.gz"):
        write(served / key, "").write_bytes(public_file(key).read_bytes())
    values = pd.DataFrame(np.random.default_rng(0).normal(size=(3, 9)), ["RPL3", "rpl5", "OTHER1"])
    values.to_csv(tmp_path / "expression.csv")
    dataset = {
        "expression": "expression.csv",
        "organism": "human",
        "regulators": "all",
        "prior": "p-link",
        "methods": ["prior-only"],
    }
    own = {"go-current": str(write(tmp_path / "my ontology.obo", obo()))}
    with serving(partial(SimpleHTTPRequestHandler, directory=served)) as address:
        snakemake(tmp_path, config={"mirror": address, "resources": own, "datasets": {"study": dataset}})
    prior = by_pair(read_edges(tmp_path / "results/study/prior-only/edges.tsv"))["prior"]
    assert prior["RPL3", "rpl5"] == prior["rpl5", "RPL3"] > 0.9 and prior["RPL3", "OTHER1"] < 0.1
    record = json.loads((tmp_path / "resources/downloads/ncbi-current/gene2go.gz.json").read_text())
    page = (tmp_path / "results/report.html").read_text()
    assert record["sha256"] in page and record["date"] in page and "my ontology.obo" in page


def test_go_similarity_agrees_with_goatools_on_yeast(public_file, tmp_path):
    from goatools.obo_parser import GODag
    from goatools.semantic import TermCounts, lin_sim

    def files(part):
        return {role: public_file(key) for role, key in knowledge_files("yeast", "pinned", part).items()}

    # goatools follows only is_a here, so both tools get an ontology without other links.
    lines = gzip.decompress(files("go")["ontology"].read_bytes()).decode().splitlines(keepends=True)
    path = write(tmp_path / "go.obo", "".join(line for line in lines if not line.startswith("relationship:")))
    go = read_gene_ontology(
        "yeast", read_aliases("yeast", **files("names")), path, files("go")["annotations"]
    )
    terms = go.annotations.query("namespace == 'biological_process'").groupby("gene")["term"].agg(set)
    dag = GODag(str(path), prt=None)
    counts, some = TermCounts(dag, terms.to_dict()), np.arange(0, len(terms), 250)
    expected = [
        [max(lin_sim(s, t, dag, counts) for s in a for t in b) for b in terms.iloc[some]]
        for a in terms.iloc[some]
    ]
    np.testing.assert_allclose(GoSimilarity(go, terms.index).between(some, some), expected, atol=1e-12)


def test_brem_gets_its_potentials_and_training_pairs_are_not_scored(mirror, tmp_path):
    folder = tmp_path / "results/brem"
    training = "results/brem/prior/regulatory-potential/training_pairs.tsv"
    snakemake(tmp_path, training, "--configfile", ROOT / "config/brem.yaml")
    summary = json.loads((folder / "prior/regulatory-potential/summary.json").read_text())
    assert 0.7 < summary["auroc_tfs_held_out"] < 0.85 and 1.5 < summary["median_sum_after_offset"] < 4
    fit = pd.read_csv(folder / "prior/regulatory-potential/coefficients.tsv", sep="\t", index_col="feature")
    assert fit.loc[MOTIF, "coefficient"] > 0 and fit.loc[MOTIF, "inclusion_probability"] > 0.9

    pairs = pd.read_csv(tmp_path / training, sep="\t")
    pairs[["regulator", "target"]].to_csv(tmp_path / "trained.csv", index=False)
    dataset = {
        "expression": "resource:brem2005/expression",
        "regulators": "resource:yeast-tfs",
        "known": "resource:ypd",
    }
    dataset |= {
        "prior": "regulatory-potential",
        "references": {"trained": "trained.csv"},
        "methods": ["prior-only"],
    }
    snakemake(tmp_path, config={"edition": "pinned", "datasets": {"brem": dataset}})
    assert pd.read_csv(folder / "assessment.tsv", sep="\t")[["tp", "fn"]].to_numpy().tolist() == [[0, 0]]


def test_the_motif_feature_tells_an_absent_motif_from_an_unknown_one(tmp_path):
    motifs = motif_scores(write(tmp_path / "motifs.txt", "A\tB\t0.7\nA\tZ\t0.9\nB\tC\t1.2\n"))
    feature = motif_feature(motifs, pd.Index(list("ABC")))
    np.testing.assert_array_equal(
        feature(np.arange(3), np.array([1, 2])), [[0.7, 0], [0, 1.2], [np.nan, np.nan]]
    )
