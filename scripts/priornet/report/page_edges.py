"""The edges that go into the page: all that matter, and each gene's near misses."""

import random
from typing import Any

import igraph
import numpy as np

from priornet.model.edges import reaches
from priornet.network.indirect import explained_by_path
from priornet.network.selection import Network

MOST_EDGES = 120_000
"""Of a data set, which keeps them under 6 MB. The first method may have three quarters."""
ALL_UP_TO = 20_000
NEAR_MISSES = 10
WORTH_A_LOOK = 0.1
"""A pair this likely counts as a second near miss, however many its genes have."""
SELECTED, INDIRECT, CYCLE, OWN_RULE, UNDER = range(5)
"""An edge's status, as the page's script knows it. The fourth is likely, but fails a rule other than the threshold."""


def page_edges(networks: dict[str, Network], thresholds: dict[str, float]) -> list[dict[str, Any]]:
    others = len(networks) - 1
    shares = [3 * MOST_EDGES // 4, *[MOST_EDGES // 4 // others] * others] if others else [MOST_EDGES]
    return [
        {"name": name} | _of_method(network, thresholds[name], most)
        for (name, network), most in zip(networks.items(), shares, strict=True)
    ]


def _of_method(network: Network, threshold: float, most: int) -> dict[str, Any]:
    columns, status = network.columns, _status(network)
    why_not = "too few chains have it" if "chains" in columns else "it ranks too low"
    if "probability" in columns and np.array_equal(
        reaches(columns["probability"], threshold), status <= CYCLE
    ):
        why_not = f"under {threshold:g}"
    elif "probability" in columns:
        status[(status == UNDER) & (columns["probability"] >= (threshold or 0.5))] = OWN_RULE
    rows = _kept_rows(columns, status, most)
    signs = np.sign(columns.get("sign", columns.get("coefficient", 0 * status))[rows])
    table = {key: columns[key][rows].tolist() for key in ("regulator", "target", "support")}
    table |= {"rank": (rows + 1).tolist(), "status": status[rows].tolist()}
    table["sign"] = np.nan_to_num(signs).astype(int).tolist()
    # A sign that was weighed from all the evidence may differ from the coefficient's.
    evidence = "data_log_odds" if "sign" in columns else "coefficient"
    for key in filter(columns.__contains__, ("probability", "prior", evidence)):
        table[key] = [
            float(f"{value:.4g}") if abs(value) < np.inf else None for value in columns[key][rows].tolist()
        ]
    drawn = rows[status[rows] <= INDIRECT]
    return {
        "edges": table,
        "why_not": why_not,
        "pairs": len(status),
        "selected": network.summary["selected"],
        "places": _places(columns["regulator"][drawn], columns["target"][drawn]),
    }


def _status(network: Network) -> np.ndarray:
    columns, selected = network.columns, network.columns["selected"]
    status = np.full(len(selected), UNDER, np.int8)
    status[columns.get("closes_cycle", np.zeros(len(selected), bool))] = CYCLE
    indirect = explained_by_path(network.selected_pairs(), network.selected_signs())
    status[selected] = np.where(indirect, INDIRECT, SELECTED)
    return status


def _kept_rows(columns: dict[str, np.ndarray], status: np.ndarray, most: int) -> np.ndarray:
    """After the selected edges, every gene's first near miss, then its second, and so on."""
    if len(status) <= min(ALL_UP_TO, most):
        return np.arange(len(status))
    turn = (status > INDIRECT).astype(np.int32)
    under = np.flatnonzero(status == UNDER)
    turn[under] = 2 + np.minimum(
        *(place_among_its_own(columns[end][under]) for end in ("target", "regulator"))
    )
    if "probability" in columns:
        likely = under[columns["probability"][under] >= WORTH_A_LOOK]
        turn[likely] = turn[likely].clip(max=3)
    near = np.flatnonzero(turn < 2 + NEAR_MISSES)
    return np.sort(near[np.argsort(turn[near], kind="stable")[:most]])


def place_among_its_own(genes: np.ndarray) -> np.ndarray:
    """For each row, how many earlier rows have its gene."""
    order, counts = np.argsort(genes.astype(np.uint16), kind="stable"), np.bincount(genes)
    places = np.empty(len(genes), np.int32)
    places[order] = np.arange(len(genes)) - np.repeat(np.cumsum(counts) - counts, counts)
    return places


def _places(regulators: np.ndarray, targets: np.ndarray) -> dict[int, list[float]]:
    """Where each gene of the network is drawn."""
    genes, ends = np.unique(np.column_stack([regulators, targets]), return_inverse=True)
    igraph.set_random_number_generator(random.Random(0))
    layout = igraph.Graph(len(genes), ends).layout_fruchterman_reingold(niter=300, grid=len(genes) > 3000)
    if not len(genes):
        return {}
    # Spread evenly over a disc: a few loose genes would otherwise squeeze the rest into a knot.
    x, y = (layout.coords - np.median(layout.coords, axis=0)).T
    radii, angles = np.sqrt((1 + np.hypot(x, y).argsort().argsort()) / len(genes)), np.arctan2(y, x)
    places = np.column_stack([np.cos(angles), np.sin(angles)]) * radii[:, None]
    return dict(zip(genes.tolist(), places.round(4).tolist(), strict=True))
