"""A data set in the config or in a call."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from priornet.configuration.reading import Reading, Signatures, Title
from priornet.configuration.tables import (
    RESOURCE,
    ExpressionTable,
    PairsTable,
    ReferenceTable,
    RegulatorsTable,
    SamplesTable,
    TableConfig,
    as_list,
)
from priornet.methods.method import DEFAULT_METHOD, Method
from priornet.model.names import ALL_GENES
from priornet.runtime.errors import examples
from priornet.sources.organisms import ORGANISMS, organism_called
from priornet.sources.tables import ORGANISM_TABLES, TABLES, TFS, organisms_with, table_for, tables_of

BUILT_PRIORS = {"regulatory-potential": ("names", "go", "regulation"), "p-link": ("names", "go", "links")}
"""With the parts of an organism's knowledge that each is built from."""
NO_PRIOR = "none"
WITH_SIGNATURES = {"signatures", "duplicates", "organism", "regulators", "prior", "known"}


def _known_organism(typed: str) -> str:
    name = organism_called(typed)
    if name not in ORGANISMS:
        raise ValueError(
            f"There is no organism '{typed}'. Choose from {', '.join(ORGANISMS)}, or leave it out."
        )
    return name


Methods = Annotated[list[str], Field(min_length=1), BeforeValidator(as_list)]


