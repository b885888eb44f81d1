"""Refuse the run, with every problem listed, or record the size of each data set."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import priornet.runtime.handover  # noqa: F401
from priornet.methods.registry import resolve
from priornet.model.dataset import Dataset
from priornet.running.estimate import announce_time
from priornet.runtime.errors import refuse
from priornet.runtime.files import load, write_json
from priornet.runtime.limits import built_prior_problems
from priornet.runtime.logs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    problems, sizes, runs = [], {}, []
    for i, (name, wanted) in enumerate(snakemake.params.datasets.items()):
        data = load(snakemake.input.data[i])
        found = load(snakemake.input.reading[i]).audit.problems
        found += [problem for path in wanted["references"] for problem in load(path)[1].problems]
        if isinstance(data, Dataset):
            sizes[name] = asdict(data.size)
            has_prior = bool(data.knowledge.prior or wanted["built_priors"])
            has_known = len(data.knowledge.known) > 0
            if wanted["built_priors"] and not wanted["is_sparse"]:
                found += built_prior_problems(data.size.genes * data.size.regulators)
            for method, recipe in wanted["methods"].items():
                runs.append((f"{name}: {method}", resolve(*recipe), data.size))
                # A prior of unmeasured regulators leaves the baseline flat, which must not stop the run.
                if method in wanted["asked_for"] or not data.knowledge.unmeasured:
                    found += resolve(*recipe).problems(method, data.size, has_prior, has_known)
        problems += [f"{name}: {problem}" for problem in found]
    refuse(problems)
    for run in runs:
        announce_time(*run)
    write_json(snakemake.output[0], sizes)
