"""The config file as one typed model, from which the schema is generated."""

import json
import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from priornet.methods.method import DEFAULT_METHOD, Method
from priornet.methods.options import Count, Probability, Strict, describe
from priornet.methods.registry import METHODS, resolve
from priornet.runtime.errors import InputError, refuse, suggest
from priornet.sources.catalogue import CATALOGUE, files_of
from priornet.sources.organisms import Edition, Organism
from priornet.sources.tables import TABLES

RESOURCE = "resource:"
NAME = r"\w[\w.+-]*"
BUILT_PRIORS = ("regulatory-potential", "p-link")
RESERVED_NAMES = r"paper|figures|priors?|download|tables|.*\.(html|tsv|txt|yaml|md|json|pickle|log)"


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


def _catalogue_key(name: str) -> str:
    files = [name] if name in CATALOGUE else files_of(name)
    if len(files) != 1:
        raise ValueError(
            f"'{name}' does not name one file of the catalogue. {suggest(name, files or CATALOGUE)}"
        )
    return files[0]


def _lower_case(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


Methods = Annotated[list[str], Field(min_length=1), BeforeValidator(_as_list)]
Name = Annotated[str, AfterValidator(_usable_name)]
File = Annotated[str, Field(min_length=1), AfterValidator(_known_resource)]


def _as_label(value: Any) -> Any:
    """YAML reads a label such as 10 or `yes` as a number or a truth value."""
    return str(value) if isinstance(value, int | float) else value


Label = Annotated[str, Field(min_length=1), BeforeValidator(_as_label)]
Title = Annotated[str, Field(pattern=r"^\w[^\t\n\"]*$")]


class ContrastConfig(Strict):
    """Two labels of one column of the sample sheet. An effect is case minus control."""

    column: Label
    case: Label
    control: Label


class Reading(Strict):
    """How the expression table and its sample sheet are read."""

    scale: Literal["log", "linear", "counts"] | None = None
    duplicates: Literal["refuse", "mean", "sum"] = "refuse"
    max_missing: Probability = 0.25
    covariates: Annotated[list[str], BeforeValidator(_as_list)] | None = None
    groups: Label | None = None
    contrasts: dict[Title, ContrastConfig] = {}
    min_expression: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None


class ReferenceConfig(Strict):
    path: File
    directed: bool = True
    negatives: File | None = None
    complete: bool = False


class DatasetConfig(Reading):
    expression: File
    samples: File | None = None
    organism: Annotated[Organism | None, BeforeValidator(_lower_case)] = None
    regulators: File | None = None
    prior: File | None = None
    known: File | None = None
    evidence: dict[str, File] = {}
    references: dict[
        Title,
        Annotated[ReferenceConfig, BeforeValidator(lambda v: {"path": v} if isinstance(v, str) else v)],
    ] = {}
    bootstrap: Annotated[int, Field(ge=0, le=10_000)] = 0
    methods: Methods = [DEFAULT_METHOD]

    @model_validator(mode="after")
    def _check_prior(self) -> "DatasetConfig":
        if self.prior == "p-link" and not self.species():
            raise ValueError("`prior: p-link` needs `organism`: yeast, mouse or human.")
        if self.prior == "regulatory-potential" and not (self.species() or (self.evidence and self.known)):
            raise ValueError(
                "`prior: regulatory-potential` needs `organism`, or your own `evidence` and `known`."
            )
        if self.evidence and self.prior != "regulatory-potential":
            raise ValueError(
                "`evidence` is used only by `prior: regulatory-potential`. Set that, or remove it."
            )
        return self

    def data_files(self) -> dict[str, str]:
        roles = (
            "expression",
            "samples",
            "regulators",
            "known",
            *["prior"] * (self.prior not in BUILT_PRIORS),
        )
        return {role: path for role in roles if (path := getattr(self, role))}

    def reference_files(self) -> list[str]:
        return [path for one in self.references.values() for path in (one.path, one.negatives) if path]

    def files(self) -> list[str]:
        return [*self.data_files().values(), *self.evidence.values(), *self.reference_files()]

    def species(self) -> str | None:
        """The organism given, or else the one that its resource tables need."""
        tables = [TABLES[path.removeprefix(RESOURCE)] for path in self.files() if path.startswith(RESOURCE)]
        return self.organism or next((table.organism for table in tables if table.organism), None)

    def built_prior(self, method: Method) -> str | None:
        """The kind of prior that must be built for a method, if any."""
        if method.own_prior and (self.species() or self.prior == "regulatory-potential"):
            return method.own_prior
        return self.prior if self.prior in BUILT_PRIORS else None

    def all_methods(self) -> list[str]:
        """A prior is always shown on its own, beside what the methods make of it."""
        return list(dict.fromkeys([*self.methods, *(["prior-only"] if self.prior or self.known else [])]))


class MethodConfig(Strict):
    """A registered method, with any of its options."""

    model_config = ConfigDict(extra="allow")
    use: str | None = None


class PaperConfig(Strict):
    full_rapamycin: bool = False
    replicates: Count = 20
    reduced: bool = False


class BenchmarkConfig(Strict):
    tasks: Annotated[list[str], BeforeValidator(_as_list)] | None = None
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
        return Config.model_validate(_without_blanks(given))
    except ValidationError as error:
        raise InputError("The config cannot be used.\n" + "\n".join(describe(error))) from None


def _without_blanks(value: Any) -> Any:
    """A key with nothing after it means its default, and YAML reads a name such as 2024 as a number."""
    if isinstance(value, Mapping):
        return {str(key): _without_blanks(item) for key, item in value.items() if item is not None}
    return value


if __name__ == "__main__":
    print(json.dumps(Config.model_json_schema(), indent=2))
