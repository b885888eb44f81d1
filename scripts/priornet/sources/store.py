"""Public files in the shared cache, downloaded when they are first needed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from priornet.runtime.cache import cache_folder, one_at_a_time
from priornet.runtime.files import sha256_of
from priornet.sources.catalogue import CATALOGUE, chosen_mirror


@dataclass(frozen=True)
class Store:
    mirror: str | None = None
    own: Mapping[str, str] = field(default_factory=dict)
    """The user's files in place of some of the catalogue's."""

    def path(self, key: str) -> Path:
        from priornet.sources.download import download

        if key in self.own:
            return Path(self.own[key]).expanduser()
        path = cache_folder() / "downloads" / key
        with one_at_a_time(path):
            download(CATALOGUE[key], path, chosen_mirror(self.mirror))
        return path

    def checksums(self, keys: Iterable[str]) -> list[str]:
        """A pinned file need not be at hand for this."""
        pinned = {key: "" if key in self.own else CATALOGUE[key].sha256 for key in keys}
        return [checksum or sha256_of(self.path(key)) for key, checksum in pinned.items()]
