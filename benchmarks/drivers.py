"""Activities and interventions: accuracy, and time beside decoupler's ULM if that is installed."""

from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

import priornet
from accuracy import dream4, precision
from measure import REAL, RESULTS, public_table, seconds, workflow

Rows = Iterator[dict[str, Any]]
CELLS, GENES, TYPES, DONORS = 50_000, 20_000, 10, 8


def _ulm(expression: pd.DataFrame, prior: pd.DataFrame) -> pd.DataFrame:
    import decoupler

    network = prior.rename(columns={"regulator": "source", "sign": "weight"})
    return decoupler.mt.ulm(
        expression.T, network[["source", "target", "weight"]].drop_duplicates(["source", "target"]), tmin=1
    )[0].T


def _reciprocal_rank(found: pd.DataFrame, answers: pd.DataFrame) -> float:
    ranks = ((found - found.mean()) / found.std()).abs().rank(axis=1, ascending=False)
    return float(np.mean([1 / ranks.loc[sample, tf] for sample, tf in answers.to_numpy() if tf in ranks]))


def activities() -> Rows:
    """The mean reciprocal rank of the perturbed TF, and the time for that and for a genome-size table."""
    expression, prior, samples = (
        public_table(f"kemmeren2014/{part}") for part in ("expression", "prior", "samples")
    )
    collectri = public_table("collectri/human")
    genes = pd.Index(collectri["target"].unique())
    genes = genes.append("other" + pd.RangeIndex(15_000 - len(genes)).astype(str))
    large = pd.DataFrame(np.random.default_rng(0).normal(size=(len(genes), 500)), genes).add_prefix("s")
    tools = {"priornet": priornet.activities} | ({"decoupler's ULM": _ulm} if find_spec("decoupler") else {})
    tasks = {"yeast-deletions": (expression, prior, samples)}
    for task in ("yeast-inductions", "human-knock-downs") if REAL.is_dir() else ():
        values, *rest = (
            pd.read_csv(REAL / task / f"{part}.tsv.gz", sep="\t")
            for part in ("expression", "prior", "answers")
        )
        tasks[task] = values.set_index("gene"), *rest
    for name, tool in tools.items():
        yield {
            "tool": name,
            **{
                task: _reciprocal_rank(tool(values, own).T, answers)
                for task, (values, own, answers) in tasks.items()
            },
            "seconds, 573 x 180": seconds(partial(tool, expression, prior)),
            "seconds, 15,000 x 36": seconds(partial(tool, large.iloc[:, :36], collectri)),
            "seconds, 15,000 x 500": seconds(partial(tool, large, collectri)),
        }


def knock_outs() -> Rows:
    for network in range(1, 6):
        expression, samples = (
            public_table(f"dream4-full/{network}/{part}") for part in ("expression", "samples")
        )
        series, sheet, truth = dream4(100, network)
        both = priornet.infer(series.join(expression), pd.concat([sheet.astype(str), samples]))
        yield {
            "network": network,
            "knock-outs": precision(priornet.infer(expression, samples), truth),
            "with the time series": precision(both, truth),
        }


def cells() -> Rows:
    """Simulated counts under CollecTRI's gene names, in which each type has one active regulator."""
    rng, prior = np.random.default_rng(0), public_table("collectri/human")
    genes = pd.Index(pd.unique(prior[["regulator", "target"]].to_numpy().ravel()))
    genes = genes.append("other" + pd.RangeIndex(GENES - len(genes)).astype(str))
    means = np.tile(rng.lognormal(-2.6, 1.4, GENES), (TYPES, 1))
    active = prior["regulator"].value_counts().index[50 : 50 + TYPES]
    for row, regulator in zip(means, active, strict=True):
        edges = prior[prior["regulator"] == regulator]
        row[genes.get_indexer(edges["target"])] *= 2.0 ** edges["sign"].to_numpy()
    types, donors = rng.integers(TYPES, size=CELLS), rng.integers(DONORS, size=CELLS)
    blocks = (means[some] * rng.lognormal(0, 0.4, (len(some), 1)) for some in np.array_split(types, 50))
    counts = sparse.vstack([sparse.csr_matrix(rng.poisson(block).astype(np.float32)) for block in blocks])
    obs = pd.DataFrame({"type": active[types], "donor": donors.astype(str)}).rename(index="c{}".format)
    path = RESULTS / "fresh/cells.h5ad"
    path.parent.mkdir()
    AnnData(counts, obs, pd.DataFrame(index=genes)).write_h5ad(path)
    del counts  # a child's peak memory starts from its parent's
    dataset = {"expression": str(path), "scale": "counts", "organism": "human", "prior": "resource:collectri"}
    cost = workflow(path.parent, {"datasets": {"cells": dataset | {"groups": "type"}}})
    first = pd.read_csv(path.parent / "results/cells/groups.tsv", sep="\t").groupby("group").head(1)
    yield {**cost, "types whose regulator is first": (first["group"] == first["regulator"]).sum()}
