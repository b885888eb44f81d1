"""What the drivers and contrasts come to, in plain words."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from priornet.activity.analysis import Findings
from priornet.activity.enrichment import FEWEST_TARGETS
from priornet.model.contrast import Contrast
from priornet.model.false_discoveries import FALSE_DISCOVERY_RATE
from priornet.model.names import SILENT

NAMED, MOST_DRAWN, SHOWN, LISTED = 5, 15, 10, 100
MOST_CONTRASTS = 50
"""That the page describes. The tables have them all."""


def driver_sections(findings: Findings, contrasts: Mapping[str, Contrast]) -> dict[str, Any]:
    """For the templates."""
    rows = findings.contrasts
    overall = rows[rows["time"].isna() & rows["group"].isna()]
    names = list(findings.basis)[:MOST_CONTRASTS] if len(overall) else []
    return {
        "on_drivers": _about_drivers(findings.regulators),
        "drivers": _folded(findings.regulators[:LISTED], findings.regulators),
        "contrasts": [
            _contrast(findings, name, overall[overall["contrast"] == name], contrasts.get(name))
            for name in names
        ],
        "more_contrasts": max(len(findings.basis) - MOST_CONTRASTS, 0),
        "groups": {
            group: _folded(own[(own["effect"] > 0) & (own["targets"] >= FEWEST_TARGETS)][:LISTED], own)[
                :NAMED
            ]
            for group, own in findings.groups.groupby("group")
        },
    }


def leading_drivers(findings: Findings) -> list[str]:
    """To be drawn: those that pass the test come first."""
    drivers = findings.regulators[findings.regulators["explained_by"].isna()]
    unclear = ~(drivers["q_value"] <= FALSE_DISCOVERY_RATE)
    return list(drivers["regulator"].to_numpy()[unclear.to_numpy().argsort(kind="stable")][:MOST_DRAWN])


def _about_drivers(drivers: pd.DataFrame) -> str:
    tested, calls = drivers["q_value"].notna().sum(), _calls(drivers)
    if not tested:
        return "No regulator could be tested, so this ranking is a lead, and no finding."
    return (
        f"{len(calls):,} of the {tested:,} regulators that were tested change in activity, at a false discovery rate "
        f"of {FALSE_DISCOVERY_RATE:.0%}" + (f", led by {_names(calls)}." if len(calls) else ".")
    )


def _contrast(findings: Findings, name: str, rows: pd.DataFrame, contrast: Contrast | None) -> dict[str, Any]:
    calls, first = _calls(rows), rows.iloc[0]
    lead = f"{first.symbol} ranks first, and {'rises' if first.effect > 0 else 'falls'}."
    if len(calls):
        lead = (
            lead
            if first.q_value <= FALSE_DISCOVERY_RATE
            else f"{first.symbol} ranks first, but is not called."
        )
        up, down = calls[calls["effect"] > 0], calls[calls["effect"] < 0]
        sentence = f"{lead} Regulators that are clearly up: {_counted(up)}. Clearly down: {_counted(down)}."
    else:
        sentence = f"No regulator is called. {lead} That is a lead, and no finding."
    shown = rows[(rows["rank"] <= SHOWN) | rows.index.isin(calls.index)]
    carrying, every = findings.driver_targets, findings.contrasts
    carrying = carrying[(carrying["contrast"] == name) & carrying["time"].isna() & carrying["group"].isna()]
    genes = carrying.groupby("regulator")["target_symbol"].agg(lambda own: ", ".join(own[:NAMED]))
    parts = every[(every["contrast"] == name) & (every["time"].notna() | every["group"].notna())]
    labels = parts["group"].where(
        parts["group"].notna(), "time " + parts["time"].map("{:g}".format).astype(object)
    )
    return {
        "title": f"{name}: {contrast}" if contrast else name,
        "sentence": sentence,
        "basis": findings.basis[name],
        "rows": _folded(shown.assign(carried_by=shown["regulator"].map(genes).fillna("")), rows),
        "parts": [
            {"part": label, "calls": _directed(_calls(own))}
            for label, own in parts.groupby(labels, sort=False)
        ],
    }


def _folded(shown: pd.DataFrame, rows: pd.DataFrame) -> list[dict[str, Any]]:
    """A regulator that another explains stands in that one's row."""
    explained = rows.groupby("explained_by")["symbol"].agg(", ".join)
    own = shown[shown["explained_by"].isna()]
    notes = [
        "; ".join(
            filter(
                None, ["not expressed" * (expressed == SILENT), "few targets" * (targets < FEWEST_TARGETS)]
            )
        )
        for expressed, targets in zip(own["expressed"], own["targets"], strict=True)
    ]
    return own.assign(explains=[explained.get(name, "") for name in own["regulator"]], note=notes).to_dict(
        "records"
    )


def _calls(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["q_value"] <= FALSE_DISCOVERY_RATE]


def _names(rows: pd.DataFrame) -> str:
    """Those that another explains only if there are no others."""
    own = rows[rows["explained_by"].isna()]
    return ", ".join((own if len(own) else rows)["symbol"][:NAMED])


def _counted(rows: pd.DataFrame) -> str:
    return f"{len(rows):,}, led by {_names(rows)}" if len(rows) else "none"


def _directed(calls: pd.DataFrame) -> str:
    own = calls[calls["explained_by"].isna()]
    return (
        ", ".join(f"{row.symbol} {'up' if row.effect > 0 else 'down'}" for row in own.itertuples()) or "none"
    )
