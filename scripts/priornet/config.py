"""The config file as one typed model, from which the schema is generated."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from priornet.methods import DEFAULT_METHOD, METHODS, Method, resolve
from priornet.options import Count, Probability, Strict, describe
from priornet.runtime.errors import InputError, refuse, suggest
from priornet.sources.tables import TABLES

RESOURCE = "resource:"
NAME = r"\w[\w.+-]*"
RESERVED_NAMES = r"paper|figures|prior|download|tables|.*\.(html|tsv|txt|yaml|md|json|joblib|log)"


def _usable_name(name: str) -> str:
    if not re.fullmatch(NAME, name):
        raise ValueError(
            f"'{name}' cannot name a folder. Start with a letter or digit, and use only those and . _ + -"
        )
    if re.fullmatch(RESERVED_NAMES, name.lower()):
        raise ValueError(f"'{name}' is the name of one of priornet's own results. Choose another.")
    return name


def _known_resource(path: str) -> str:
    name = path.removeprefix(RESOURCE)
    if name != path and name not in TABLES:
        raise ValueError(f"There is no resource '{name}'. {suggest(name, TABLES)}")
    return path


Name = Annotated[str, AfterValidator(_usable_name)]
File = Annotated[str, Field(min_length=1), AfterValidator(_known_resource)]


class Reading(Strict):
    """How the expression table is read."""

    scale: Literal["log", "linear", "counts"] | None = None
    duplicates: Literal["refuse", "mean", "sum"] = "refuse"
    max_missing: Probability = 0.25


class ReferenceConfig(Strict):
    path: File
    directed: bool = True
    negatives: File | None = None
    complete: bool = False


class DatasetConfig(Reading):
    expression: File
    samples: File | None = None
    regulators: File | None = None
    prior: File | None = None
    known: File | None = None
    references: dict[
        Annotated[str, Field(pattern=r"^\w[^\t\n\"]*$")],
        Annotated[ReferenceConfig, BeforeValidator(lambda v: {"path": v} if isinstance(v, str) else v)],
    ] = {}
    methods: Annotated[
        list[str], Field(min_length=1), BeforeValidator(lambda v: [v] if isinstance(v, str) else v)
    ] = [DEFAULT_METHOD]

    def data_files(self) -> dict[str, str]:
        roles = ("expression", "samples", "regulators", "prior", "known")
        return {role: path for role in roles if (path := getattr(self, role))}

    def reference_files(self) -> list[str]:
        return [path for one in self.references.values() for path in (one.path, one.negatives) if path]

    def all_methods(self) -> list[str]:
        """A prior is always shown on its own, beside what the methods make of it."""
        return list(dict.fromkeys([*self.methods, *(["prior-only"] if self.prior else [])]))


class MethodConfig(Strict):
    """A registered method, with any of its options."""

    model_config = ConfigDict(extra="allow")
    use: str | None = None


class Config(Strict):
    seed: int = 0
    mirror: str | None = None
    genes_per_job: Count | Literal["auto"] = "auto"
    chains_per_job: Count = 1
    datasets: dict[Name, DatasetConfig] = {}
    methods: dict[Name, MethodConfig] = {}

    @model_validator(mode="after")
    def _check_methods(self) -> "Config":
        problems = []
        for name in dict.fromkeys(
            [*self.methods, *(m for one in self.datasets.values() for m in one.methods)]
        ):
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
        return Config.model_validate(_without_blanks(given))
    except ValidationError as error:
        raise InputError("The config cannot be used.\n" + "\n".join(describe(error))) from None


def _without_blanks(value: Any) -> Any:
    """A key with nothing after it means its default, and YAML reads a name such as 2024 as a number."""
    if isinstance(value, Mapping):
        return {str(key): _without_blanks(item) for key, item in value.items() if item is not None}
    return value
