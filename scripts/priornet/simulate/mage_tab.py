"""Files in the layout of E-MTAB-412, for a time course whose genes are ORFs."""

from pathlib import Path

import pandas as pd


def write_mage_tab(folder: Path, expression: pd.DataFrame, samples: pd.DataFrame) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    paths = [
        folder / name
        for name in ("RapTC_20100113_noAnnotation.txt", "A-AFFY-47.adf.txt", "E-MTAB-412.sdrf.txt")
    ]
    probes = [f"17{i:05d}_at" for i in range(len(expression))]
    matrix = expression.set_axis([f"Affymetrix:CompositeSequence:Yeast_2:{probe}" for probe in probes])
    matrix.columns = pd.MultiIndex.from_product([expression.columns + ".CEL", ["RMA"]])
    matrix.to_csv(paths[0], sep="\t")
    rows = [f"{probe}\t{orf}.S1\n" for probe, orf in zip(probes, expression.index, strict=True)]
    preamble = (
        "Array Design Name\tYeast_2\n" * 17 + "[main]\nComposite Element Name\tComposite Element Comment\n"
    )
    paths[1].write_text(preamble + "AFFX-BioB_at\tAFFX-BioB\n" + "".join(rows))
    sdrf = {"Source Name": samples["series"], "Array Data File": samples["sample"] + ".CEL"}
    pd.DataFrame(sdrf | {"Factor Value[TIME]": samples["time"]}).to_csv(paths[2], sep="\t", index=False)
    return paths
