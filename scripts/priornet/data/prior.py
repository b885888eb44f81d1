"""A user's prior: what its values mean."""

import numpy as np

from priornet.data.audit import Audit
from priornet.data.dataset import Dataset
from priornet.data.knowledge import Prior, base_rate
from priornet.data.pairs import Pairs, agreed_signs
from priornet.runtime.errors import InputError, examples

STRONG_SUPPORT = 0.5
MOST_WEAK_SUPPORT = 0.1


def interpret_prior(pairs: Pairs, data: Dataset, audit: Audit) -> Prior:
    source, candidates = pairs.source, len(data.regulators)
    values = np.ones(len(pairs.targets)) if pairs.values is None else pairs.values

    def named(mask: np.ndarray) -> str:
        rows = np.flatnonzero(mask)[:5]
        genes = data.genes
        return examples(
            f"{genes[pairs.regulators[i]]} -> {genes[pairs.targets[i]]}: {values[i]:g}" for i in rows
        )

    yes_or_no = bool(((values == 0) | (values == 1) | (values == -1)).all())
    as_probabilities = pairs.heading == "probability" and len(values) < len(data.genes) * candidates / 2
    yes_or_no &= not as_probabilities
    if (values < 0).any() and (pairs.heading == "matrix" or yes_or_no):
        audit.note(f"{source} is signed: a negative value means repression.")
        values = np.abs(values)
    if (outside := (values < 0) | (values > 1)).any():
        raise InputError(
            f"{source}: {outside.sum()} prior values lie outside [0, 1], such as {named(outside)}. "
            "Rescale them to probabilities."
        )

    slots = data.slot.astype(np.int32)[pairs.regulators]
    usable = slots >= 0
    if not usable.any():
        raise InputError(
            f"{source}: none of its regulators is in the regulator list. "
            "If it runs from target to regulator, swap its columns or transpose it."
        )
    # A genome-size prior has tens of millions of pairs, so its arrays are narrow and short-lived.
    keys = pairs.targets.astype(np.uint32) * np.uint32(candidates) + slots.astype(np.uint32)
    keys[~usable] = np.iinfo(np.uint32).max
    order = np.argsort(keys, kind="stable")[: usable.sum()]
    keys, listed = keys[order], values[order]
    if len(clashes := np.flatnonzero((keys[1:] == keys[:-1]) & (listed[1:] != listed[:-1]))):
        rivals = np.isin(np.arange(len(values)), order[np.r_[clashes[:2], clashes[:2] + 1]])
        raise InputError(f"{source} gives a pair several values: {named(rivals)}. Keep one for each pair.")
    signs = pairs.signs
    if signs is not None:
        pair = np.cumsum(np.diff(keys, prepend=keys[:1]) > 0)
        signs = agreed_signs(pair, signs[order], pair[-1] + 1)[pair]
    del order

    rest = base_rate(candidates)
    if yes_or_no:
        rest = min(rest, MOST_WEAK_SUPPORT)
        keys, signs = keys[listed > 0], None if signs is None else signs[listed > 0]
        listed = np.full(len(keys), STRONG_SUPPORT)
        audit.note(
            f"{source} says only yes or no (1 or 0). Its {len(keys)} edges are read as strong support "
            f"({STRONG_SUPPORT}) and all other pairs as weak support ({rest:.3g}), not as forced and forbidden."
        )
    else:
        if len(keys) < (len(data.genes) - 1) * candidates:
            audit.note(f"{source} lists {len(keys)} pairs; the rest get the base rate, {rest:.3g}.")
        forbidden, forced = (listed == 0).sum(), (listed == 1).sum()
        if forbidden or forced:
            audit.warn(f"{source}: a prior of 0 forbids {forbidden} edges, and one of 1 forces {forced}.")
    starts = np.searchsorted(keys, np.arange(len(data.genes) + 1, dtype=np.uint32) * np.uint32(candidates))
    return Prior(starts, (keys % candidates).astype(np.uint16), listed, candidates, rest, signs)
