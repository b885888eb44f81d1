"""How chains behaved: acceptance, score, and one chain against another."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator

from priornet.report.figures import BLUE, GREY, panels


def chains_figure(diagnostics: dict[str, dict[str, Any]]) -> Figure:
    """A row of panels for each method."""
    figure, axes = panels(3 * len(diagnostics), height=2.7)
    for row, (method, plots) in enumerate(diagnostics.items()):
        accepted, scored, compared = axes[3 * row : 3 * row + 3]
        for steps, trace, acceptance in plots["traces"]:
            at = np.linspace(0, steps, len(trace) + 1)[1:]
            accepted.plot(at, acceptance, color=BLUE, linewidth=0.5, alpha=0.5)
            scored.plot(at, trace, color=BLUE, linewidth=0.5, alpha=0.5)
        accepted.set(title=method, xlabel="Step", ylabel="Share of moves accepted", ylim=(0, None))
        scored.set(title=method, xlabel="Step", ylabel="Log score")
        for panel in (accepted, scored):
            panel.xaxis.set(major_formatter=EngFormatter(), major_locator=MaxNLocator(5))
        if len(plots["first_two"]) == 2:
            compared.plot([0, 1], [0, 1], color=GREY, linewidth=0.8)
            compared.plot(*plots["first_two"], ".", color=BLUE, markersize=3)
            compared.set(title=method, xlabel="Edge probability, chain 1", ylabel="Chain 2")
        else:
            compared.set_axis_off()
    return figure
