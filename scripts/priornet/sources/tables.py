"""The tables that `resource:NAME` stands for: the files that each needs, and its reader."""

from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from priornet.sources.catalogue import files_of
from priornet.sources.organisms import ORGANISMS

if TYPE_CHECKING:
    import pandas as pd

FOLDS = 5
"""Of the target genes of each real task of the benchmark."""


@dataclass(frozen=True)
class Reader:
    module: str
    function: str
    files: list[str]
    arguments: tuple[Any, ...] = ()
    organism: str | None = None
    """Set where the table mixes kinds of gene name, which only the organism's aliases can match."""

    def read(self, paths: list[str]) -> "pd.DataFrame":
        return getattr(import_module(self.module), self.function)(*map(Path, paths), *self.arguments)

    def write(self, paths: list[str], destination: Path) -> None:
        self.read(paths).to_csv(destination, sep="\t", index=False)


def _reader(
    name: str, *resources: str, arguments: tuple[Any, ...] = (), organism: str | None = None
) -> Reader:
    """A resource stands for all its files; `resource/file` for one of them."""
    module, function = name.split(".")
    files = [key for resource in resources for key in files_of(resource) or [resource]]
    return Reader(f"priornet.sources.{module}", function, files, arguments, organism)


def _task_tables(task: str, *resources: str, curated: bool = False) -> dict[str, Reader]:
    """The prior of a curated task is the rest of its reference, so it has one for each fold."""
    function = "task_readers." + task.replace("-", "_")
    whole, by_fold = ["expression", "regulators", "reference"], ["reference"]
    if curated:
        by_fold.append("prior")
    else:
        whole.append("prior")
    tables = {f"{task}/{part}": _reader(function, *resources, arguments=(part, None)) for part in whole}
    return tables | {
        f"{task}/{part}-{fold}": _reader(function, *resources, arguments=(part, fold))
        for part in by_fold
        for fold in range(1, FOLDS + 1)
    }


@dataclass(frozen=True)
class EveryOrganism(Reader):
    """One network for several organisms. The loader picks the rows that fit the genes."""

    parts: dict[str, Reader] = field(default_factory=dict)

    def read(self, paths: list[str]) -> "pd.DataFrame":
        import pandas as pd

        located = dict(zip(self.files, paths, strict=True))
        return pd.concat(
            part.read([located[key] for key in part.files]).assign(for_organism=name)
            for name, part in self.parts.items()
        )


def tables_of(organism: str) -> list[str]:
    entry = ORGANISMS[organism]
    return list(entry.tables | (ORGANISMS["human"].tables if entry.like_human else {}))


def organisms_with(table: str) -> list[str]:
    return [name for name in ORGANISMS if table in tables_of(name)]


def table_for(table: str, organism: str | None, edition: str) -> str:
    """The name in TABLES of one of ORGANISM_TABLES."""
    if organism is None:
        return f"{table}/any"
    if edition == "current" and table in ORGANISMS[organism].current.tables:
        return f"{table}/{organism}-current"
    return f"{table}/{organism}"


def _organism_tables() -> dict[str, Reader]:
    tables = {
        table_for(table, name, edition): _reader(public.reader, *public.files)
        for name, organism in ORGANISMS.items()
        for edition, holdings in (("pinned", organism), ("current", organism.current))
        for table, public in holdings.tables.items()
    }
    human = ORGANISMS["human"]
    for name in (name for name, organism in ORGANISMS.items() if organism.like_human):
        for table in human.tables.keys() - ORGANISMS[name].tables.keys():
            public = human.tables[table]
            files = *public.files, *files_of("orthologues"), human.files["names"]["gene_info"]
            arguments = public.reader.removeprefix("regulons."), name
            tables[table_for(table, name, "pinned")] = _reader(
                "carried_over.from_human", *files, arguments=arguments
            )
    for table in sorted(ORGANISM_TABLES - {TFS}):
        # The symbols of the organisms that have no tables of their own are those of mouse or human.
        parts = {
            name: tables[table_for(table, name, "pinned")]
            for name in organisms_with(table)
            if ORGANISMS[name].tables
        }
        keys, first = (
            list(dict.fromkeys(key for part in parts.values() for key in part.files)),
            next(iter(parts.values())),
        )
        tables[table_for(table, None, "pinned")] = EveryOrganism(
            first.module, first.function, keys, parts=parts
        )
    return tables


