"""Data sets in which each sample lacks one known gene: yeast deletions, and DREAM4's knock-outs."""

import tarfile
from pathlib import Path

import pandas as pd

from priornet.sources.formats import gene_rows, reading


def deletions(values: Path, genes: Path, strains: Path, tfs: Path, prior: Path, part: str) -> pd.DataFrame:
    """Kemmeren et al. 2014, with the signed ChIP prior of Ma & Brent 2021. No TF is among the genes."""

    def read(path: Path) -> pd.DataFrame:
        with reading(path, "a table without a header"):
            return pd.read_csv(path, header=None)

    deleted = read(strains)[0]
    samples = [f"s{number:03}" for number in deleted.index]
    if part == "samples":
        return pd.DataFrame({"sample": samples, "deleted": deleted})
    if part == "expression":
        return gene_rows(read(values).set_axis(read(genes)[0]).set_axis(samples, axis=1))
    signs = read(prior).set_axis(read(genes)[0]).set_axis(read(tfs)[0], axis=1).unstack()
    return signs[signs != 0].astype(int).rename_axis(["regulator", "target"]).reset_index(name="sign")


def knock_outs(path: Path, network: int, part: str) -> pd.DataFrame:
    """Row i of the file lacks gene i."""
    member = f"lightlyProcessedDownloadedData/insilico_size100_{network}/knockouts.tsv"
    with reading(path, "DREAM4's archive"), tarfile.open(path) as archive:
        values = pd.read_csv(archive.extractfile(member), sep="\t").T
    samples = "no-" + values.index
    if part == "samples":
        return pd.DataFrame({"sample": samples, "perturbed": values.index})
    return gene_rows(values.set_axis(samples, axis=1))
