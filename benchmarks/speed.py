"""priornet beside each installed peer, on one core, through the API."""

import shutil
import warnings
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LassoCV
from threadpoolctl import threadpool_limits

import peers
import priornet
from accuracy import dream4
from measure import public_file, public_table, seconds, simulated
from priornet.bayesnet import structure
from priornet.bayesnet.scores import discretise
from priornet.data.load import load_dataset
from priornet.methods.bayesnet import StructureOptions

Rows = Iterator[dict[str, Any]]
PEER_TARGETS = 10
"""Where a peer would take too long, it gets this many targets, and its time is scaled up."""


def row(job: str, ours: float, peer: str, theirs: float | None, **more: Any) -> dict[str, Any]:
    return {"job": job, "seconds": ours, "peer": peer, "peer_seconds": theirs, **more}


def ibma() -> Rows:
    x, sheet, prior = (public_table(f"rapamycin100/{part}") for part in ("expression", "samples", "prior"))
    matrix = prior.pivot(index="regulator", columns="target", values="probability")
    installed = peers.has_r_package("networkBMA")
    for methods, given in [(("ibma-prior", "ibma-exact"), matrix), (("ibma-noprior",), None)]:
        theirs = peers.networkbma_seconds(x, 6, given) if installed else None
        for method in methods:
            for variant in ("paper",) if method == "ibma-exact" else ("paper", "networkbma"):
                ours = seconds(partial(priornet.infer, x, sheet, prior, method=method, variant=variant))
                yield row(f"{method}, variant {variant}, rapamycin100", ours, "networkBMA", theirs)


def default_method() -> Rows:
    fastbma = shutil.which("fastBMA")
    tables = [dream4(100, network)[:2] for network in range(1, 6)]
    ours = np.mean([seconds(partial(priornet.infer, *pair), 2) for pair in tables])
    theirs = np.mean([peers.fastbma(*pair)[0] for pair in tables]) if fastbma else None
    yield row("bma-adaptive, a DREAM4 network of 100", ours, "fastBMA", theirs)
    if find_spec("dynGENIE3"):
        yield row("bma-adaptive, a DREAM4 network of 100", ours, "dynGENIE3", peers.dyngenie3(*tables[0])[0])

    study = simulated(3556, 3556, 97)[0]
    tables = [study.expression, study.samples]
    theirs = None
    if fastbma:
        # The difference of two runs leaves out the time that it takes to read the data.
        few, more = (
            peers.fastbma(*tables, None, "-i", f"0:{count - 1}")[0] for count in (1, 1 + 10 * PEER_TARGETS)
        )
        theirs = (more - few) / (10 * PEER_TARGETS) * 3556
    yield row(
        "bma-adaptive, 3556 genes x 485 rows", seconds(partial(priornet.infer, *tables), 1), "fastBMA", theirs
    )


def lasso() -> Rows:
    x = public_table("brem2005/expression")
    tfs = x.index.intersection(public_table("yeast-tfs")["regulator"])
    targets = x.drop(tfs).iloc[:PEER_TARGETS].to_numpy()
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        theirs = (
            seconds(lambda: [LassoCV().fit(x.loc[tfs].T.to_numpy(), y) for y in targets], 1)
            / len(targets)
            * len(x)
        )
    ours = seconds(partial(priornet.infer, x, regulators=tfs, method="lasso-noprior"), 1)
    yield row("lasso-noprior, Brem", ours, "scikit-learn's LassoCV", theirs)


def bayesian_networks() -> Rows:
    genes = pd.read_excel(public_file("spellman1998/list_103_cell_cycle_genes.xlsx"), header=None)[0]
    x = public_table("spellman1998/expression")
    data = load_dataset(x[x.index.isin(genes)], public_table("spellman1998/samples")).data
    assert data
    plan = structure.plan(data, StructureOptions(steps=20_000_000), 0, "plain")
    yield {
        "job": "20 million structure proposals, 89 cdc15 genes",
        "seconds": seconds(partial(structure.run, plan, 0)),
    }

    chain = partial(
        priornet.infer, pd.DataFrame(data.experiment.values, data.genes), method="bn-adaptive", chains=1
    )
    chain = partial(chain, likelihood="bde", edge_penalty=0)
    first, second = (chain(seed=seed).set_index(["regulator", "target"])["probability"] for seed in (1, 2))
    ours = np.mean([seconds(partial(chain, seed=seed), 1) for seed in (1, 2)])
    levels = pd.DataFrame(discretise(data.experiment.values).T, columns=data.genes)
    theirs, agreement = peers.bidag(levels) if peers.has_r_package("BiDAG") else (None, None)
    correlations = {"correlation": first.corr(second), "peer_correlation": agreement}
    yield row("a chain of bn-adaptive, 89 cdc15 genes", ours, "BiDAG", theirs, **correlations)
