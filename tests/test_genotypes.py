"""Genotypes at markers: how they are read, and what Lirnet makes of them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import ElasticNet

import priornet
from priornet.loading.load import load_dataset
from priornet.methods.penalised import LirnetOptions
from priornet.methods.registry import resolve
from priornet.regression import lirnet
from priornet.regression.meta_prior import module_features
from priornet.regression.modules import PENALTIES, RIDGE

REGULATORS = [f"r{i}" for i in range(8)]
PRIOR = pd.DataFrame({"regulator": ["r7"], "target": ["r6"], "probability": [0.5]})


def cross(seed=0, samples=100):
    """The genes a* follow r1 and r2. The genes b* follow r3 and a locus, which also moves r0."""
    rng = np.random.default_rng(seed)
    alleles, levels = rng.integers(2, size=(30, samples)), rng.normal(size=(8, samples))
    levels[0] += 3 * alleles[0]
    signals = np.repeat([levels[1] - levels[2], 3 * alleles[0] + levels[3]], 20, axis=0)
    names = REGULATORS + [f"{module}{i:02}" for module in "ab" for i in range(20)]
    values = pd.DataFrame(np.vstack([levels, signals + rng.normal(size=signals.shape)]), names)
    return values.add_prefix("s"), pd.DataFrame(alleles).add_prefix("s").rename("m{}".format)


def loaded(values, genotypes, **keys):
    return load_dataset(values, regulators=REGULATORS, prior=PRIOR, genotypes=genotypes, **keys)


@pytest.mark.parametrize("seed", range(3))
def test_a_marker_takes_the_effect_of_a_regulator_that_only_shares_its_locus(seed):
    values, genotypes = cross(seed)

    def effects_on_b(**keys):
        edges = priornet.infer(values, None, PRIOR, REGULATORS, method="lirnet", **keys)
        assert set(edges.regulator) <= set(REGULATORS)
        return edges[edges.target.str.startswith("b")].groupby("regulator").coefficient.mean()

    found = effects_on_b(genotypes=genotypes)
    assert effects_on_b().r0 > 0.5 and abs(found.r0) < 0.15 and found.r3 == pytest.approx(1, abs=0.2)


@pytest.mark.parametrize("covariates", [(), ["age"]])
def test_a_program_is_scikit_learns_elastic_net_on_regulators_and_markers(covariates):
    values, genotypes = cross()
    age = np.random.default_rng(1).normal(size=100) + genotypes.loc["m0"].to_numpy()
    sheet = pd.DataFrame({"sample": values.columns, "age": age})
    data = loaded(values, genotypes, samples=sheet, covariates=covariates).data
    plan = lirnet.plan(data, LirnetOptions(modules=10, regulators_per_gene=1.5), 0)
    module = plan.modules[data.genes.index("b00")]
    members = np.array(data.genes)[plan.modules == module]

    def profiles(table):
        known = np.vander(age, 1 + len(covariates))
        left = table.to_numpy().T - known @ np.linalg.lstsq(known, table.to_numpy().T)[0]
        return left / np.linalg.norm(left, axis=0)

    predictors = pd.concat([values.loc[REGULATORS], genotypes])
    x = np.vstack([profiles(predictors) * (predictors.index != gene) for gene in members])
    rates = np.append(plan.meta_prior.rates(module_features(data, plan.modules))[module, :8], np.ones(30))
    # The ridge enters as extra rows, and the rates as the columns' scales.
    rows = np.vstack([x, np.sqrt(RIDGE * len(members)) * np.eye(38)]) / rates
    y = np.append(profiles(values.loc[members]).T, np.zeros(38))
    model, found = ElasticNet(l1_ratio=1, fit_intercept=False, tol=1e-12), plan.programs[module]
    alphas = PENALTIES.ravel() * len(members) / len(y)
    fits = [model.set_params(alpha=alpha).fit(rows, y).coef_ / rates for alpha in alphas]
    expected = min(fits, key=lambda one: np.abs(one[:8] - found[:8]).max())
    np.testing.assert_allclose(found[:8], expected[:8], atol=1e-7)
    np.testing.assert_allclose(np.sort(found[8:]), np.sort(expected[8:]), atol=1e-7)
    assert expected[8] > 0.2


def test_order_copies_constant_markers_and_other_samples_change_nothing():
    values, genotypes = cross()
    untidy = pd.concat([genotypes, genotypes[:5], 0 * genotypes[:1]]).iloc[::-1, ::-1].assign(parent=1)
    np.testing.assert_array_equal(*(loaded(values, one).data.genotypes for one in (genotypes, untidy)))


def test_a_missing_genotype_is_the_markers_mean():
    values, genotypes = cross(samples=10)
    genotypes = pd.DataFrame([[np.nan, 2, 2, 2, *[0] * 6], [np.nan] * 10], ["m", "blank"], values.columns)
    np.testing.assert_allclose(loaded(values, genotypes).data.genotypes, [[2 / 3, 2, 2, 2, *[0] * 6]])


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda table: table.drop(columns="s7"), "for 's7'"),
        (lambda table: table.T, "one column for each sample"),
        (lambda table: table.astype(str).replace("1", "AB"), "not a finite number: 'AB'"),
        (lambda table: 0 * table, "no marker differs"),
    ],
)
def test_genotypes_that_cannot_be_used_are_refused(spoil, cause):
    values, genotypes = cross()
    with pytest.raises(priornet.InputError, match=cause):
        priornet.infer(values, None, PRIOR, method="lirnet", genotypes=spoil(genotypes))


def test_markers_count_toward_the_limit_of_lirnet_alone():
    size = replace(loaded(*cross()).data.size, markers=9_999)
    assert "Thin out `genotypes`" in resolve("lirnet", {}).limits("lirnet", size)[0]
    assert not resolve("lasso-noprior", {}).limits("lasso-noprior", size)


def test_brems_genotypes_are_those_of_the_segregants_of_its_expression(public_table):
    """One parent lacks LEU2 and the other URA3, so each gene's level must follow the markers beside it."""
    genotypes = public_table("brem2005/genotypes").set_index("marker")
    values = public_table("brem2005/all-genes").set_index("gene")[genotypes.columns]
    for gene, chromosome, position in [("YCL018W", "chr3", 92_000), ("YEL021W", "chr5", 117_000)]:
        links = np.abs(stats.pearsonr(genotypes, values.loc[[gene]], axis=1).statistic)
        found, base = genotypes.index[links.argmax()].split(":")
        assert found == chromosome and abs(int(base) - position) < 20_000 and links.max() > 0.8
