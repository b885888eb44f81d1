"""Refuse the run, with every problem listed, or record the size of each data set."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from priornet.data.audit import Audit
from priornet.data.knowledge import no_pairs
from priornet.data.limits import built_prior_problems
from priornet.data.pairs import read_evidence
from priornet.data.reference import read_references
from priornet.methods.registry import resolve
from priornet.runtime.errors import refuse
from priornet.runtime.files import load, write_json
from priornet.runtime.logs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    problems, sizes = [], {}
    for i, (name, wanted) in enumerate(snakemake.params.datasets.items()):
        data = load(snakemake.input.data[i])
        index, earlier = load(snakemake.input.reading[i])
        audit = Audit(problems=earlier.problems)
        if index:
            read_references(wanted["references"], index, no_pairs(), audit)
            read_evidence(wanted["evidence"], index, audit)
        if data:
            sizes[name] = asdict(data.size)
            has_prior = bool(data.knowledge.prior or wanted["built_priors"])
            has_known = len(data.knowledge.known) > 0
            if wanted["built_priors"]:
                audit.problems += built_prior_problems(data.size)
            for method, recipe in wanted["methods"].items():
                # A prior of unmeasured regulators leaves the baseline flat, which must not stop the run.
                if method in wanted["asked_for"] or not data.knowledge.unmeasured:
                    audit.problems += resolve(*recipe).problems(method, data.size, has_prior, has_known)
        audit.announce(f"{name}: ")
        problems += [f"{name}: {problem}" for problem in audit.problems]
    refuse(problems)
    write_json(snakemake.output[0], sizes)
