"""For each pair that a source lists, the probability that the gene responds when the regulator is perturbed."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from priornet.model.atlas import CURATED, PERTURBATION, Library, Perturbations
from priornet.model.factors import first_of, indicators, levels
from priornet.priors.log_odds import expit, logit
from priornet.priors.logistic import fit_logistic
from priornet.runtime.seeds import generator

USUAL_SHARE = 1 / 30
"""Of the experiments, those in which a usual gene responds."""
SAMPLED = 0.04
"""Of the genes that did not respond, the share that is fitted. All that responded are."""
PRECISION = 100.0
"""Of each kind's coefficient around the one that all share, which a kind with nothing to learn from then gets."""
FEWEST_SERIES_FOR_SIGN = 2
LEAST_EVIDENCE = np.log(1.04)
"""Three listed pairs in four raise the odds by less, as a lone peak or motif does, and are not kept."""
ADDED_TARGETS, ADDED_WEIGHT = 50, 0.5


@dataclass(frozen=True)
class Potentials:
    """The arrays follow the stored values of `evidence`."""

    evidence: sparse.csr_array
    """(regulators, genes): the log-odds that the sources add."""
    baseline: float
    """The log-odds that a usual gene responds to a regulator that no source links to it.

    How often a gene is in the training lists is fitted, and then left out: it tells of their method, which favours
    abundant genes, and not of regulation.
    """
    signs: np.ndarray
    """1, -1, or 0 for unknown: the curated one, or else that which several series agree on."""
    curated: np.ndarray
    """The curated weight, with its sign, or 0."""
    regulon_weights: np.ndarray
    """The curated targets, and a regulator's best others at less weight; else 0."""
    listed_by: np.ndarray
    """A bit for each of `sources`."""
    sources: list[str]
    coefficients: dict[str, float]

    @property
    def probabilities(self) -> np.ndarray:
        return expit(self.evidence.data + self.baseline)

    @classmethod
    def learn(cls, library: Library) -> "Potentials":
        known, count = library.perturbations, len(library.regulators)
        studies = _by_study(known)
        pooled = library.pooled()
        features = {kind: _log_scaled(weights) for kind, weights in pooled.items()}
        owners = sparse.csr_array((studies.regulators == np.arange(count)[:, None]).astype(np.float32))
        responded, tried = owners @ abs(studies.responses), owners.sum(axis=1)
        intercept, slope, *weights = _fit(studies, list(features.values()), responded, tried)
        features[PERTURBATION] = sparse.csr_array(responded / (1 + tried[:, None]))
        coefficients = dict(zip(features, weights, strict=True))
        # A source can only speak for a pair.
        evidence = sum(
            np.float32(max(coefficients[kind], 1e-3)) * values.toarray() for kind, values in features.items()
        )
        trusted = (
            sum(
                one.weights.toarray() != 0
                for one in library.listings
                if one.is_kept_whole or one.kind == CURATED
            )
            > 0
        )
        last = np.partition(evidence, -ADDED_TARGETS, axis=1)[:, [-ADDED_TARGETS]]
        evidence = sparse.csr_array(evidence * (trusted | (evidence >= np.minimum(last, LEAST_EVIDENCE))))
        pairs = evidence.tocoo()

        def at(matrix: sparse.csr_array) -> np.ndarray:
            return matrix.toarray()[pairs.row, pairs.col]

        curated, net = (at(pooled[CURATED]), at(owners @ (studies.responses * studies.directions[:, None])))
        agreed = np.sign(net) * (np.abs(net) >= FEWEST_SERIES_FOR_SIGN) * (np.abs(net) == at(responded))
        added = (
            ADDED_WEIGHT * evidence.data * np.where(net < 0, -1, 1) * (evidence.data >= last[pairs.row, 0])
        )
        sources = {one.name: one.weights for one in library.listings} | {"perturbations": responded}
        listed_by = np.zeros(evidence.nnz, np.min_scalar_type(2 ** len(sources) - 1))
        for bit, matrix in enumerate(sources.values()):
            listed_by |= (at(matrix) != 0).astype(listed_by.dtype) << bit
        share = np.median(np.diff(studies.responses.indptr)) / len(library.genes)
        return cls(
            evidence,
            float(intercept + logit(share)),
            np.where(curated, np.sign(curated), agreed).astype(np.int8),
            curated,
            np.where(curated, curated, added).astype(np.float32),
            listed_by,
            list(sources),
            {"intercept": intercept, "responsiveness": slope} | coefficients,
        )


def _by_study(known: Perturbations) -> Perturbations:
    """One experiment for each TF and series, since the others of a series mostly repeat it."""
    return known.only(first_of(levels(known.regulators, known.series)))


def _log_scaled(weights: sparse.csr_array) -> sparse.csr_array:
    """1 for a pair of the mean weight."""
    sizes = abs(weights)
    return sizes if not sizes.nnz else (sizes / sizes.data.mean()).log1p() / np.log(2)


def _fit(
    studies: Perturbations, features: list[sparse.csr_array], responded: sparse.csr_array, tried: np.ndarray
) -> list[float]:
    """What is known of a gene or pair comes from the other series alone."""
    moved = studies.responses.toarray() != 0
    drawn = generator(0, "potentials").random(moved.shape, np.float32) < SAMPLED
    study, gene = np.nonzero((moved | drawn) & (studies.regulators >= 0)[:, None])
    regulator, labels, series = studies.regulators[study], moved[study, gene], levels(studies.series)
    in_series = (indicators(series).astype(np.float32) @ moved)[series[study], gene]
    others = len(series) - np.bincount(series)[series[study]]
    usual = np.log((moved.sum(axis=0)[gene] - in_series + 1) / (others * USUAL_SHARE + 1))
    kinds = [values.toarray()[regulator, gene] for values in features]
    kinds.append((responded.toarray()[regulator, gene] - labels) / tried[regulator])
    design = np.column_stack([np.ones(len(gene)), usual, sum(kinds), *kinds])
    offset = logit(moved.mean(axis=1))[study] - np.log(SAMPLED)
    precision = np.array([0, 0, 0, *[PRECISION] * len(kinds)])
    intercept, slope, shared, *own = fit_logistic(
        design, labels, np.zeros(len(precision)), offset, precision
    )[0].tolist()
    return [intercept, slope, *(shared + one for one in own)]
