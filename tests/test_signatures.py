"""Other tools' results in place of expression."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import priornet
from support import GENES, prior_of, snakemake

PRIOR = prior_of(np.random.default_rng(0), [25] * 20)


def statistics(seed=0, **moved):
    z = pd.Series(np.random.default_rng(seed).normal(size=len(GENES)), GENES)
    for regulator, size in moved.items():
        edges = PRIOR[PRIOR.regulator == regulator]
        z[edges.target] += size * edges["sign"].to_numpy()
    return z


def result_of(tool, z):
    p = 2 * stats.norm.sf(z.abs())
    q, change = stats.false_discovery_control(p), z / 3
    columns = {
        "DESeq2": {
            "baseMean": 200,
            "log2FoldChange": change,
            "lfcSE": 1 / 3,
            "stat": z,
            "pvalue": p,
            "padj": q,
        },
        "DESeq2 LRT": {
            "baseMean": 200,
            "log2FoldChange": change,
            "lfcSE": 1 / 3,
            "stat": z**2,
            "pvalue": p,
            "padj": q,
        },
        "DESeq2 shrunk": {"baseMean": 200, "log2FoldChange": change, "lfcSE": 1 / 3, "pvalue": p, "padj": q},
        "edgeR": {"logFC": change, "logCPM": 5, "F": z**2, "PValue": p, "FDR": q},
        "limma": {"logFC": change, "AveExpr": 5, "t": z, "P.Value": p, "adj.P.Val": q, "B": z**2 - 5},
        "scanpy": {"names": z.index, "scores": z, "logfoldchanges": change, "pvals": p, "pvals_adj": q},
        "Seurat": {"p_val": p, "avg_log2FC": change, "pct.1": 0.4, "pct.2": 0.2, "p_val_adj": q},
    }[tool]
    return pd.DataFrame(columns).reset_index(drop=True) if tool == "scanpy" else pd.DataFrame(columns)


@pytest.mark.parametrize(
    "tool", ["DESeq2", "DESeq2 LRT", "DESeq2 shrunk", "edgeR", "limma", "scanpy", "Seurat"]
)
def test_each_tools_table_gives_the_result_of_its_statistics(tool, tmp_path):
    z = statistics(R03=-4)
    result_of(tool, z).to_csv(tmp_path / "knock-down.csv")
    bare = priornet.drivers(signatures=z, prior=PRIOR)
    for given, name in [
        (tmp_path / "knock-down.csv", "knock-down"),
        ({"named": result_of(tool, z)}, "named"),
    ]:
        found = priornet.drivers(signatures=given, prior=PRIOR)
        np.testing.assert_allclose(found.contrasts.effect, bare.contrasts.effect, rtol=1e-5)
        np.testing.assert_allclose(found.signatures.log_fold_change, z / 3)
        assert (
            found.contrasts.query("q_value <= 0.05").regulator.tolist() == ["R03"]
            and found.contrasts.effect[0] < 0
        )
        assert "replicates could not be checked" in found.basis[name]


def test_nothing_is_called_where_the_tables_own_p_values_pass_no_gene():
    z = statistics(R03=4)
    found = priornet.drivers(signatures=result_of("limma", z).assign(**{"adj.P.Val": 0.9}), prior=PRIOR)
    assert found.contrasts.regulator[0] == "R03" and (found.contrasts.q_value >= 0.9).all()


@pytest.mark.parametrize("tool", ["scanpy", "Seurat"])
def test_a_table_of_several_groups_gives_a_contrast_for_each(tool):
    parts = {"B": result_of(tool, statistics(1, R01=4)), "T": result_of(tool, statistics(2, R02=4))}
    if tool == "scanpy":
        table = pd.concat(parts, names=["group"]).reset_index(0).reset_index(drop=True)
    else:
        table = pd.concat(
            one.assign(cluster=name, gene=one.index).rename(
                index=lambda gene, name=name: gene + ".1" * (name == "T")
            )
            for name, one in parts.items()
        )
    first = priornet.drivers(signatures=table, prior=PRIOR).contrasts.query("rank == 1")
    assert dict(zip(first.contrast, first.regulator, strict=True)) == {"B": "R01", "T": "R02"}


def test_a_gap_is_a_gene_that_was_not_measured_and_a_list_is_enough():
    z = statistics(R05=4)
    table = pd.DataFrame({"gaps": z.mask(np.arange(len(z)) % 3 == 0), "list": np.sign(z) * (z.abs() > 2.5)})
    found = priornet.drivers(signatures=table, prior=PRIOR)
    assert found.contrasts.query("q_value <= 0.05").regulator.tolist() == ["R05", "R05"]
    own = found.contrasts.query("contrast == 'gaps'").set_index("regulator")
    assert (
        own.targets.to_dict()
        == PRIOR[PRIOR.target.isin(table.gaps.dropna().index)].regulator.value_counts().to_dict()
    )


@pytest.mark.parametrize(
    ("table", "keys", "cause"),
    [
        (pd.DataFrame({"a": 10 + statistics(), "b": 9.0}), {}, "no negative value"),
        (pd.DataFrame({"a_lfc": statistics(), "a_pvalue": 0.3}), {}, "'a_pvalue' hold no signed"),
        (pd.DataFrame({"up": 1}, GENES[:40]), {}, "only genes that changed"),
        (pd.DataFrame({"a": 0.0}, GENES), {}, "no gene that changes"),
        (statistics().to_frame("a"), {"scale": "counts"}, "'scale' need `expression`"),
        (statistics().to_frame("a"), {"expression": "counts.tsv"}, "either `expression` or `signatures`"),
    ],
)
def test_what_is_no_signature_is_refused(table, keys, cause):
    with pytest.raises(priornet.InputError, match=cause):
        priornet.drivers(signatures=table, prior=PRIOR, **keys)


def test_the_workflow_writes_what_the_api_returns_and_a_report(tmp_path):
    hostile = "<b>x"
    result_of("DESeq2", statistics(R03=4)).to_csv(tmp_path / "a.csv")
    statistics(R04=4).to_frame(hostile).assign(other=statistics(1)).to_csv(tmp_path / "b.csv")
    PRIOR.to_csv(tmp_path / "prior.csv", index=False)
    dataset = {
        "signatures": {"first": str(tmp_path / "a.csv"), "more": str(tmp_path / "b.csv")},
        "prior": str(tmp_path / "prior.csv"),
    }
    snakemake(tmp_path, config={"datasets": {"elsewhere": dataset}})
    found = priornet.drivers(**dataset)
    for name in ("regulators", "contrasts", "signatures", "driver_targets"):
        written = pd.read_csv(tmp_path / f"results/elsewhere/{name}.tsv", sep="\t")
        pd.testing.assert_frame_equal(written, getattr(found, name), check_dtype=False)
    page = (tmp_path / "results/report.html").read_text()
    assert (
        "R03 ranks first, and rises" in page
        and "replicates could not be checked" in page
        and hostile not in page
    )
    assert "Nothing to be done" in snakemake(tmp_path, "--configfile", tmp_path / "results/config.yaml")


@pytest.mark.parametrize("empty", ["padj", "stat"])
def test_an_empty_column_is_passed_over(empty):
    table = result_of("DESeq2", statistics(R03=4))
    whole, found = (
        priornet.drivers(signatures=one, prior=PRIOR) for one in (table, table.assign(**{empty: np.nan}))
    )
    pd.testing.assert_frame_equal(found.contrasts, whole.contrasts, rtol=1e-4)
