"""The organisms of organisms.yaml, and which files hold their public knowledge in each edition."""

from collections.abc import Collection
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from priornet.runtime.files import read_yaml
from priornet.sources.catalogue import chosen_mirror, files_of, mirror_folder

Edition = Literal["current", "pinned"]


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class PublicTable(_Entry):
    reader: str
    files: list[str]


class Holdings(_Entry):
    files: dict[str, dict[str, str]] = Field(default_factory=dict)
    tables: dict[str, PublicTable] = Field(default_factory=dict)


class Organism(Holdings):
    also_called: list[str]
    taxa: list[str]
    current: Holdings = Holdings()
    locus_database: str | None = None
    """If set, genes are known by their locus tags, and only those that this database lists count."""
    protein_suffix: str | None = None
    """Added to a symbol to name its protein, as in Gcn4p."""
    complexes: tuple[str, ...] = ()
    """Regulators of its public networks that must not be taken for a member, of which they are an alias."""
    like_human: bool = False
    """Whether it gets the human potentials, and the human tables that it lacks, through its orthologues."""
    pathways_from: str | None = None
    """The organism whose pathways are carried over by gene symbol."""
    p_link_checks: tuple[str, ...] = ()
    """The tables of bound, unbound and interacting pairs that p_link is judged by."""

    @property
    def has_atlas(self) -> bool:
        return self.like_human or self is ORGANISMS["human"]

    def has(self, *parts: str) -> bool:
        return all(part in self.files for part in parts)


_ENTRIES = read_yaml(Path(__file__).with_suffix(".yaml"))
ORGANISMS = {name: Organism(**entry) for name, entry in _ENTRIES.items()}


def organism_called(typed: str) -> str:
    """Its name in ORGANISMS, or else what was typed."""

    def letters(name: str) -> str:
        return "".join(filter(str.isalnum, name.lower()))

    names = {letters(one): name for name, entry in ORGANISMS.items() for one in (name, *entry.also_called)}
    return names.get(letters(typed), typed)


def knowledge_files(organism: str, edition: str, part: str) -> dict[str, str]:
    """Catalogue keys by role. Where a provider has no current file, both editions use the pinned one."""
    entry = ORGANISMS[organism]
    files = entry.files | entry.current.files if edition == "current" else entry.files
    return files.get(part, {})


def usable_edition(wanted: str, mirror: str | None, own_files: Collection[str] = ()) -> str:
    """A mirror folder without the providers' current files serves the pinned ones."""
    folder = mirror_folder(chosen_mirror(mirror))
    if folder and not any(key in own_files or (folder / key).exists() for key in files_of("ncbi-current")):
        return "pinned"
    return wanted
