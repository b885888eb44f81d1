"""The activities of the first drivers, over time or by group."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from priornet.report.figures import GREY, line_styles, panels, shared_legend

MOST_COURSES, MOST_ROWS, MOST_COLUMNS = 6, 20, 40
MOST_LINES = 8


def drivers_figure(means: pd.DataFrame, drivers: pd.DataFrame) -> Figure:
    """`means` is regulators x (arm, time)."""
    arms, times = (means.columns.unique(level) for level in (0, 1))
    if len(times) > 1 and len(arms) <= MOST_LINES:
        return _courses(means, drivers[:MOST_COURSES])
    return _heat_map(means.iloc[:, :MOST_COLUMNS], drivers[:MOST_ROWS], len(times) > 1)


def _courses(means: pd.DataFrame, drivers: pd.DataFrame) -> Figure:
    figure, axes = panels(len(drivers), width=2.8, height=2.3)
    styles = line_styles(means.columns.unique(0))
    for panel, driver in zip(axes, drivers.itertuples(), strict=True):
        panel.axhline(0, color=GREY, linewidth=0.6)
        for arm, style in styles.items():
            panel.plot(means.loc[driver.regulator][arm], marker="o", markersize=3, **style)
        panel.set(title=driver.symbol[:25], xlabel="Time", ylabel="Activity")
    if len(styles) > 1:
        shared_legend(figure)
    return figure


def _heat_map(means: pd.DataFrame, drivers: pd.DataFrame, timed: bool) -> Figure:
    values = means.loc[drivers["regulator"]].to_numpy()
    figure, (panel,) = panels(1, 3 + 0.3 * values.shape[1], 2.2 + 0.22 * len(values))
    limit = np.abs(values).max()
    image = panel.imshow(values, cmap="RdBu_r", vmin=-limit, vmax=limit, aspect="auto")
    labels = [f"{arm[:30]} {time:g}" if timed else arm[:30] for arm, time in means.columns]
    panel.set_xticks(range(len(labels)), labels, rotation=45, ha="right", rotation_mode="anchor")
    panel.set_yticks(range(len(values)), [symbol[:20] for symbol in drivers["symbol"]])
    figure.colorbar(image, label="Activity", shrink=0.6)
    return figure
