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
from accuracy import dream4, judged, precision
from measure import cpu_time, public_file, public_table, seconds, simulated
from priornet.bayesnet import structure
from priornet.bayesnet.scores import discretise
from priornet.loading.load import load_dataset
from priornet.methods.bayesnet import StructureOptions
from priornet.simulate.nuisances import confounded_series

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


def _listed_precision(edges: pd.DataFrame, truth: pd.DataFrame) -> float:
    """Average precision, where a true edge that is not listed is never found."""
    return precision(edges, truth) * judged(edges, truth)["true"].sum() / len(truth)


def _beside_fastbma(job: str, cases: list[list[pd.DataFrame]], settings: dict[str, str]) -> Rows:
    """Means over cases of expression, samples and true edges."""
    ours = []
    for *tables, truth in cases:
        edges = priornet.infer(*tables)
        ours.append((seconds(partial(priornet.infer, *tables), 2, cpu_time), _listed_precision(edges, truth)))
    taken, accuracy = np.mean(ours, axis=0)
    if not shutil.which("fastBMA"):
        yield row(job, taken, "fastBMA", None, precision=accuracy)
        return
    for name, setting in settings.items():
        runs = [(*peers.fastbma(*tables, setting), truth) for *tables, truth in cases]
        theirs, peers_accuracy = np.mean([(run[0], _listed_precision(*run[1:])) for run in runs], axis=0)
        yield row(job, taken, f"fastBMA, {name}", theirs, precision=accuracy, peer_precision=peers_accuracy)


def default_method() -> Rows:
    """In CPU seconds, on all targets. fastBMA's most accurate setting depends on the data."""
    fastest, networks = {"fastest": peers.FASTEST_SETTING}, [dream4(100, network) for network in range(1, 6)]
    job = "bma-adaptive, a DREAM4 network of 100"
    rows = list(_beside_fastbma(job, networks, fastest | {"g optimised": peers.AUTHORS_SETTING}))
    yield from rows
    if find_spec("dynGENIE3"):
        yield row(job, rows[0]["seconds"], "dynGENIE3", peers.dyngenie3(*networks[0][:2])[0])
    studies = {
        "1000 genes under four hidden factors": confounded_series(np.random.default_rng(0)),
        **{f"{genes} genes": simulated(genes, genes, 97)[0] for genes in (1000, 3556)},
    }
    for name, study in studies.items():
        assert study.samples is not None
        case = [study.expression, study.samples, study.truth()]
        yield from _beside_fastbma(f"bma-adaptive, {name}", [case], fastest | peers.FASTBMA_SETTINGS)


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
