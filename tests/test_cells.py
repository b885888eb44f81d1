"""Single cells: sparse matrices, obs as the sheet, and pools."""

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from scipy import sparse

from priornet.loading.load import load_dataset
from priornet.runtime import limits


def cells_of(count, genes=60):
    """Genes g00 to g09 mark one hidden kind of cell."""
    rng = np.random.default_rng(0)
    obs = pd.DataFrame(
        {
            "kind": rng.choice(["B", "T"], count),
            "donor": rng.choice(list("xyz"), count),
            "dpt": rng.random(count),
        },
        pd.Index([f"c{i:04}" for i in range(count)], dtype=object),
    ).astype({"kind": object, "donor": object})
    means = np.full((count, genes), 0.4)
    means[obs.kind == "B", :10] = 8
    var = pd.DataFrame(index=pd.Index([f"g{i:02}" for i in range(genes)], dtype=object))
    return AnnData(sparse.csr_matrix(rng.poisson(means).astype(np.float32)), obs, var)


def read(cells, **keys):
    loaded = load_dataset(cells, scale="counts", **keys)
    assert not loaded.audit.problems
    return loaded.data.experiment


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("form", [sparse.csr_matrix, sparse.csc_matrix, lambda x: x.toarray()])
def test_a_few_cells_stay_samples_and_equal_their_table(tmp_path, form):
    cells = cells_of(80)
    table = read(cells.to_df().T.astype(float))
    cells = cells[::-1, ::-1].copy()
    cells.X = form(cells.X)
    cells.write_h5ad(tmp_path / "cells.h5ad")
    for source in (cells, tmp_path / "cells.h5ad"):
        one = read(source, groups="kind")
        assert one.design.are_cells and one.cells is None
        assert (
            one.design.groups.tolist() == cells.obs.kind.tolist()[::-1]
            and one.sheet.series == cells.obs.donor.tolist()[::-1]
        )
        np.testing.assert_allclose(one.values, table.values)


def test_many_cells_are_pooled_with_their_like_within_each_donor():
    cells = cells_of(2400)
    stored = cells.X.copy()
    pooled = read(cells)
    pools = pooled.cells.pools
    assert 900 < len(pooled.sheet.samples) <= 1000 and pooled.cells.values.dtype == np.float32
    assert np.array(pooled.sheet.series)[pools].tolist() == cells.obs.donor.tolist()
    assert (cells.obs.kind.groupby(pools).nunique() == 1).mean() > 0.98
    means = pd.DataFrame(pooled.cells.values.toarray()).groupby(pools).mean()
    np.testing.assert_allclose(pooled.sample_values, means.T, rtol=1e-5)
    assert (stored != cells.X).nnz == 0
    grouped = read(cells, groups="kind")
    assert grouped.design.groups[grouped.cells.pools].tolist() == cells.obs.kind.tolist()


def test_pseudotime_is_binned_within_each_donor_and_groups_do_not_cut_it():
    cells = cells_of(451)
    cells.obs.loc["c0450", "dpt"] = np.inf
    binned = read(cells, pseudotime="dpt", groups="kind")
    assert binned.series.tolist() == np.repeat(range(3), 10).tolist()
    first = (cells.obs.dpt.rank() <= 45) & (cells.obs.donor == "x")
    np.testing.assert_allclose(
        binned.values[:, 0], binned.cells.values[np.flatnonzero(first)].mean(axis=0), rtol=1e-5
    )
    assert binned.times[0] == pytest.approx(cells.obs.dpt.nsmallest(45).median())


def test_rare_and_dull_genes_go_but_regulators_stay():
    cells = cells_of(300)
    cells.X = sparse.csr_matrix(cells.X.toarray() * (np.arange(60) != 59))
    prior = pd.DataFrame({"regulator": ["g40", "g59"], "target": "g00"})
    data = load_dataset(cells, scale="counts", max_genes=10, prior=prior).data
    assert data.genes == [f"g{i:02}" for i in (*range(10), 40)] and data.knowledge.unmeasured.names == ["g59"]


@pytest.mark.filterwarnings("ignore")
def test_odd_obs_gaps_and_repeats_do_not_stop_a_small_study():
    cells = cells_of(40)
    cells.obs["time"] = ["early", "late"] * 20
    assert not read(cells).is_time_series
    cells.var_names = ["g01", *cells.var_names[1:]]
    assert "repeats the gene 'g01'" in load_dataset(cells).audit.problems[0]
    expected = read(cells.to_df().T.astype(float), duplicates="sum")
    np.testing.assert_allclose(read(cells, duplicates="sum").values, expected.values)
    cells.X.data[-1] = np.nan
    assert (~read(cells, duplicates="sum").observed).sum() == 1


def test_too_many_cells_and_a_pseudotime_of_words_are_refused(monkeypatch):
    assert "column of numbers" in load_dataset(cells_of(40), pseudotime="kind").audit.problems[0]
    monkeypatch.setattr(limits, "MOST_CELLS", 30)
    assert "40 cells; the limit is 30" in load_dataset(cells_of(40)).audit.problems[0]
