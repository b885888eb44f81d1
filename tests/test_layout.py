import re

from support import ROOT

LAYERS = [
    "runtime",
    "reading",
    "model",
    "recognising",
    "preparing",
    "loading",
    "sources",
    "methods",
    "priors",
    "design",
    "network",
    "activity",
    "evidence",
    "weighing",
    "regression",
    "bayesnet",
    "atlas",
    "assess",
    "simulate",
    "report",
    "running",
    "replication",
]


def test_a_folder_imports_only_from_those_before_it_and_never_snakemake():
    for place, layer in enumerate(LAYERS):
        for path in (ROOT / "scripts/priornet" / layer).rglob("*.py"):
            text = path.read_text()
            assert not set(re.findall(r"from priornet\.(\w+)", text)) & set(LAYERS[place + 1 :]), path
            assert not re.search(r"(import|from) snakemake", text), path
