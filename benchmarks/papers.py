"""The papers' targets: as they stand, and with simulated files of the size and layout of E-MTAB-412."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from measure import RESULTS, public_table, simulated, workflow
from priornet.simulate.mage_tab import write_mage_tab
from scale import in_new_process

ARRAYED_GENES = 5716


def paper() -> Iterator[dict[str, Any]]:
    yield {"job": "paper", **workflow(RESULTS / "fresh", {}, "paper")}


def _simulated_arrays(folder: Path) -> list[Path]:
    """Real ORFs, with the TFs as regulators, and a response of its own size to the drug for each gene."""
    orfs = public_table("brem2005/all-genes")["gene"]
    orfs = orfs[np.argsort(~orfs.isin(public_table("yeast-tfs")["regulator"]), kind="stable")][:ARRAYED_GENES]
    study = simulated(ARRAYED_GENES, 332, 97)[0]
    assert study.samples is not None
    response = np.outer(np.random.default_rng(0).normal(size=ARRAYED_GENES), np.sqrt(study.samples["time"]))
    sheet = study.samples.assign(time=10 * study.samples["time"])
    return write_mage_tab(folder, (8 + study.expression + response).set_axis(orfs), sheet)


def full_rapamycin() -> Iterator[dict[str, Any]]:
    files = in_new_process(partial(_simulated_arrays, RESULTS / "fresh"))
    config = {
        "resources": {f"e-mtab-412/{path.name}": str(path) for path in files},
        "paper": {"full_rapamycin": True, "replicates": 1, "reduced": True},
    }
    yield {"job": "lo2012 on 3556 genes, one replicate", **workflow(RESULTS / "fresh", config, "lo2012")}
