"""The file formats of the field that are no plain table, and how each becomes one."""

import re
from collections.abc import Callable
from pathlib import Path

from priornet.reading.table import Table, text_column
from priornet.runtime.errors import InputError

Rows = list[list[str]]


def _sif(lines: list[str]) -> Rows:
    """Cytoscape splits at tabs if the file has any, and else at spaces."""
    separator = "\t" if any("\t" in line for line in lines) else None
    rows = [line.split(separator) for line in lines]
    edges = [[row[0], row[1], target] for row in rows for target in row[2:] if target.strip()]
    return [["regulator", "interaction", "target"], *edges]


def _gmt(lines: list[str]) -> Rows:
    """The second field should describe the set, but some files start the members there."""
    rows = [row for line in lines if len(row := line.split("\t")) > 1]
    described = any(row[1] == row[0] or re.search(r"^(na|NA)?$|[\s/]", row[1]) for row in rows)
    for row in rows:
        row[0] = re.sub(r"(_? ?\(\+\)|_TARGET_GENES)$", "", row[0])  # as SCENIC and MSigDB name a regulon
    edges = [[row[0], gene] for row in rows for gene in row[2 if described else 1 :] if gene.strip()]
    return [["regulator", "target"], *edges]


def _gct(lines: list[str]) -> Rows:
    """Version 1.3 counts, in its second line, the columns and rows of annotation that follow the names."""
    _, sizes, header, *body = (line.split("\t") for line in lines)
    columns, rows = map(int, [*filter(str.strip, sizes[2:]), "0", "0"][:2])
    header = ["gene", *("symbol" if name.casefold() == "description" else name for name in header[1:])]
    return [[row[0], *row[1 + columns :]] for row in (header, *body[rows:])]


BY_ENDING: dict[str, Callable[[list[str]], Rows]] = {".sif": _sif, ".gmt": _gmt, ".gct": _gct}
ARCHIVE = "an archive. Unpack it, and name the table inside"
EXPORT = "Save the table as text, or as .h5ad"
NOT_READ = {
    **dict.fromkeys([".zip", ".tar", ".tgz", ".7z", ".rar", ".xz"], ARCHIVE),
    **dict.fromkeys([".rds", ".rda", ".rdata", ".h5seurat"], f"an R object. {EXPORT}"),
    **{ending: f"a {ending} file. {EXPORT}" for ending in (".loom", ".parquet", ".gctx", ".numbers", ".pdf")},
}


def inferelator_sheet(table: Table) -> Table:
    """The Inferelator's meta_data.tsv links each sample to the one before. A branch starts a series of its own."""
    links = [table.find([heading]) for heading in ("condname", "prevcol", "delt")]
    name, previous, step = links
    if name is None or previous is None or step is None:
        return table
    rows = list(zip(*map(table.text, range(len(table.header))), strict=True))
    first = {row: i for i, row in reversed(list(enumerate(rows)))}
    table = table.only_rows([first[row] == i for i, row in enumerate(rows)])  # each branch repeats its start
    names, steps = table.text(name), table.numbers([step])[0][:, 0].tolist()
    after: dict[str, list[tuple[str, float]]] = {one: [] for one in names}
    waiting = []
    for one, before, gap in sorted(zip(names, table.text(previous), steps, strict=True)):
        if before in after and gap > 0:
            after[before].append((one, gap))
        else:
            waiting.append((one, one, 0.0))
    placed = {}
    while waiting:
        one, series, time = waiting.pop()
        placed[one] = series, str(time)
        waiting += [
            (next_, next_ if i else series, time + gap) for i, (next_, gap) in enumerate(after.pop(one, []))
        ]
    if after:
        raise InputError(f"{table.source}: `prevCol` leads in a circle at '{min(after)}'. Correct it.")
    labels, times = zip(*(placed[one] for one in names), strict=True)
    added = {"sample": names} | ({"series": labels, "time": times} if len(set(times)) > 1 else {})
    kept = table.without([*links, table.find(["ists"]), table.find(["is1stlast"])])
    return Table(table.entry, [*added, *kept.header], [*map(text_column, added.values()), *kept.columns])


def companions(matrix: Path) -> list[Path]:
    """The features and barcodes that go with a 10x matrix. GEO puts one prefix before all three names."""
    prefix, found, _ = matrix.name.rpartition("matrix.mtx")
    names = [f"{prefix}{name}.tsv{end}" for name in ("features", "genes", "barcodes") for end in ("", ".gz")]
    return [path for path in map(matrix.with_name, names) if found and path.exists()]