TFS = "tfs"
ORGANISM_TABLES = {table for organism in ORGANISMS.values() for table in organism.tables}
"""These names stand for another table in each organism."""

_yeast = partial(_reader, organism="yeast")
_BREM = "brem2005", "ncbi-yeast", "sgd"
_STRESS = "gasch2000", "yeast-motifs", "yeastract-c3", "hu2007"

TABLES = {
    **_organism_tables(),
    **{
        f"rapamycin100/{part}": _reader(f"rapamycin.{part}", "rapamycin100")
        for part in ("expression", "samples", "prior", "known", "reference")
    },
    "brem2005/expression": _yeast("yeast_expression.brem_expression", *_BREM, "yeast-tfs"),
    "brem2005/small": _yeast("yeast_expression.brem_expression", *_BREM, "yeast-tfs", arguments=(30, 90)),
    "brem2005/all-genes": _yeast("yeast_expression.brem_all_genes", *_BREM),
    "brem2005/genotypes": _reader("yeast_expression.brem_genotypes", "brem2005"),
    "spellman1998/expression": _yeast("yeast_expression.cdc15_expression", "spellman1998"),
    "spellman1998/samples": _reader("yeast_expression.cdc15_samples", "spellman1998/combined.txt"),
    "yeast-tfs": _yeast("interactions.yeast_tfs", "yeast-tfs"),
    "yeastract2013": _yeast("interactions.listed_pairs", "yeastract2013", arguments=(";", 1)),
    "hu2007": _yeast("interactions.listed_pairs", "hu2007", arguments=("\t", 1)),
    "bind": _yeast("interactions.listed_pairs", "bind", arguments=("\t", 2)),
    "ypd": _yeast("interactions.ypd", "ypd"),
    "lee2002": _yeast("interactions.chip_pairs", "lee2002", arguments=(True,)),
    "lee2002/negatives": _yeast("interactions.chip_pairs", "lee2002", arguments=(False,)),
    "syntren/expression": _reader("simulated.syntren_expression", "syntren"),
    "syntren/reference": _reader("simulated.syntren_reference", "syntren"),
    **{
        f"dream4/{genes}-{network}/{part}": _reader(
            "simulated.dream4", "dream4", arguments=(genes, network, part)
        )
        for genes in (10, 100)
        for network in range(1, 6)
        for part in ("expression", "samples", "reference")
    },
    **{
        f"kemmeren2014/{part}": _reader("perturbations.deletions", "kemmeren2014", arguments=(part,))
        for part in ("expression", "samples", "prior")
    },
    **{
        f"dream4-full/{network}/{part}": _reader(
            "perturbations.knock_outs", "dream4-full", arguments=(network, part)
        )
        for network in range(1, 6)
        for part in ("expression", "samples")
    },
    "liver-clock/expression": _reader("liver.expression", "liver-clock"),
    "liver-clock/samples": _reader("liver.samples", "liver-clock"),
    **{
        f"airway/{part}": _reader("formats.csv_table", f"airway/airway_{file}.csv")
        for part, file in (("expression", "rawcounts"), ("samples", "metadata"))
    },
    "pancreas/expression": _reader("pancreas.expression", "pancreas", "trrust"),
    "e-mtab-412/expression": _yeast("mage_tab.expression", "e-mtab-412"),
    "e-mtab-412/samples": _reader("mage_tab.samples", "e-mtab-412/E-MTAB-412.sdrf.txt"),
    "trrust": _reader("interactions.listed_pairs", "trrust", arguments=("\t", 1)),
    **_task_tables("bsubtilis", "bsubtilis", curated=True),
    **_task_tables("ecoli", "precise", curated=True),
    **_task_tables("yeast-curated", *_STRESS, curated=True),
    **_task_tables("yeast-motifs", *_STRESS),
    **_task_tables("arabidopsis", "varala2018"),
    **_task_tables("dendritic-cells", "beeline-mdc", "collectri/collectri_mouse_net.csv"),
}
