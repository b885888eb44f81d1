"""The sources of atlas_sources.tsv and the perturbation experiments, read into one library."""

import csv
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from tqdm import tqdm

from priornet.model.atlas import COEXPRESSION, CURATED, Library, Listing, Perturbations
from priornet.runtime.cache import cached
from priornet.sources import target_sets
from priornet.sources.catalogue import files_of
from priornet.sources.gene_names import read_aliases
from priornet.sources.organisms import ORGANISMS
from priornet.sources.regulons import name_list
from priornet.sources.store import Store

with Path(__file__).with_name("atlas_sources.tsv").open(encoding="utf-8") as _rows:
    SOURCES = list(csv.DictReader(_rows, delimiter="\t"))
PERTURBATIONS = files_of("tf-perturbations")
NAMES, TFS = ORGANISMS["human"].files["names"]["gene_info"], ORGANISMS["human"].tables["tfs"].files[0]
FILES = list(
    dict.fromkeys([*(key for one in SOURCES for key in one["files"].split()), *PERTURBATIONS, NAMES, TFS])
)
FEWEST_CURATED, FEWEST_KINDS = 5, 2
"""A regulator needs this many curated targets; or to be a TF, with this many kinds of source beside co-expression."""
HALF_RANK = 30
"""The place in a ranked list whose squared weight is half that of the first."""
WEIGHTINGS: dict[str, Callable[[pd.DataFrame], "pd.Series | float"]] = {
    "papers": lambda rows: rows["sign"] * np.sqrt(rows["papers"]),
    "size": lambda rows: rows.groupby("set")["target"].transform("size") ** -0.5,
    "rank": lambda rows: (1 + rows.groupby("set").cumcount() / HALF_RANK) ** -0.5,
    "flat": lambda rows: 1.0,
}


def library_inputs(store: Store) -> object:
    return SOURCES, store.checksums(FILES)


def read_library(store: Store) -> Library:
    return cached("library", __name__, library_inputs(store), lambda: _read(store))


def _read(store: Store) -> Library:
    aliases, complexes = read_aliases("human", store.path(NAMES)), ORGANISMS["human"].complexes

    def to_ids(names: pd.Series) -> np.ndarray:
        codes, distinct = pd.factorize(names)
        return np.array([name if name in complexes else aliases.id(name) for name in distinct], object)[codes]

    def under_ids(rows: pd.DataFrame) -> pd.DataFrame:
        return rows.assign(regulator=to_ids(rows["regulator"]), target=to_ids(rows["target"]))

    experiments = under_ids(pd.concat(_experiments(store.path(key), key) for key in PERTURBATIONS)).dropna(
        subset="target"
    )
    tables = []
    for source in tqdm(SOURCES, "Reading public sources, once", unit="source"):
        rows = getattr(target_sets, source["reader"])(*map(store.path, source["files"].split()))
        rows = under_ids(rows).dropna().drop_duplicates(["set", "target"])
        tables.append(
            rows.assign(weight=WEIGHTINGS[source["weighting"]](rows))[["regulator", "target", "weight"]]
        )
    kinds = [source["kind"] for source in SOURCES]
    curated = tables[kinds.index(CURATED)].query("regulator != target")
    genes = pd.Index(sorted({*experiments["target"], *curated["target"]}))
    known_by = (
        pd.concat(
            pd.DataFrame({"regulator": rows["regulator"].unique(), "kind": kind})
            for kind, rows in [*zip(kinds, tables, strict=True), ("", experiments)]
            if kind != COEXPRESSION
        )
        .groupby("regulator")["kind"]
        .nunique()
    )
    tfs = {*to_ids(name_list(store.path(TFS))["regulator"]), *curated["regulator"]}
    sizes = curated.drop_duplicates(["regulator", "target"])["regulator"].value_counts()
    regulators = pd.Index(
        sorted(
            {
                *sizes.index[sizes >= FEWEST_CURATED],
                *tfs.intersection(known_by.index[known_by >= FEWEST_KINDS]),
            }
        )
    )
    listings = [
        Listing(
            source["name"],
            source["kind"],
            _matrix(rows, regulators.get_indexer(rows["regulator"]), len(regulators), genes),
        )
        for source, rows in zip(SOURCES, tables, strict=True)
    ]
    symbols = np.array([aliases.symbols.get(one, one) for one in regulators], object)
    return Library(
        genes.to_numpy(),
        regulators.to_numpy(),
        symbols,
        listings,
        _perturbations(experiments, regulators, genes),
    )


def _matrix(rows: pd.DataFrame, places: np.ndarray, count: int, genes: pd.Index) -> sparse.csr_array:
    """A regulator's own gene is no target."""
    columns = genes.get_indexer(rows["target"])
    kept = (places >= 0) & (columns >= 0) & (rows["regulator"] != rows["target"]).to_numpy()
    ends = places[kept].astype(np.int32), columns[kept].astype(np.int32)
    matrix = sparse.csr_array((rows["weight"].to_numpy(np.float32)[kept], ends), (count, len(genes)))
    matrix.eliminate_zeros()
    return matrix


def _experiments(path: Path, key: str) -> pd.DataFrame:
    """A file has the genes that went up, or down, as TFs were raised, or lowered. A set's name ends in UP or DOWN."""
    rows = target_sets.gmt(path)
    names = rows["name"].map({name: name.rpartition("_")[0] for name in rows["name"].unique()})
    return rows.assign(
        name=names, weight=1 if "/up_" in key else -1, direction=-1 if "inactivating" in key else 1
    )


def _perturbations(rows: pd.DataFrame, regulators: pd.Index, genes: pd.Index) -> Perturbations:
    each = rows.drop_duplicates("name").set_index("name").sort_index()
    responses = _matrix(rows, each.index.get_indexer(rows["name"]), len(each), genes).sign()
    series = each.index.str.extract(r"(GSE\d+)", expand=False).to_numpy(str)
    return Perturbations(
        responses, regulators.get_indexer(each["regulator"]), each["direction"].to_numpy(), series
    )
