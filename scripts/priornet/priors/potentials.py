"""Regulatory potentials for a data set: the training pairs, the fit, and a probability for every candidate."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from priornet.loading.pairs import Pairs
from priornet.model.dataset import Dataset, pair_keys
from priornet.model.knowledge import Prior
from priornet.model.names import Aliases
from priornet.model.vectors import evenly
from priornet.priors.features import CHIP, Feature, listed_feature, of_pairs, public_features
from priornet.priors.p_link import blocks
from priornet.priors.supervised import Chip, Model, held_out_predictions, sampling_divisor, train
from priornet.runtime.errors import InputError
from priornet.runtime.seeds import generator
from priornet.sources.gene_ontology import GeneOntology
from priornet.sources.regulation import Regulation

PAPER_COUNTS = 583, 444
PAPER_POOL = 6000
FEWEST_POSITIVES, MOST_POSITIVES = 10, 2000
TARGETS_SUMMED = 200
MOST_PAIRS_WITH_FEATURES = 2_000_000
SURE = 1e-9
"""Potentials stay this far from 0 and 1, which would forbid and force edges."""


@dataclass(frozen=True)
class Potentials:
    data: Dataset
    """With the prior, and with the training pairs marked so that they are never scored."""
    coefficients: list[dict[str, Any]]
    training: list[dict[str, Any]]
    summary: dict[str, Any]


def build_potentials(
    data: Dataset,
    evidence: dict[str, Pairs],
    public: tuple[Aliases, GeneOntology, Regulation] | None,
    year: int,
    seed: int,
) -> Potentials:
    """The model learns from all of the organism's genes; the user's evidence confines it to the data set's."""
    rng = generator(seed, "potentials")
    ids = [(public and public[0].id(gene)) or f"name:{gene}" for gene in data.genes]
    genes = pd.Index(sorted({*ids, *(public[1].annotations["gene"] if public else [])}))
    place = genes.get_indexer(ids)
    features: dict[str, Feature] = {}
    positives, pool = place[data.knowledge.known], np.empty(0, int)
    if public:
        _, go, regulation = public
        features = public_features(go, regulation, genes)
        curated = np.column_stack(
            [genes.get_indexer(regulation.edges[end]) for end in ("regulator", "target")]
        )
        positives, pool = np.vstack([positives, curated]), np.flatnonzero(genes.isin(regulation.tfs))
    for name, pairs in evidence.items():
        features[name] = listed_feature(
            place[pairs.regulators], place[pairs.targets], pairs.values, len(genes)
        )
    eligible = np.unique(place) if evidence else np.arange(len(genes))
    if not public or len(data.regulators) < len(data.genes):
        pool = np.union1d(pool, place[data.regulators])
    pool = np.intersect1d(pool, eligible)
    positives = np.unique(positives[np.isin(positives, eligible).all(axis=1)], axis=0)
    positives = positives[positives[:, 0] != positives[:, 1]]

    pairs_used, labels = _training_pairs(positives, pool, eligible, rng)
    table = np.column_stack([of_pairs(feature, pairs_used) for feature in features.values()])
    chip = _chip(features, pool, eligible)
    model = train(table, labels, chip, year, rng)
    counts = int(labels.sum()), int((~labels).sum())
    divisor = sampling_divisor(*counts, len(pool)) if year == 2012 else 1.0
    log_divisors = np.full(len(genes), np.log(divisor))
    if year == 2012 and len(pool) < len(eligible):
        # The model knows only TFs. Other genes share the known edges that no TF accounts for.
        from_pool = np.isin(positives[:, 0], pool).sum()
        rate_outside = (len(positives) - from_pool + 1) / (len(eligible) - len(pool))
        log_divisors[~np.isin(np.arange(len(genes)), pool)] += max(
            0, np.log(from_pool / len(pool) / rate_outside)
        )
    potentials = _predict(model, features, place[data.regulators], place, log_divisors)

    some = evenly(place, TARGETS_SUMMED)

    def median_sum(regulators: np.ndarray, divided_by: float) -> float:
        block = _predict(model, features, regulators, some, np.full(len(genes), np.log(divided_by)))
        return float(np.median(block.sum(axis=1)))

    summary = {
        "positives": counts[0],
        "negatives": counts[1],
        "tf_pool": len(pool),
        "odds_divisor": divisor,
        "median_sum_before_offset": median_sum(place[data.regulators], 1),
        "median_sum_after_offset": float(np.median(potentials.sum(axis=1))),
        "median_sum_over_all_genes_before_offset": median_sum(place, 1),
        "median_sum_over_all_genes_with_paper_offset": median_sum(
            place, sampling_divisor(*counts, PAPER_POOL)
        ),
    }
    held_out = {
        name: held_out_predictions(table, labels, groups, chip, year, rng)
        for name, groups in {"held_out": np.arange(len(labels)), "tf_held_out": pairs_used[:, 0]}.items()
    }
    training = pd.DataFrame(
        {"regulator": genes[pairs_used[:, 0]], "target": genes[pairs_used[:, 1]], "edge": labels, **held_out}
    ).replace("^name:", "", regex=True)
    coefficients = {"feature": ["intercept", *features], "coefficient": model.coefficients}
    coefficients |= {"inclusion_probability": model.inclusion, "cap": [np.nan, *model.caps]}
    knowledge = data.knowledge
    if public:
        trusted = _in_data(positives, place)
        knowledge = knowledge.with_known(trusted, np.zeros(len(trusted)), "the organism's curated edges")
    knowledge = replace(
        knowledge.with_prior(Prior.from_matrix(potentials), "regulatory potentials"),
        features=_kept_features(model, features, place[data.regulators], place),
        unscored=np.vstack([knowledge.unscored, _in_data(pairs_used[~labels], place)]),
    )
    data = replace(data, knowledge=knowledge)
    return Potentials(
        data, pd.DataFrame(coefficients).to_dict("records"), training.to_dict("records"), summary
    )


