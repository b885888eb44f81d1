"""Both priors on yeast, and GO similarity beside goatools."""

import gzip
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from measure import RESULTS, public_file, public_table, seconds, workflow
from priornet.priors.go_similarity import GoSimilarity
from priornet.sources.gene_names import read_aliases
from priornet.sources.gene_ontology import read_gene_ontology
from priornet.sources.organisms import knowledge_files


def priors() -> Iterator[dict[str, Any]]:
    from goatools.obo_parser import GODag
    from goatools.semantic import TermCounts, lin_sim

    names, files = (
        {role: public_file(key) for role, key in knowledge_files("yeast", "pinned", part).items()}
        for part in ("names", "go")
    )
    go = read_gene_ontology("yeast", read_aliases("yeast", **names), **files)
    terms = go.annotations.query("namespace == 'biological_process'").groupby("gene")["term"].agg(set)
    every = np.arange(len(terms))
    ours = seconds(lambda: GoSimilarity(go, terms.index).between(every, every), 2) / len(terms) ** 2
    (RESULTS / "go.obo").write_bytes(gzip.decompress(files["ontology"].read_bytes()))
    dag = GODag(str(RESULTS / "go.obo"), prt=None)
    counts, some = TermCounts(dag, terms.to_dict()), terms.iloc[::100]
    theirs = seconds(
        lambda: [max(lin_sim(s, t, dag, counts) for s in a for t in b) for a in some for b in some], 1
    )
    yield {
        "job": "GO similarity, a pair",
        "seconds": ours,
        "peer": "goatools",
        "peer_seconds": theirs / len(some) ** 2,
    }

    brem = public_table("brem2005/all-genes").set_index("gene")
    for prior, genes in [("p-link", len(brem)), ("regulatory-potential", 3556)]:
        folder = RESULTS / "fresh" / prior
        folder.mkdir(parents=True)
        pd.DataFrame(brem[:genes]).to_csv(folder / "expression.csv")
        dataset = {"expression": "expression.csv", "organism": "yeast", "regulators": "all", "prior": prior}
        cost = workflow(
            folder, {"edition": "pinned", "datasets": {"yeast": dataset}}, f"work/yeast/prior/{prior}.pickle"
        )
        yield {"job": f"{prior} for {genes} x {genes} yeast genes, from download", **cost}
