"""The config file as one typed model, from which the schema is generated."""

import json
import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict, ValidationError, model_validator

from priornet.configuration.dataset import DatasetConfig, Methods
from priornet.configuration.migration import migrated
from priornet.configuration.tables import File, as_list
from priornet.methods.method import Method
from priornet.methods.options import Count, Strict, describe
from priornet.methods.registry import METHODS, resolve
from priornet.runtime.errors import InputError, refuse, suggest
from priornet.sources.catalogue import CATALOGUE, files_of
from priornet.sources.organisms import Edition

NAME = r"\w[\w.+-]*"
RESERVED_NAMES = r"paper|figures|priors?|download|tables|.*\.(html|tsv|txt|yaml|md|json|pickle|log)"


def _usable_name(name: str) -> str:
    if not re.fullmatch(NAME, name):
        raise ValueError(
            f"'{name}' cannot name a folder. Start with a letter or digit, and use only those and . _ + -"
        )
    if re.fullmatch(RESERVED_NAMES, name.lower()):
        raise ValueError(f"'{name}' is the name of one of priornet's own results. Choose another.")
    return name


def _catalogue_key(name: str) -> str:
    files = [name] if name in CATALOGUE else files_of(name)
    if len(files) != 1:
        raise ValueError(
            f"'{name}' does not name one file of the catalogue. {suggest(name, files or CATALOGUE)}"
        )
    return files[0]


Name = Annotated[str, AfterValidator(_usable_name)]


class MethodConfig(Strict):
    """A registered method, with any of its options."""

    model_config = ConfigDict(extra="allow")
    use: str | None = None


class PaperConfig(Strict):
    full_rapamycin: bool = False
    replicates: Count = 20
    reduced: bool = False


class BenchmarkConfig(Strict):
    tasks: Annotated[list[str], BeforeValidator(as_list)] | None = None
    methods: Methods | None = None
    datasets: dict[Name, DatasetConfig] = {}
    outside: dict[Name, dict[str, File]] = {}

    def named_methods(self) -> list[str]:
        return [*(self.methods or []), *(name for one in self.datasets.values() for name in one.methods)]


class Config(Strict):
    seed: int = 0
    mirror: str | None = None
    edition: Edition = "current"
    resources: dict[Annotated[str, AfterValidator(_catalogue_key)], str] = {}
    genes_per_job: Count | Literal["auto"] = "auto"
    chains_per_job: Count = 1
    datasets: dict[Name, DatasetConfig] = {}
    methods: dict[Name, MethodConfig] = {}
    paper: PaperConfig = PaperConfig()
    benchmark: BenchmarkConfig = BenchmarkConfig()

    @model_validator(mode="after")
    def _check_methods(self) -> "Config":
        problems = []
        used = [name for one in self.datasets.values() for name in one.methods]
        for name in dict.fromkeys([*self.methods, *used, *self.benchmark.named_methods()]):
            try:
                self.method(name)
            except InputError as error:
                problems.append(str(error))
        refuse(problems)
        return self

    def method(self, name: str) -> Method:
        return resolve(*self.recipe(name))

    def recipe(self, name: str) -> tuple[str, dict[str, Any]]:
        """The registered method behind a name, and the options that the config changes."""
        if name not in self.methods and name not in METHODS:
            raise InputError(f"There is no method '{name}'. {suggest(name, [*METHODS, *self.methods])}")
        own = self.methods.get(name, MethodConfig())
        if own.use is None and name not in METHODS:
            raise InputError(f"methods.{name} needs `use`, the method that it is based on.")
        return own.use or name, own.model_extra or {}


def parse_config(given: Mapping[str, Any]) -> Config:
    try:
        return Config.model_validate(migrated(_without_blanks(given)))
    except ValidationError as error:
        raise InputError("The config cannot be used.\n" + "\n".join(describe(error))) from None


def _without_blanks(value: Any) -> Any:
    """A key with nothing after it means its default, and YAML reads a name such as 2024 as a number."""
    if isinstance(value, Mapping):
        return {str(key): _without_blanks(item) for key, item in value.items() if item is not None}
    return value


if __name__ == "__main__":
    print(json.dumps(Config.model_json_schema(), indent=2))
