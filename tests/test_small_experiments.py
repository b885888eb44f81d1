"""The network of real human and mouse experiments."""

import numpy as np
import pytest

import priornet
from support import CONTRAST, sheet_of, study

TEXTBOOK = {
    "airway": ["FKBP5", "TSC22D3", "PER1", "DUSP1"],
    "hypoxia": ["SLC2A1", "VEGFA", "BNIP3", "NDRG1"],
}


def supported(edges):
    return edges[edges.support.isin(["data", "both"])]


@pytest.mark.parametrize("prior", ["resource:collectri", "regulatory-potential"])
@pytest.mark.parametrize("name", TEXTBOOK)
def test_the_textbook_targets_are_selected_and_no_unchanged_gene_is_said_to_agree(mirror, name, prior):
    given, regulator, _ = study(name)
    edges = priornet.infer(**given, prior=prior)
    own = edges[edges.regulator_symbol == regulator].set_index("target_symbol").loc[TEXTBOOK[name]]
    assert own.selected.all() and (own["sign"] == 1).all() and (own.support == "both").all()
    genes = priornet.drivers(**given, prior=prior).signatures.set_index("gene").loc[supported(edges).target]
    assert ((genes.q_value > 0.05) | (genes.log_fold_change.abs() < 0.25)).mean() < 0.05
    assert (edges.support[edges.selected] == "data").any()


@pytest.mark.parametrize("scrambled", [False, True])
def test_six_livers_without_a_difference_support_nothing(livers, scrambled):
    rng, sheet, prior = np.random.default_rng(0), sheet_of(condition=["ctr"] * 3 + ["act"] * 3), livers.prior
    if scrambled:
        prior = prior.assign(target=rng.permutation(prior.target))
    values = (
        livers.values.iloc[:, :6].set_axis(sheet["sample"], axis=1) * 0 + livers.mean + livers.animals(rng, 6)
    )
    edges = priornet.infer(values, sheet, prior, prior.regulator.unique(), **CONTRAST)
    assert len(supported(edges)) <= len(values) / 100 and not edges.selected.any()
    assert not edges.attrs["summary"]["prior_fits"]


def test_a_few_red_cells_make_no_edges_to_haemoglobin(mirror):
    edges = priornet.infer(**study("interferon")[0], prior="resource:collectri").query("selected")
    assert not edges.target_symbol.isin(["HBA1", "HBA2", "HBB", "HBD"]).any()
    assert {"ISG15", "IFIT1", "MX1"} <= set(
        supported(edges).query("regulator_symbol == 'STAT1'").target_symbol
    )
