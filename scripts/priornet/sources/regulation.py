"""What regulatory potentials learn from, besides GO. Everything is under gene ids."""

from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from priornet.model.names import Aliases
from priornet.sources import interactions
from priornet.sources.formats import read_text_table, reading
from priornet.sources.gene_names import by_id, to_ids
from priornet.sources.yeast_expression import compendium


@dataclass(frozen=True)
class Regulation:
    edges: pd.DataFrame
    """regulator, target: curated edges, the positives of the training."""
    tfs: set[str]
    chip: pd.DataFrame | None = None
    """p-values, genes x TFs."""
    compendia: dict[str, pd.DataFrame] = field(default_factory=dict)
    variants: pd.DataFrame | None = None
    """Counts, genes x kinds."""
    motifs: pd.DataFrame | None = None
    """regulator, target, score."""


def read_regulation(organism: str, aliases: Aliases, **files: Path) -> Regulation:
    edges = interactions.ypd(files["ypd"]).apply(to_ids, args=(aliases,)).dropna()
    tfs = to_ids(interactions.yeast_tfs(files["tf_list"], files["tf_ids"])["regulator"], aliases)
    motifs = interactions.motif_scores(files["motifs"])
    for end in ("regulator", "target"):
        motifs[end] = to_ids(motifs[end], aliases)
    return Regulation(
        edges,
        set(tfs.dropna()),
        chip=by_id(by_id(interactions.chip_p_values(files["chip"]), aliases).T, aliases).T,
        compendia={
            name.replace("_", " "): by_id(compendium(files[name]), aliases)
            for name in ("stress", "cell_cycle")
        },
        variants=by_id(_variant_counts(files["variants"]), aliases),
        motifs=motifs.dropna(),
    )


def _variant_counts(path: Path) -> pd.DataFrame:
    with reading(path, "a table of variants from Ensembl's VEP"):
        variants = read_text_table(path)
        kinds = {
            "missense variants": variants["Consequence"].str.contains("missense"),
            "damaging variants": variants["SIFT"].str.startswith("deleterious")
            | (variants["IMPACT"] == "HIGH"),
            "promoter variants": variants["Consequence"].str.contains("upstream"),
        }
        return pd.DataFrame(kinds).groupby(variants["Gene"]).sum()
