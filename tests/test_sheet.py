"""Arms, shared starts, perturbations, groups and contrasts; and whole count tables."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from priornet.configuration.reading import Reading
from priornet.design.levels import replicate_noise
from priornet.loading.load import load_dataset
from priornet.model.contrast import Contrast
from priornet.runtime import limits


def sheet_of(rows, *columns):
    sheet = pd.DataFrame(list(rows), columns=columns)
    return sheet.assign(sample=[f"s{i:02}" for i in range(len(sheet))])


def load(sheet, **keys):
    values = np.random.default_rng(0).normal(size=(4, len(sheet)))
    return load_dataset(pd.DataFrame(values, list("ABCD"), sheet["sample"]), sheet, **keys)


def experiment(sheet, **keys):
    loaded = load(sheet, **keys)
    assert not loaded.audit.problems
    return loaded.data.experiment


DIETS = sheet_of(product(["HFD", "NC"], ["ZT0", "ZT4", "ZT8"], "123"), "food", "time", "animal")


def test_two_diets_are_two_series_whose_animals_are_replicates():
    rng = np.random.default_rng(1)
    sheet = DIETS.assign(
        file=DIETS["sample"] + ".bam",
        purity=rng.random(18),
        batch=list("aababbaaa") * 2,
        bio_rep=list("xyz") * 6,
    )
    read = experiment(sheet)
    assert read.series.tolist() == [0, 0, 0, 1, 1, 1] and read.times.tolist() == [0, 4, 8] * 2
    np.testing.assert_allclose(read.values, read.sample_values.reshape(4, 6, 3).mean(axis=2))
    assert experiment(sheet.assign(sex=list("mfm") * 6)).series.max() == 3


@pytest.mark.parametrize("donor", ["series", "Donor"])
def test_an_untreated_first_time_starts_both_arms_of_its_donor(donor):
    rows = [*product("xy", ["none"], [0]), *product("xy", ["act", "ctr"], [1, 2])]
    read = experiment(sheet_of(rows, donor, "condition", "time"))
    assert read.series.tolist() == np.repeat(range(4), 3).tolist()
    assert read.sheet.series == [row[0] for row in rows]
    np.testing.assert_array_equal(read.values, read.sample_values[:, [0, 2, 3, 0, 4, 5, 1, 6, 7, 1, 8, 9]])
    np.testing.assert_array_equal(read.at_points(read.sample_values), read.values)
    assert not replicate_noise(read, read.sample_values).any()


@pytest.mark.parametrize("label", ["T0", ""])
def test_a_first_time_outside_every_series_starts_them_all(label):
    read = experiment(sheet_of([(label, 0), *product("CN", [5, 10])], "series", "time"))
    np.testing.assert_array_equal(read.values, read.sample_values[:, [0, 1, 2, 0, 3, 4]])


def test_a_start_is_shared_only_within_its_genotype():
    rows = [*product(["ko", "wt"], [""], [0]), *product(["ko", "wt"], "ab", [1])]
    read = experiment(sheet_of(rows, "genotype", "treatment", "time"))
    np.testing.assert_array_equal(read.values, read.sample_values[:, [0, 2, 0, 3, 1, 4, 1, 5]])


def test_an_induced_arm_starts_from_the_untreated_sample():
    rows = [("none", "", 0), *product(["mock"], [""], [1, 2]), *product(["estradiol"], "A", [1, 2])]
    read = experiment(sheet_of(rows, "treatment", "perturbed", "time"))
    np.testing.assert_array_equal(read.values, read.sample_values[:, [0, 1, 2, 0, 3, 4]])
    assert read.perturbed.tolist() == [[0, 4], [0, 5]]


def test_a_mistyped_label_is_mended_or_reported():
    rows = [("high fat", 0), ("High\u00a0fat", 1), ("chow", 0), ("chow", 1), ("chow.", 1)]
    loaded = load(sheet_of(rows, "diet", "time"))
    assert loaded.data.experiment.series.tolist() == [0, 0, 1, 2, 2]
    assert "'chow.' have one time" in loaded.audit.text()


def test_neither_a_dropout_nor_a_label_that_changes_with_time_alters_a_series():
    rows = [("a", 0, "before"), ("a", 1, "after"), ("b", 1, "after"), ("b", 2, "after"), ("c", 0, "before")]
    assert experiment(sheet_of(rows, "series", "time", "condition")).series.tolist() == [0, 0, 1, 1, 2]


def test_perturbed_genes_are_found_and_other_names_reported():
    loaded = load(sheet_of(["WT", "a", "B; C", "", "control", "D,XYZ"], "Perturbed"))
    assert loaded.data.experiment.perturbed.tolist() == [[0, 1], [1, 2], [2, 2], [3, 5]]
    assert [row[1:3] for row in loaded.audit.names] == [("XYZ", "lost")]
    rows = [("WT", 0), ("", 1), ("wt", 2), *product("B", range(3))]
    assert experiment(sheet_of(rows, "perturbed", "time")).perturbed.tolist() == [[1, 3], [1, 4], [1, 5]]


def test_groups_and_contrasts_take_the_sheets_spellings():
    contrasts = {
        "fat": {"column": "Food", "case": "hfd", "control": "NC"},
        "dosed": {"column": "mg", "case": 10, "control": 0},
    }
    sheet = DIETS.assign(mg=["10.0"] * 9 + ["0.0"] * 9)
    read = experiment(sheet, **Reading(groups="FOOD", contrasts=contrasts).model_dump())
    assert read.design.groups.tolist() == DIETS.food.tolist()
    assert read.design.contrasts == {
        "fat": Contrast("food", "HFD", "NC"),
        "dosed": Contrast("mg", "10.0", "0.0"),
    }


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"groups": "tissue"}, "'tissue' does not name one column"),
        ({"contrasts": {"c": {"column": "food", "case": "fat", "control": "NC"}}}, "has 'HFD', 'NC'"),
        ({"contrasts": {"c": {"column": "food", "case": "nc", "control": "NC"}}}, "with itself"),
        ({"pseudotime": "time"}, "h5ad"),
    ],
)
def test_a_comparison_that_the_sheet_cannot_make_is_refused(keys, cause):
    (problem,) = load(DIETS, **keys).audit.problems
    assert cause in problem


def test_a_whole_count_table_loses_its_silent_genes_and_keeps_its_size_factors(monkeypatch):
    counts = pd.DataFrame(np.random.default_rng(0).poisson(1e5, (30, 8))).rename(index="G{}".format)
    counts.loc["induced"] = [0, 0, 0, 0, 0, 40, 50, 60]
    counts.loc["stray"] = [0, 0, 0, 0, 0, 0, 50, 60]
    counts.loc["faint"] = [1, 2, 3, 4, 5, 6, 7, 8]
    counts.loc["fixed"] = 500
    whole = load_dataset(counts, scale="counts", min_expression=0).data
    assert len(whole.genes) == 34
    assert "faint" in load_dataset(counts, scale="counts", min_expression=5).data.genes
    few = load_dataset(counts, scale="counts", max_genes=2, regulators=["G7"]).data.genes
    assert {"induced", "G7"} <= set(few) and len(few) <= 3
    monkeypatch.setattr(limits, "MOST_GENES", 31)
    kept = load_dataset(counts, scale="counts").data
    assert set(whole.genes) - set(kept.genes) == {"stray", "faint", "fixed"}
    np.testing.assert_array_equal(
        kept.experiment.values, whole.experiment.values[np.isin(whole.genes, kept.genes)]
    )