def _training_pairs(
    positives: np.ndarray, pool: np.ndarray, targets: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Known edges of the pool's TFs, then random TF-gene pairs in the paper's proportion."""
    used = rng.permutation(positives[np.isin(positives[:, 0], pool)])[:MOST_POSITIVES]
    if len(used) < FEWEST_POSITIVES:
        raise InputError(
            f"Regulatory potentials need {FEWEST_POSITIVES} known edges from candidate regulators, and have "
            f"{len(used)}. Add edges to `known`."
        )
    count = round(len(used) * PAPER_COUNTS[1] / PAPER_COUNTS[0])
    pairs = len(pool) * len(targets)
    row, column = np.divmod(
        rng.choice(pairs, min(pairs, 2 * count + len(positives)), replace=False), len(targets)
    )
    drawn = np.column_stack([pool[row], targets[column]])
    negatives = drawn[~np.isin(pair_keys(*drawn.T), pair_keys(*positives.T)) & (drawn[:, 0] != drawn[:, 1])][
        :count
    ]
    if not len(negatives):
        raise InputError(
            "Every candidate pair is a known edge, so the potentials have no contrast to learn from."
        )
    return np.vstack([used, negatives]), np.arange(len(used) + len(negatives)) < len(used)


def _chip(features: dict[str, Feature], pool: np.ndarray, targets: np.ndarray) -> Chip | None:
    if CHIP not in features:
        return None
    observed = features[CHIP](pool, targets)
    values, counts = np.unique(observed[~np.isnan(observed)].round(1), return_counts=True)
    return Chip(list(features).index(CHIP), values, counts / counts.sum()) if len(values) else None


def _predict(
    model: Model,
    features: dict[str, Feature],
    regulators: np.ndarray,
    targets: np.ndarray,
    log_divisors: np.ndarray,
) -> np.ndarray:
    """(targets, regulators)."""
    potentials = np.empty((len(targets), len(regulators)))
    for block in blocks(len(regulators), len(targets)):
        rows = regulators[block]
        evidence = (feature(rows, targets) for feature in features.values())
        potentials[:, block] = model.predict(evidence, log_divisors[rows, None]).clip(SURE, 1 - SURE).T
    return potentials


def _kept_features(
    model: Model, features: dict[str, Feature], regulators: np.ndarray, targets: np.ndarray
) -> np.ndarray | None:
    """For lirnet, which weighs them itself."""
    if len(regulators) * len(targets) > MOST_PAIRS_WITH_FEATURES:
        return None
    values = np.stack(
        [feature(regulators, targets).T.astype(np.float32) for feature in features.values()], axis=2
    )
    return np.where(np.isnan(values), model.fills.astype(np.float32), values)


def _in_data(pairs: np.ndarray, place: np.ndarray) -> np.ndarray:
    """Pairs of the organism's genes as pairs of the data set's, in which two rows may be one gene."""
    rows = pd.Series(np.arange(len(place)), place)
    joined = (
        pd.DataFrame(pairs).join(rows.rename("regulator"), 0, "inner").join(rows.rename("target"), 1, "inner")
    )
    return joined[["regulator", "target"]].to_numpy()
