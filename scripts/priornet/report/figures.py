"""One look for every figure, saved for the page and for print."""

from collections.abc import Iterable
from itertools import cycle, product
from math import ceil
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogFormatter

from priornet.runtime.files import atomic

# The Okabe-Ito colours, which stay distinct under colour blindness.
BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"
GREY = "#999999"

matplotlib.rcParams.update(
    {
        "text.parse_math": False,  # gene names are text, even with dollar signs
        "font.size": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "legend.fontsize": 8,
        "pdf.fonttype": 42,
    }
)


def panels(count: int, width: float = 4.2, height: float = 3.6, across: int = 3) -> tuple[Figure, list[Axes]]:
    columns = min(count, across)
    rows = ceil(count / columns)
    figure = Figure(figsize=(width * columns, height * rows), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, i + 1) for i in range(count)]


def line_styles(methods: Iterable[str]) -> dict[str, dict[str, Any]]:
    """The prior alone is always the black dashed line."""
    looks = cycle(product(["-", "-.", ":"], [BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY]))
    styles = {}
    for method in dict.fromkeys(methods):
        dashes, colour = ("--", "black") if method == "prior-only" else next(looks)
        styles[method] = {"color": colour, "linestyle": dashes, "linewidth": 1.4, "label": method}
    return styles


def log_scale(panel: Axes, side: str) -> None:
    """matplotlib's own labels for a log scale are maths text, which is switched off."""
    panel.set(**{f"{side}scale": "log"})
    axis = panel.xaxis if side == "x" else panel.yaxis
    axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter(LogFormatter())


def shared_legend(figure: Figure) -> None:
    """Below the panels, where it hides no curve."""
    lines = {line.get_label(): line for axes in figure.axes for line in axes.get_legend_handles_labels()[0]}
    figure.legend(
        handles=list(lines.values()), loc="outside lower center", ncols=int(figure.get_figwidth() // 1.6)
    )


def save_figure(figure: Figure, stem: Path) -> Path:
    """Writes a PNG and a PDF, and returns the path of the PNG."""
    for kind in ("png", "pdf"):
        with atomic(f"{stem}.{kind}") as scratch:
            figure.savefig(
                scratch, format=kind, dpi=150, metadata={"CreationDate": None} if kind == "pdf" else {}
            )
        figure.set_layout_engine("none")  # the first pass has placed everything
    return Path(f"{stem}.png")
