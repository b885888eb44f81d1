import numpy as np
import pandas as pd
import pytest
from scipy.stats import kurtosis

from priornet.loading.load import load_dataset
from priornet.simulate import nuisances
from priornet.simulate.nuisances import NULL_CASES, confounded_series, null_study
from support import steady_state, time_course


def null(name):
    return null_study(name, np.random.default_rng(0))


def components_above_noise(values):
    """Singular values beyond the Marchenko-Pastur edge of noise whose level the median one gives."""
    spectrum = np.linalg.svd(values - values.mean(axis=1, keepdims=True), compute_uv=False)
    return int((spectrum > 2 * np.median(spectrum)).sum())


@pytest.mark.parametrize("name", NULL_CASES)
def test_a_null_case_has_no_edge_follows_its_seed_and_can_be_read(name):
    study = null(name)
    pd.testing.assert_frame_equal(study.expression, null(name).expression)
    assert study.truth().empty and len(study.expression) == 500 and 10 <= len(study.regulators) <= 50
    loaded = load_dataset(study.expression, study.samples, study.regulators, scale=study.scale)
    assert not loaded.audit.problems


def test_each_null_case_holds_what_its_name_says():
    study = null("batches")
    first = np.linalg.svd(study.expression.sub(study.expression.mean(axis=1), axis=0))[2][0]
    assert abs(np.corrcoef(first, study.samples["batch"] == "B")[0, 1]) > 0.99
    assert components_above_noise(null("hidden-factor").expression.to_numpy()) == 1
    spread = np.sort(null("noisy-sample").expression.std())
    assert spread[-1] / spread[-2] == pytest.approx(8, rel=0.15)
    assert kurtosis(null("heavy-tails").expression, axis=None) > 20
    assert ((null("repeated-samples").expression.corr() > 0.9).sum() == 3).all()
    seen_in = (null("unfiltered-counts").expression > 0).sum(axis=1)
    assert seen_in.between(1, 3).mean() > 0.3 and (seen_in == 24).mean() > 0.3
    cells = null("single-cells").expression
    assert (cells == 0).mean(axis=None) > 0.5 and cells.sum().max() > 10 * cells.sum().min()
    curves = null("smooth-curves").expression.to_numpy()
    assert np.corrcoef(curves[:, 1:].ravel(), curves[:, :-1].ravel())[0, 1] > 0.7


@pytest.mark.parametrize("make", [steady_state, time_course])
@pytest.mark.parametrize(
    "nuisance",
    [
        nuisances.batches,
        nuisances.hidden_factors,
        nuisances.noisy_sample,
        nuisances.heavy_tails,
        nuisances.repeated_samples,
        nuisances.unfiltered_counts,
        nuisances.single_cell_counts,
    ],
)
def test_a_nuisance_keeps_a_studys_network_and_some_of_its_signal(make, nuisance):
    study = make(genes=40)
    before = study.expression.copy()
    laid = nuisance(study, np.random.default_rng(0))
    assert laid.truth().equals(study.truth()) and study.expression.equals(before)
    assert list(laid.sheet()["sample"]) == list(laid.expression.columns)
    originals = laid.expression.iloc[:, : before.shape[1]].set_axis(before.columns, axis=1)
    assert 0.15 < originals.rank(axis=1).corrwith(before.rank(axis=1), axis=1).mean() < 1
    data = load_dataset(laid.expression, laid.samples, scale=laid.scale).data
    assert data.size.time_series == (make is time_course)


def test_nuisances_respect_the_series_of_a_time_course():
    study, rng = time_course(), np.random.default_rng(0)
    assert (nuisances.batches(study, rng).samples.groupby("series")["batch"].nunique() == 1).all()
    assert "batch" not in nuisances.batches(study, rng, named=False).samples
    added = nuisances.smooth_curves(study, rng).expression - study.expression
    np.testing.assert_allclose(added.iloc[:, :6], added.iloc[:, 6:12])
    with pytest.raises(ValueError, match="need a time series"):
        nuisances.smooth_curves(steady_state(), rng)


def test_the_confounded_series_has_four_factors_and_485_transitions():
    study = confounded_series(np.random.default_rng(0))
    assert len(study.expression) == 1000 and len(study.samples) - study.samples["series"].nunique() == 485
    spectrum = np.linalg.svd(study.expression, compute_uv=False)
    assert spectrum[3] > 2 * spectrum[4]
