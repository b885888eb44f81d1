"""Calls on real data with CollecTRI: the textbook regulator is found, and nothing where there is nothing."""

import numpy as np
import pandas as pd
import pytest

import priornet
from null_livers import RUNS
from support import STUDIES, any_call, overall, study


@pytest.mark.parametrize("prior", ["resource:collectri", "regulatory-potential"])
@pytest.mark.parametrize("name", STUDIES)
def test_the_textbook_regulator_is_called_among_the_first(mirror, name, prior):
    given, regulator, rank_in_ulm = study(name)
    found = priornet.drivers(**given, prior=prior)
    rows = overall(found)
    own = rows.set_index("symbol").loc[regulator]
    most = rank_in_ulm if prior.startswith("resource") else 1 if name == "airway" else 3
    assert own["rank"] <= most and own.q_value <= 0.05 and own.effect > 0 and own.expressed == "yes"
    assert (rows.targets[:20] >= 5).all() and (rows.q_value <= 0.05).sum() < 20
    shares = found.driver_targets.groupby(["contrast", "time", "group", "symbol"], dropna=False).share
    assert shares.sum().max() <= 1 + 1e-9
    if name == "interferon":
        by_type = found.contrasts.query("symbol == 'STAT1' and group.notna()")
        assert (
            len(by_type) == 4 and (by_type.q_value < 0.01).all() and "8 independent units" in found.basis["c"]
        )
    if name == "airway":
        carrying = found.driver_targets.query("symbol == 'NR3C1'").set_index("target_symbol")
        assert (carrying.log_fold_change[["FKBP5", "TSC22D3", "DUSP1"]] > 2).all()
        assert "collectri" in carrying.sources["FKBP5"].lower()
    if name == "hypoxia":
        assert set(rows.set_index("symbol").expressed.reindex(["ELF5", "PTF1A"]).dropna()) <= {
            "no",
            "not measured",
        }
        elsewhere = priornet.drivers(
            signatures=given["expression"].with_name("deseq2.tsv.gz"), organism="human", prior=prior
        )
        assert (
            elsewhere.contrasts.symbol[0] == "HIF1A"
            and len({*elsewhere.contrasts.symbol[:5]} & {*rows.symbol[:5]}) >= 3
        )


@pytest.mark.parametrize(
    ("name", "organism"), [("hypoxia", "human"), ("airway", "human"), ("livers", "mouse")]
)
def test_scrambled_targets_call_nothing(public_table, name, organism):
    given, prior, calls = study(name)[0], public_table(f"collectri/{organism}"), []
    for seed in range(3):
        scrambled = prior.assign(target=np.random.default_rng(seed).permutation(prior.target))
        found = priornet.drivers(**given, prior=scrambled)
        calls.append(
            len(
                {
                    *found.contrasts.query("q_value <= 0.05").symbol,
                    *found.regulators.query("q_value <= 0.05").symbol,
                }
            )
        )
    assert np.median(calls) <= 1


def sides(count):
    return np.repeat(["ctr", "act"], count)


DONORS = np.repeat(range(6), [3, 6, 4, 5, 3, 3])


@pytest.mark.parametrize(
    "case", ["2", "3", "6", "drawn", "paired", "repeated", "course", "a third respond", "potentials"]
)
def test_without_a_driver_at_most_one_run_in_ten_calls_anything(livers, case):
    animals, mean = livers.animals, livers.mean

    def a_third(rng):
        return (
            mean
            + animals(rng, 6)
            + np.outer((rng.random(len(mean)) < 1 / 3) * rng.normal(size=len(mean)), sides(3) == "act")
        )

    values_of, columns = {
        **{str(n): (lambda rng, n=n: mean + animals(rng, 2 * n), {"condition": sides(n)}) for n in (2, 3, 6)},
        "potentials": (lambda rng: mean + animals(rng, 6), {"condition": sides(3), "potentials": True}),
        "drawn": (lambda rng: livers.values.to_numpy()[:, rng.permutation(36)[:6]], {"condition": sides(3)}),
        "paired": (
            lambda rng: mean + animals(rng, 6) + np.tile(2 * animals(rng, 3), 2),
            {"condition": sides(3), "donor": [1, 2, 3] * 2},
        ),
        "repeated": (
            lambda rng: mean + animals(rng, 6)[:, DONORS] + animals(rng, len(DONORS)) / 2,
            {
                "condition": sides(3)[DONORS],
                "donor": DONORS,
                "replicate": pd.Series(DONORS).groupby(DONORS).cumcount(),
            },
        ),
        "course": (lambda rng: mean + animals(rng, 12), {"condition": sides(6), "time": [*range(6)] * 2}),
        "a third respond": (a_third, {"condition": sides(3)}),
    }[case]
    runs = list(livers.runs(values_of, **columns))
    assert all(overall(one).q_value.notna().sum() > 400 for one in runs)
    assert sum(map(any_call, runs)) <= RUNS / 10


@pytest.mark.parametrize("potentials", [False, True])
def test_one_raised_regulon_is_called_and_explains_the_others(livers, potentials):
    prior = livers.prior[livers.prior.target.isin(livers.values.index)].query("regulator != target")
    sizes, raised = prior.regulator.value_counts(), []

    def values_of(rng):
        raised.append(rng.choice(sorted(sizes.index[sizes >= 10])))
        signs = (
            prior[prior.regulator == raised[-1]]
            .set_index("target")["sign"]
            .reindex(livers.values.index, fill_value=0)
        )
        return livers.mean + livers.animals(rng, 6) + 2 * np.outer(signs, sides(3) == "act")

    others = []
    for found in livers.runs(values_of, potentials, condition=sides(3)):
        calls = found.contrasts.query("q_value <= 0.05")
        assert raised[-1] in calls.regulator[calls.explained_by.isna()].tolist()
        others.append((calls.explained_by != raised[-1]).sum() - 1)
    assert np.median(others) == 0 and np.mean(np.array(others) > 2) <= 0.1
