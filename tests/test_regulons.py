"""Regulators without a row of expression, and the organisms' public priors."""

import json

import numpy as np
import pandas as pd
import pytest

from priornet import InputError
from priornet.configuration.config import parse_config
from priornet.loading.load import load_dataset
from priornet.model.names import Aliases
from priornet.sources.catalogue import CATALOGUE
from priornet.sources.gene_names import read_aliases
from priornet.sources.organisms import ORGANISMS, knowledge_files
from priornet.sources.tables import TABLES
from support import snakemake

VALUES = pd.DataFrame(np.random.default_rng(0).normal(size=(5, 12)), list("ABCDE"))
PRIOR = pd.DataFrame(
    [("A", "B", 1), ("NFKB", "C", -1), ("NFKB", "B", 1), ("X", "D", 0), ("X", "absent", 1)],
    columns=["regulator", "target", "sign"],
)


def edges_of(data):
    one = data.knowledge.unmeasured
    columns = zip(one.regulators, one.targets, one.values, one.signs, strict=True)
    return [(one.names[i], data.genes[j], value, sign) for i, j, value, sign in columns]


def test_regulators_without_a_row_keep_their_targets_and_are_no_candidates():
    known = pd.DataFrame({"regulator": ["nfkb", "Y"], "target": ["B", "E"]})
    data = load_dataset(VALUES, prior=PRIOR, known=known).data
    assert edges_of(data) == [
        ("NFKB", "B", 1, 1),
        ("NFKB", "C", 0.5, -1),
        ("X", "D", 0.5, 0),
        ("Y", "E", 1, 0),
    ]
    assert len(data.regulators) == 5 and data.prior_of(1)[0] == 0.5
    assert edges_of(load_dataset(VALUES, prior=PRIOR, regulators=["A", "x"]).data) == [("X", "D", 0.5, 0)]


def test_a_matrix_of_unmeasured_regulators_is_read_either_way():
    matrix = pd.DataFrame([[0.2, 0, -0.7], [0, 0.9, 0]], ["X", "Y"], list("ABC"))
    for form in (matrix, matrix.T):
        loaded = load_dataset(VALUES, prior=form)
        assert loaded.data.knowledge.prior is None and "network cannot use it" in loaded.audit.text()
        assert edges_of(loaded.data) == [("X", "A", 0.2, 1), ("X", "C", 0.7, -1), ("Y", "B", 0.9, 1)]


def test_an_edge_list_without_its_regulators_is_refused():
    assert (
        "not clear which columns" in load_dataset(VALUES, prior=PRIOR[["target", "sign"]]).audit.problems[0]
    )


def test_the_workflow_runs_on_a_prior_that_the_network_cannot_use(tmp_path):
    VALUES.rename(columns="s{}".format).to_csv(tmp_path / "values.csv")
    PRIOR[1:].to_csv(tmp_path / "prior.csv", index=False)
    dataset = {"expression": "values.csv", "prior": "prior.csv", "methods": ["correlation"]}
    snakemake(tmp_path, "work/datasets.checked.json", config={"datasets": {"a": dataset}}, cores=1)
    assert json.loads((tmp_path / "work/datasets.checked.json").read_text())["a"]["genes"] == 5


def test_versioned_ids_match_and_a_gene_set_aside_keeps_its_id_and_symbol():
    ids = {f"ensmusg0{i}": (str(i),) for i in range(6)}
    aliases = Aliases(
        [ids, {f"tf{i}": (str(i),) for i in range(6)} | {"old": ("0",)}], {str(i): f"Tf{i}" for i in range(6)}
    )
    values = pd.concat([VALUES, VALUES[:1] * 0]).set_axis([f"ENSMUSG0{i}.4" for i in range(6)])
    prior = pd.DataFrame(
        {"regulator": ["Tf0", "Old", "Tf5"], "target": "Tf1", "probability": [0.3, 0.4, 0.2]}
    )
    data = load_dataset(values, prior=prior, aliases=aliases).data
    assert data.prior_of(1)[0] == 0.4 and data.knowledge.unmeasured.symbols == ["Tf5"]
    assert edges_of(data) == [("ENSMUSG05.4", "ENSMUSG01.4", 0.2, 0)]


