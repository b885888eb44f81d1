"""The `current` edition at the providers' real size, served on loopback.

The human rows are real: they come from Debian's r-bioc-org.hs.eg.db and r-bioc-go.db. Copies of them under
another taxon stand for the other species.
"""

import gzip
import shutil
import sqlite3
import threading
from collections.abc import Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from measure import RESULTS, public_file, workflow

HUMAN = Path("/usr/lib/R/site-library/org.Hs.eg.db/extdata/org.Hs.eg.sqlite")
ONTOLOGY = Path("/usr/lib/R/site-library/GO.db/extdata/GO.sqlite")
NAMESPACES = {"BP": "biological_process", "MF": "molecular_function", "CC": "cellular_component"}
TABLES = {
    "Homo_sapiens.gene_info.gz": (
        0,
        """select gene_id GeneID, symbol Symbol, '-' LocusTag, group_concat(alias_symbol, '|') Synonyms, '-' dbXrefs
        from genes join gene_info using (_id) join alias using (_id) group by _id""",
    ),
    "gene2go.gz": (
        110_000_000,
        """select gene_id GeneID, go_id GO_ID, evidence Evidence, 'involved_in' Qualifier, term GO_term,
        '-' PubMed, go.ontology Category from genes join go using (_id) join terms.go_term using (go_id)""",
    ),
    "gene2pubmed.gz": (
        70_000_000,
        "select gene_id GeneID, pubmed_id PubMed_ID from genes join pubmed using (_id)",
    ),
}


def write_provider_files(folder: Path) -> None:
    database = sqlite3.connect(HUMAN)
    database.execute("attach ? as terms", [str(ONTOLOGY)])
    (folder / "ncbi-current").mkdir(parents=True, exist_ok=True)
    for name, (rows, query) in TABLES.items():
        table = pd.read_sql(query, database)
        table.insert(0, "#tax_id", 9606)
        other = gzip.compress(
            table.assign(**{"#tax_id": 7227}).to_csv(sep="\t", index=False, header=False).encode(), 5
        )
        with (folder / "ncbi-current" / name).open("wb") as file:
            file.write(gzip.compress(table.to_csv(sep="\t", index=False).encode(), 5))
            file.writelines([other] * (rows // len(table)))
    stanzas = {
        key: f"\n[Term]\nid: {term}\nnamespace: {NAMESPACES[kind]}\n"
        for key, term, kind in database.execute(
            "select _id, go_id, ontology from terms.go_term where go_id != 'all'"
        )
    }
    for kind in NAMESPACES:
        query = f"""select p._id, go_id, relationship_type from terms.go_{kind}_parents p
            join terms.go_term t on t._id = _parent_id where go_id != 'all'"""
        for key, parent, link in database.execute(query):
            stanzas[key] += (
                f"is_a: {parent}\n" if link == "isa" else f"relationship: {link.replace(' ', '_')} {parent}\n"
            )
    (folder / "go-current").mkdir(exist_ok=True)
    (folder / "go-current/go-basic.obo").write_text(
        "format-version: 1.2\nontology: go\n" + "".join(stanzas.values())
    )
    for key in (
        "kegg/kegg.sets.mm.rda",
        "ncbi-mouse/Mus_musculus.gene_info.gz",
    ):
        (folder / key).parent.mkdir(exist_ok=True)
        shutil.copy(public_file(key), folder / key)


def current_edition() -> Iterator[dict[str, Any]]:
    if not (HUMAN.exists() and ONTOLOGY.exists()):
        return
    folder = RESULTS / "current"
    shutil.rmtree(folder, ignore_errors=True)
    write_provider_files(folder / "served")
    symbols = pd.read_csv(folder / "served/ncbi-current/Homo_sapiens.gene_info.gz", sep="\t")[
        "Symbol"
    ].unique()[:3000]
    pd.DataFrame(np.random.default_rng(0).normal(size=(3000, 20)), symbols).to_csv(folder / "expression.csv")
    dataset = {
        "expression": "expression.csv",
        "organism": "human",
        "regulators": "all",
        "methods": ["prior-only"],
    }
    datasets = {"p-link": dataset | {"prior": "p-link"}}
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder / "served")
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        cost = workflow(folder, {"mirror": f"http://127.0.0.1:{server.server_port}", "datasets": datasets})
        server.shutdown()
    yield {
        "job": "p_link for 3000 genes, from 110 million gene2go and 70 million gene2pubmed rows",
        **cost,
    }
