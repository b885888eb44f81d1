"""What the page knows of each gene: its names, why it is not in the network, and its values."""

from base64 import b64encode
from collections import defaultdict
from typing import Any

import numpy as np

from priornet.activity.analysis import Findings, Profiles
from priornet.model.experiment import Experiment
from priornet.model.names import Aliases, fold
from priornet.model.vectors import evenly
from priornet.runtime.audit import Audit

MOST_VALUES, MOST_SAMPLES = 7_000_000, 1000
"""A value takes a byte, and a third more as text."""
NAME_TIERS = 3
"""Ids, symbols and synonyms; the last tier only respells these."""
NO_ROW = "It has no row in your expression table."


def page_genes(experiment: Experiment, findings: Findings, aliases: Aliases, audit: Audit) -> dict[str, Any]:
    """The genes in use come first, in the order of the edges' numbers."""
    symbols = dict(zip(experiment.genes, experiment.symbols, strict=True))
    absent: dict[str, str] = {}
    for _, name, status, detail in audit.names:
        if (
            name
            and name not in symbols
            and status in ("set aside", "lost")
            and (detail or name not in absent)
        ):
            absent[name] = f"It was set aside, with other genes, as {detail}." if detail else ""
    for name, symbol in zip(findings.regulators["regulator"], findings.regulators["symbol"], strict=True):
        if name not in symbols:
            symbols[name], absent[name] = symbol, absent.get(name, "")
    # One gene may be absent under several names. That of the expression table has the reason.
    seen = {aliases.id(name) or fold(name) for name in symbols}
    for name in sorted(absent, key=lambda name: not absent[name]):
        if (key := aliases.id(name) or fold(name)) not in seen:
            seen.add(key)
            symbols[name] = aliases.symbols.get(key, name)
    for id_, symbol in aliases.symbols.items():
        if id_ not in seen and not symbol.startswith(("LOC", "Gm")):  # unnamed loci outnumber the genes
            symbols.setdefault(symbol, symbol)
    others = defaultdict(list)
    for tier in aliases.tiers[:NAME_TIERS]:
        for name, ids in tier.items():
            for id_ in ids if ":" not in name else ():
                others[id_].append(name)
    reasons = list(dict.fromkeys([NO_ROW, *filter(None, absent.values())]))
    return {
        "names": list(symbols),
        "symbols": ["" if symbol == name else symbol for name, symbol in symbols.items()],
        "aliases": [
            "\t".join(sorted({*others.get(aliases.id(name) or "", ())} - {fold(name), fold(symbol)}))
            for name, symbol in symbols.items()
        ],
        "measured": len(experiment.genes),
        "reasons": reasons,
        "reason": [
            reasons.index(absent.get(name) or NO_ROW) for name in list(symbols)[len(experiment.genes) :]
        ],
    }


def page_values(experiment: Experiment, findings: Findings, profiles: Profiles) -> dict[str, Any]:
    count, rows = len(experiment.sheet.samples), len(experiment.genes) + len(profiles.by_sample)
    shown = evenly(np.arange(count), min(MOST_SAMPLES, MOST_VALUES // rows))
    conditions, means = experiment.design.labels, profiles.means
    drivers = findings.regulators.set_index("regulator").loc[means.index]
    return {
        "samples": [experiment.sheet.samples[i] for i in shown],
        "arms": [conditions[i][0] for i in shown],
        "times": [conditions[i][1] for i in shown],
        "of": count,
        "levels": _as_bytes(experiment.sample_values[:, shown]),
        "regulators": list(means.index),
        "activities": _as_bytes(profiles.by_sample[:, shown]),
        "conditions": list(means.columns) if len(means) else [],
        "means": means.to_numpy().round(2).tolist(),
        "drivers": [
            [None if np.isnan(one) else one for one in row]
            for row in drivers[["score", "q_value"]].to_numpy(float).tolist()
        ],
    }


def _as_bytes(values: np.ndarray) -> list[tuple[float, float, str]]:
    """Each row's lowest value, its step, and its values in 256 steps, which no plot can tell from the real ones."""
    low, step = values.min(axis=1), np.maximum(np.ptp(values, axis=1), 1e-12) / 255
    steps = np.rint((values - low[:, None]) / step[:, None]).astype(np.uint8, order="C")
    return [
        (float(f"{one:.6g}"), float(f"{size:.5g}"), b64encode(row).decode())
        for one, size, row in zip(low.tolist(), step.tolist(), steps, strict=True)
    ]
