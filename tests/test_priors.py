from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit, logsumexp
from scipy.stats import hypergeom

from priornet.assess.prior_checks import cross_validated_auroc
from priornet.loading.load import load_dataset
from priornet.loading.pairs import read_pairs
from priornet.model.dataset import pair_keys
from priornet.priors.cocitation import surprise
from priornet.priors.logistic import average_logistic, fit_logistic
from priornet.priors.potentials import build_potentials
from priornet.priors.supervised import Chip, sampling_divisor, train
from priornet.reading.table_files import open_table
from priornet.runtime.audit import Audit
from support import time_course


def labelled(seed, pairs=500):
    rng = np.random.default_rng(seed)
    features = rng.normal(size=(pairs, 5)) @ (np.eye(5) + 0.3) * [1, 10, 0.1, 1, 1] + 2
    return features, rng.random(pairs) < expit((features - 2) @ [0.8, 0.02, 0, -0.2, 0])


def test_the_papers_counts_give_its_divisor():
    assert round(sampling_divisor(583, 444, 6000)) == 2853


@pytest.mark.parametrize("total", [12, 400, 100_000])
def test_cocitation_agrees_with_scipy_far_into_the_tail(total):
    rng = np.random.default_rng(total)
    n, m = rng.integers(0, min(total, 3000), (2, 12))
    shared = rng.integers(np.maximum(0, n[:, None] + m - total), np.minimum(n[:, None], m) + 1)
    found = surprise(shared.astype(np.int32), n, m, total)
    for (i, j), k in np.ndenumerate(shared):
        tail = hypergeom.logpmf(np.arange(k, min(n[i], m[j]) + 1), total, n[i], m[j])
        assert found[i, j] == pytest.approx(-logsumexp(tail) / np.log(10), rel=1e-9, abs=1e-8)
    assert total < 100_000 or found.max() > 1000


@pytest.mark.parametrize("seed", range(3))
def test_logistic_averaging_equals_all_models_fitted_by_statsmodels(seed):
    features, labels = labelled(seed)
    design = sm.add_constant(features)
    subsets = [[0, *subset] for size in range(6) for subset in combinations(range(1, 6), size)]
    fits = [sm.Logit(labels, design[:, subset]).fit(disp=False) for subset in subsets]
    weights = np.exp([(min(other.bic for other in fits) - fit.bic) / 2 for fit in fits])
    weights[weights < 1 / 20] = 0
    coefficients, inclusion = np.zeros((2, 6))
    for subset, fit, weight in zip(subsets, fits, weights / weights.sum(), strict=True):
        coefficients[subset] += weight * fit.params
        inclusion[subset] += weight
    np.testing.assert_allclose(average_logistic(features, labels), [coefficients, inclusion], atol=1e-5)
    np.testing.assert_allclose(fit_logistic(design, labels, np.zeros(6))[0], fits[-1].params, atol=1e-5)


def test_a_feature_that_separates_the_classes_still_gives_a_fit():
    features, labels = labelled(0)
    coefficients, inclusion = average_logistic(
        np.column_stack([labels, labels, 0 * labels, features]), labels
    )
    assert np.isfinite(coefficients).all() and inclusion[1] + inclusion[2] == pytest.approx(1, abs=0.1)


def test_the_2012_step_imputes_by_class_caps_and_averages_over_observed_values():
    rng = np.random.default_rng(0)
    labels = np.arange(4000) < 2000
    complete = (rng.normal(size=4000) + labels + 4)[:, None]
    gappy = np.where(rng.random((4000, 1)) < 0.6, np.nan, complete)
    chip = Chip(0, np.array([3.0, 5.0, 100.0]), np.array([0.5, 0.4, 0.1]))
    new, old = (train(gappy, labels, chip, year, rng) for year in (2012, 2011))
    assert new.coefficients[1] == pytest.approx(1, abs=0.15) and old.coefficients[1] < 0.3
    at_3, at_5, at_cap, beyond, missing = new.predict([np.array([3, 5, np.nanmax(gappy), 100, np.nan])], 5.0)
    assert at_cap == beyond and missing == pytest.approx(0.5 * at_3 + 0.4 * at_5 + 0.1 * at_cap, rel=1e-4)
    assert np.ptp(old.predict([np.array([0, np.nan])])) == 0


def test_potentials_from_a_users_evidence_are_calibrated_and_mark_their_training_pairs():
    study, rng = time_course(genes=200), np.random.default_rng(0)
    truth = study.weights != 0
    loaded = load_dataset(study.expression, known=study.truth().sample(150, random_state=0))
    tables = {"good": 1.5 * truth + rng.normal(size=truth.shape), "noise": rng.normal(size=truth.shape)}
    evidence = {
        name: read_pairs(
            open_table(study.pairs(values, "score"), name, Audit()), loaded.index, "scores", Audit()
        )
        for name, values in tables.items()
    }
    built = build_potentials(loaded.data, evidence, None, 2012, seed=0)
    inclusion = {row["feature"]: row["inclusion_probability"] for row in built.coefficients}
    assert inclusion["good"] > 0.99 and inclusion["noise"] < 0.5
    assert cross_validated_auroc(built.training)["auroc"] == pytest.approx(0.855, abs=0.06)
    assert built.summary["median_sum_after_offset"] == pytest.approx(2.76, rel=0.35)
    trained = pd.DataFrame(built.training)[["regulator", "target"]].apply(loaded.index.find).to_numpy()
    unscored = built.data.knowledge.unscored
    assert set(pair_keys(*trained.T)) == set(pair_keys(*unscored.T)) and len(trained) == 150 + 114


def test_evidence_that_no_negative_happens_to_have_does_not_make_edges_certain():
    labels, bound = np.arange(35) < 20, (np.arange(35) < 10).astype(float)
    for year in (2011, 2012):
        model = train(bound[:, None], labels, None, year, np.random.default_rng(0))
        assert model.predict([np.array([1.0])])[0] == pytest.approx(10 / 11, abs=0.02)