class DatasetConfig(Reading):
    expression: ExpressionTable | None = None
    signatures: Signatures | None = None
    samples: SamplesTable | None = None
    genotypes: TableConfig | None = None
    organism: Annotated[str, AfterValidator(_known_organism), Field(examples=list(ORGANISMS))] | None = None
    regulators: RegulatorsTable | None = None
    prior: PairsTable | None = None
    known: PairsTable | None = None
    forbidden: PairsTable | None = None
    forced: PairsTable | None = None
    evidence: dict[str, PairsTable] = {}
    references: dict[Title, ReferenceTable] = {}
    bootstrap: Annotated[int, Field(ge=0, le=10_000)] = 0
    methods: Methods = [DEFAULT_METHOD]

    @model_validator(mode="before")
    @classmethod
    def _default_prior(cls, given: Any) -> Any:
        if not isinstance(given, Mapping) or given.get("prior") is not None:
            return given
        organism = ORGANISMS.get(organism_called(str(given.get("organism"))))
        return {**given, "prior": "regulatory-potential"} if organism and organism.has_atlas else given

    @model_validator(mode="after")
    def _check_signatures(self) -> "DatasetConfig":
        if (self.expression is None) == (self.signatures is None):
            raise ValueError("Give either `expression` or `signatures`.")
        if self.signatures is not None:
            # A saved config spells out the defaults.
            changed = self.model_dump(exclude_defaults=True).keys() - WITH_SIGNATURES
            if changed:
                raise ValueError(
                    f"{examples(sorted(changed))} need `expression`, and cannot go with `signatures`."
                )
            if not self.has_knowledge or (self.prior_kind and not self.uses_atlas):
                raise ValueError(
                    "`signatures` need `organism: human`, mouse or another vertebrate, or a `prior` that lists targets."
                )
        return self

    @model_validator(mode="after")
    def _check_prior(self) -> "DatasetConfig":
        parts, is_learned = (
            BUILT_PRIORS.get(self.prior_kind or "", ()),
            self.prior_kind == "regulatory-potential",
        )
        able = ", ".join(
            name for name, one in ORGANISMS.items() if one.has(*parts) or (is_learned and one.has_atlas)
        )
        if self.prior_kind == "p-link" and not self.knows(*BUILT_PRIORS["p-link"]):
            raise ValueError(f"`prior: p-link` needs `organism`, one of: {able}.")
        if self.prior_kind == "regulatory-potential" and not (
            self.has_regulation() or self.uses_atlas or (self.evidence and self.known)
        ):
            raise ValueError(
                f"`prior: regulatory-potential` needs `organism` (one of: {able}), or your own `evidence` and `known`."
            )
        if self.evidence and self.prior_kind != "regulatory-potential":
            raise ValueError(
                "`evidence` is used only by `prior: regulatory-potential`. Set that, or remove it."
            )
        return self

    @model_validator(mode="after")
    def _check_organism_tables(self) -> "DatasetConfig":
        organism = self.species()
        for path in self.files():
            table = path.removeprefix(RESOURCE)
            if table == path or table not in ORGANISM_TABLES:
                continue
            able = ", ".join(organisms_with(table))
            if organism and table not in tables_of(organism):
                held = ", ".join(RESOURCE + name for name in tables_of(organism))
                raise ValueError(
                    f"There is no `{path}` for {organism}, only for {able}. For {organism} there is: {held}."
                )
            # Only a prior or known edges can be matched to the genes to tell the organism.
            if not organism and (
                table == TFS
                or path not in [one.path for one in (self.prior, self.known) if one]
                or path in self.reference_files()
            ):
                raise ValueError(f"`{path}` needs `organism`, one of: {able}.")
        return self

    def in_edition(self, edition: str) -> "DatasetConfig":
        """With the organism's own table in place of each name such as `resource:collectri`."""

        def resolved(value: Any) -> Any:
            if isinstance(value, dict):
                return {name: resolved(table) for name, table in value.items()}
            if isinstance(value, TableConfig) and value.path in {RESOURCE + name for name in ORGANISM_TABLES}:
                path = RESOURCE + table_for(value.path.removeprefix(RESOURCE), self.species(), edition)
                return value.model_copy(update={"path": path})
            return value

        return self.model_copy(update={key: resolved(value) for key, value in self})

    @property
    def prior_kind(self) -> str | None:
        """If the prior is to be built."""
        return self.prior.path if self.prior and self.prior.path in BUILT_PRIORS else None

    @property
    def uses_atlas(self) -> bool:
        """Whether its potentials are the vertebrates', and not those of Lo et al."""
        return self.prior_kind == "regulatory-potential" and bool(
            self.organism and ORGANISMS[self.organism].has_atlas
        )

    @property
    def has_prior(self) -> bool:
        return self.prior is not None and self.prior.path.casefold() != NO_PRIOR

    @property
    def has_knowledge(self) -> bool:
        return self.has_prior or self.known is not None

    def tables(self) -> dict[str, TableConfig]:
        """By the names of the loader's arguments."""
        tables = {key: value for key, value in self if isinstance(value, TableConfig)}
        if self.regulators and self.regulators.path == ALL_GENES:
            del tables["regulators"]
        if self.regulators is None and self.organism and TFS in tables_of(self.organism):
            tables["tfs"] = TableConfig(path=RESOURCE + table_for(TFS, self.organism, "pinned"))
        if self.prior_kind or (self.prior and not self.has_prior):
            del tables["prior"]
        return tables

    def named_tables(self) -> dict[str, Mapping[str, TableConfig]]:
        """The loader's arguments that hold several tables."""
        return {"evidence": self.evidence} | (
            {"signatures": self.signatures} if isinstance(self.signatures, dict) else {}
        )

    def notes(self) -> list[str]:
        """For the audit, once its resources are resolved."""
        names = [path.removeprefix(RESOURCE) for path in self.data_files() if path.startswith(RESOURCE)]
        return [
            f"`{RESOURCE}{name.partition('/')[0]}` for {self.organism} is the human one, carried over by orthologues."
            for name in names
            if TABLES[name].function == "from_human"
        ]

    def data_files(self) -> list[str]:
        return [
            table.path
            for tables in (self.tables(), *self.named_tables().values())
            for table in tables.values()
        ]

    def reference_files(self) -> list[str]:
        return [table.path for one in self.references.values() for table in (one, one.negatives) if table]

    def files(self) -> list[str]:
        return [*self.data_files(), *self.reference_files()]

    def species(self) -> str | None:
        """The organism given, or else the one that its resource tables need."""
        names = [path.removeprefix(RESOURCE) for path in self.files() if path.startswith(RESOURCE)]
        needed = [TABLES[name].organism for name in names if name in TABLES]
        return self.organism or next(filter(None, needed), None)

    def knows(self, *parts: str) -> bool:
        """Whether its organism has these parts of public knowledge."""
        organism = self.species()
        return organism is not None and ORGANISMS[organism].has(*parts)

    def has_regulation(self) -> bool:
        return self.knows(*BUILT_PRIORS["regulatory-potential"])

    def built_prior(self, method: Method) -> str | None:
        """The kind of prior that must be built for a method, if any."""
        if (
            method.own_prior
            and not self.uses_atlas
            and (self.has_regulation() or self.prior_kind == "regulatory-potential")
        ):
            return method.own_prior
        return self.prior_kind

    def all_methods(self) -> list[str]:
        """A prior is always shown on its own, beside what the methods make of it."""
        if self.signatures:
            return []
        return list(dict.fromkeys([*self.methods, *(["prior-only"] if self.has_knowledge else [])]))
