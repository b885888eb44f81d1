"""An organism's names and public tables, from the shared cache, for the API."""

from pathlib import Path

from priornet.model.names import Aliases
from priornet.runtime.cache import cache_path, cached, one_at_a_time
from priornet.runtime.files import atomic
from priornet.sources.organisms import knowledge_files
from priornet.sources.store import Store
from priornet.sources.tables import TABLES


def public_aliases(organism: str, edition: str, store: Store) -> Aliases | None:
    from priornet.sources import gene_names

    if not (files := knowledge_files(organism, edition, "names")):
        return None

    def read() -> Aliases:
        return gene_names.read_aliases(organism, **{role: store.path(key) for role, key in files.items()})

    return cached(f"names-{organism}", gene_names.__name__, store.checksums(files.values()), read)


def public_table(name: str, store: Store) -> Path:
    reader = TABLES[name]
    path = cache_path(
        f"resources/tables/{name}", reader.module, (reader, store.checksums(reader.files)), ".tsv"
    )
    with one_at_a_time(path):
        if not path.exists():
            with atomic(path) as scratch:
                reader.write([str(store.path(key)) for key in reader.files], scratch)
    return path
