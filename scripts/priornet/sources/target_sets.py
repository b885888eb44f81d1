"""Public sets of a TF's targets. Each reader gives rows of `set`, `regulator` and `target`, in the file's order."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from priornet.sources.formats import read_rda, reading
from priornet.sources.orthologues import read_orthologues
from priornet.sources.regulons import collectri


def _rows(sets: Iterable[tuple[str, Sequence[str]]]) -> pd.DataFrame:
    """A set's name starts with its TF, or with a dimer such as NR1H3::RXRA."""
    own = [(name, tf, genes) for name, genes in sets for tf in re.split("[_.]", name)[0].split("::")]
    sizes = [len(genes) for *_, genes in own]
    return pd.DataFrame(
        {
            "set": np.repeat(np.arange(len(own)), sizes),
            "name": np.repeat(np.array([name for name, *_ in own], object), sizes),
            "regulator": np.repeat(np.array([tf for _, tf, _ in own], object), sizes),
            "target": np.concatenate([np.asarray(genes, object) for *_, genes in own]),
        }
    )


def gmt(path: Path) -> pd.DataFrame:
    with reading(path, "a GMT file of gene sets"):
        lines = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines() if line.strip())
        return _rows((name, list(filter(None, genes))) for name, *genes in lines)


def r_lists(path: Path) -> pd.DataFrame:
    with reading(path, "an R list of gene sets"):
        (sets,) = read_rda(path).values()
        return _rows(sets.items())


def marbach(path: Path) -> pd.DataFrame:
    with reading(path, "the R list `Marbach2016`"):
        return _rows(read_rda(path)["Marbach2016"].items())


def curated(path: Path) -> pd.DataFrame:
    """With each edge's `sign` and number of `papers`."""
    rows = collectri(path)
    return rows.assign(set=pd.factorize(rows["regulator"])[0])


def _tfea(chip: Mapping[str, Any], experiments: pd.DataFrame) -> pd.DataFrame:
    """An experiment holds places, from 1, in one vector of Entrez ids."""
    tf, genes = (
        dict(zip(experiments["Accession"], experiments["TF"], strict=True)),
        chip["Gene Keys"].astype(object),
    )
    return _rows(
        (tf[name], genes[np.asarray(places, int) - 1]) for name, places in chip["ChIP Targets"].items()
    )


def tfea_human(chip: Path, experiments: Path) -> pd.DataFrame:
    with reading(chip, "TFEA.ChIP's `ChIPDB`, with its `MetaData`"):
        return _tfea(read_rda(chip)["ChIPDB"], read_rda(experiments)["MetaData"])


def tfea_mouse(path: Path, orthologues: Path) -> pd.DataFrame:
    """Its TFs have human symbols, and its targets are given human ids."""
    with reading(path, "TFEA.ChIP's `ChIPDB`, with its `MetaData`"):
        parts = read_rda(path, "latin1")
        rows = _tfea(parts["ChIPDB"], parts["MetaData"])
    human = read_orthologues(orthologues, "mouse").drop_duplicates("gene").set_index("gene")["human"]
    return rows.assign(target=rows["target"].map(human)).dropna()
