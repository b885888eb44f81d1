"""Which genes of a whole table are worth modelling."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np

from priornet.model.expression import Expression
from priornet.model.request import Scale
from priornet.runtime.audit import Audit
from priornet.runtime.errors import InputError, examples

LEAST = {"counts": 10.0, "linear": 1.0}
"""Under 10 counts, sampling noise hides a doubling; 1 is the usual floor for TPM."""
FEWEST_EXPRESSING = 3
"""Samples: the usual replicates of one condition, so that a gene which only that condition induces stays."""
FEWEST_GENES = 2
GENES_PER_LEVEL = 100
"""Variance depends on the mean, so a gene's is judged among this many genes of about its mean."""
FindRegulators = Callable[[dict[str, str], list[str]], np.ndarray]
"""From the table's symbols, and some genes, to the places of the regulators among them."""


def least_level(scale: Scale | None, wanted: float | None, depth: float) -> float:
    """The default falls in proportion where a sample holds under a million, as a single cell does."""
    if wanted is not None:
        return wanted
    return LEAST.get(scale or "log", 0.0) * min(depth / 1e6, 1)


def set_aside(source: str, genes: np.ndarray, reason: str, audit: Audit) -> None:
    if len(genes):
        audit.note(f"{source}: set aside {len(genes)} genes as {reason}: {examples(genes)}.")
        audit.names += [(source, gene, "set aside", reason) for gene in genes]


def check_enough(source: str, kept: np.ndarray, reason: str) -> None:
    if kept.sum() < FEWEST_GENES <= len(kept):
        raise InputError(
            f"{source}: {kept.sum()} of its {len(kept)} genes are left, as {reason}. Lower that setting, or "
            "check `scale`."
        )


def expressed_genes(
    expression: Expression, values: np.ndarray, scale: Scale | None, wanted: float | None, audit: Audit
) -> Expression:
    """`values` are the expression's on a log scale, and take their place."""
    source, genes, raw = expression.source, np.array(expression.genes, object), expression.values
    kept = np.ones(len(genes), bool)
    if wanted != 0 and (scale in LEAST or wanted is not None):
        least = least_level(scale, wanted, float(np.median(np.nansum(raw, axis=0))))
        needed = min(FEWEST_EXPRESSING, max(raw.shape[1] // 2, 1))
        floor = np.log2(1 + least) if scale in LEAST else least
        kept = (values >= floor).sum(axis=1) >= needed
        reason = f"they reach {least:.3g} in fewer than {needed} samples (the setting `min_expression`)"
        check_enough(source, kept, reason)
        set_aside(source, genes[~kept], reason, audit)
        # Dividing by library sizes would make these seem to vary.
        constant = kept & (raw == raw[:, :1]).all(axis=1)
        set_aside(source, genes[constant], "they are constant", audit)
        kept &= ~constant
    return replace(expression, genes=list(genes[kept]), values=values if kept.all() else values[kept])


def excess_variance(means: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """Each gene's variance over the median of the genes that have about its mean."""
    excess = np.empty(len(means))
    for alike in np.array_split(np.argsort(means, kind="stable"), max(len(means) // GENES_PER_LEVEL, 1)):
        excess[alike] = variances[alike] / max(np.median(variances[alike]), np.finfo(np.float32).tiny)
    return excess


def variable_genes(
    source: str,
    genes: list[str],
    excess: np.ndarray,
    most: int,
    regulators: Callable[[list[str]], np.ndarray],
    audit: Audit,
) -> np.ndarray:
    """A mask of the `most` genes with the highest excess variance, and of the regulators."""
    kept = np.ones(len(genes), bool)
    if len(genes) > most:
        kept[np.argsort(-excess, kind="stable")[most:]] = False
        kept[regulators(genes)] = True
        reason = f"they are no regulators, nor among the {most} that vary most (the setting `max_genes`)"
        set_aside(source, np.array(genes, object)[~kept], reason, audit)
    return kept


def most_variable(expression: Expression, most: int, regulators: FindRegulators, audit: Audit) -> Expression:
    values = np.ma.masked_invalid(expression.values)
    excess = excess_variance(values.mean(axis=1).filled(0), values.var(axis=1).filled(0))
    find = partial(regulators, expression.symbols)
    kept = variable_genes(expression.source, expression.genes, excess, most, find, audit)
    return replace(expression, genes=list(compress(expression.genes, kept)), values=expression.values[kept])
