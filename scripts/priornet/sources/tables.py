"""The tables that `resource:NAME` stands for: the files that each needs, and its reader."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from priornet.sources.catalogue import files_of

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Reader:
    module: str
    function: str
    files: list[str]
    arguments: tuple[Any, ...] = ()

    def read(self, paths: list[str]) -> "pd.DataFrame":
        return getattr(import_module(self.module), self.function)(*map(Path, paths), *self.arguments)


def _reader(name: str, *resources: str, arguments: tuple[Any, ...] = ()) -> Reader:
    """A resource stands for all its files; `resource/file` for one of them."""
    module, function = name.split(".")
    files = [key for resource in resources for key in files_of(resource) or [resource]]
    return Reader(f"priornet.sources.{module}", function, files, arguments)


TABLES = {
    **{
        f"rapamycin100/{part}": _reader(f"rapamycin.{part}", "rapamycin100")
        for part in ("expression", "samples", "prior", "known", "reference")
    },
}
