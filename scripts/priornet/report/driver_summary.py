"""What the activities come to, in plain words."""

import pandas as pd

from priornet.activity.analysis import Findings

FALSE_DISCOVERY_RATE = 0.05
NAMED = 5


def largest_changes(findings: Findings) -> pd.DataFrame:
    """Each contrast's largest overall rises and falls."""
    overall = findings.contrasts[findings.contrasts["time"].isna()].reset_index(drop=True)
    by_contrast = overall.groupby("contrast")
    return overall.loc[by_contrast.head(NAMED).index.union(by_contrast.tail(NAMED).index)]


def about_drivers(findings: Findings) -> list[str]:
    drivers = findings.drivers[findings.drivers["q_value"] <= FALSE_DISCOVERY_RATE]
    sentences = [
        f"{len(drivers):,} of {len(findings.drivers):,} regulators change in activity, at a false discovery rate of "
        f"{FALSE_DISCOVERY_RATE:.0%}" + (f", led by {_names(drivers)}." if len(drivers) else ".")
    ]
    for name, rows in findings.contrasts[findings.contrasts["time"].isna()].groupby("contrast", sort=False):
        sure = rows[rows["q_value"] <= FALSE_DISCOVERY_RATE]
        if rows["q_value"].isna().all():
            sentences.append(
                f"The contrast {name} has effects but no test: that takes replicates, or for cells donors, and "
                "conditions that no covariate repeats."
            )
        else:
            up, down = sure[sure["effect"] > 0], sure[sure["effect"] < 0][::-1]
            sentences.append(
                f"In the contrast {name}, {len(up):,} are up{_led(up)} and {len(down):,} down{_led(down)}."
            )
    return sentences


def _names(rows: pd.DataFrame) -> str:
    return ", ".join(rows["symbol"][:NAMED])


def _led(rows: pd.DataFrame) -> str:
    return f" (most: {_names(rows)})" if len(rows) else ""