@pytest.mark.parametrize(("regulators", "expected"), [(None, [0, 3]), ("all", [0, 1, 2, 3, 4]), (["A"], [0])])
def test_only_the_organisms_list_is_joined_by_the_priors_regulators(regulators, expected):
    tfs = pd.DataFrame({"regulator": ["D", "Z"]})
    data = load_dataset(VALUES, regulators=regulators, prior=PRIOR, tfs=tfs).data
    assert data.regulators.tolist() == expected


def test_without_an_organism_the_case_of_the_genes_picks_the_network():
    rows = [("Spi1", "Cd14", 1, "mouse"), ("SPI1", "CD14", -1, "human")]
    prior = pd.DataFrame(rows, columns=["regulator", "target", "sign", "for_organism"])
    for regulator, target, sign, organism in rows:
        loaded = load_dataset(VALUES[:2].set_axis([regulator, target]), prior=prior)
        assert loaded.data.knowledge.prior.signs.tolist() == [sign] and organism in loaded.audit.text()
    assert "Set `organism`" in load_dataset(VALUES, prior=prior).audit.problems[0]


def dataset_with(**keys):
    return parse_config({"datasets": {"a": {"expression": "x", **keys}}}).datasets["a"]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"organism": "fly", "prior": "resource:collectri"}, "for fly, only for mouse, human, rat"),
        ({"organism": "E. coli", "prior": "p-link"}, "one of: yeast, mouse, human"),
        ({"regulators": "resource:tfs"}, "needs `organism`"),
        ({"organism": "axolotl"}, "Choose from yeast"),
    ],
)
def test_what_an_organism_lacks_is_refused(keys, cause):
    with pytest.raises(InputError, match=cause):
        dataset_with(**keys)


def test_names_resolve_to_the_organisms_tables_whose_files_are_all_catalogued():
    human = dataset_with(organism="Human", prior="resource:collectri")
    assert human.in_edition("pinned").files() == ["x", "resource:collectri/human", "resource:tfs/human"]
    assert human.in_edition("current").prior.path == "resource:collectri/human-current"
    assert dataset_with(organism="human", regulators="all").files() == ["x"]
    keys = {key for table in TABLES.values() for key in table.files}
    for organism in ORGANISMS.values():
        for files in (*organism.files.values(), *organism.current.files.values()):
            keys |= set(files.values())
    assert keys <= set(CATALOGUE)


@pytest.mark.parametrize(
    ("organism", "member"),
    [
        ("human", "SPI1"),
        ("mouse", "Clock"),
        ("ecoli", "flhC"),
        ("bsubtilis", "BSU04730"),
        ("fly", "twi"),
        ("arabidopsis", "AT1G04880"),
    ],
)
def test_each_organism_has_its_tfs(public_table, organism, member):
    assert member in public_table(f"tfs/{organism}")["regulator"].tolist()


def test_public_networks_have_their_signs_and_grades(public_table):
    both = public_table("collectri/any").set_index(["regulator", "target"]).sort_index()
    sizes = both["for_organism"].value_counts()
    assert set(sizes.index) == {"human", "mouse"} and sizes["human"] == 43178 and sizes["mouse"] > 41_000
    assert both.loc[("MYC", "CDKN1A"), "sign"].item() == -1
    grades = public_table("dorothea/mouse")["probability"].value_counts().to_dict()
    assert grades == {0.5: 5569, 0.35: 750, 0.25: 6576}


def test_a_complex_is_not_taken_for_its_member(public_file):
    aliases = read_aliases("human", public_file(knowledge_files("human", "pinned", "names")["gene_info"]))
    assert not aliases.ids("AP1") and aliases.symbols[aliases.id("ENSG00000177606.8")] == "JUN"
