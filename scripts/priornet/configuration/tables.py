"""A table in the config or in a call: a path, or a path with what its columns mean."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, model_serializer, model_validator

from priornet.methods.options import Strict
from priornet.runtime.errors import suggest
from priornet.sources.tables import ORGANISM_TABLES, TABLES

RESOURCE = "resource:"
RESOURCE_TABLE = "resources/tables/{table}.tsv"


def _known_resource(path: str) -> str:
    name = path.removeprefix(RESOURCE)
    if name != path and name not in {*TABLES, *ORGANISM_TABLES}:
        raise ValueError(f"There is no resource '{name}'. {suggest(name, [*TABLES, *ORGANISM_TABLES])}")
    return path


def as_list(value: Any) -> Any:
    return [value] if isinstance(value, str | int) else value


File = Annotated[str, Field(min_length=1), AfterValidator(_known_resource)]
Column = str | None
"""A heading, a number from 1, or `none`."""
Columns = Annotated[list[str], BeforeValidator(as_list)] | None


class TableConfig(Strict):
    path: File
    sheet: str | None = None
    ignore: Columns = None

    @model_validator(mode="before")
    @classmethod
    def _from_path(cls, given: Any) -> Any:
        return given if isinstance(given, Mapping) else {"path": given}

    @model_serializer(mode="wrap")
    def _as_short_as_typed(self, dump: Any) -> Any:
        entry = {key: value for key, value in dump(self).items() if value is not None}
        return entry if len(entry) > 1 else self.path

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: Any) -> Any:
        return {"anyOf": [{"type": "string"}, handler(schema)]}

    def entry(self) -> dict[str, Any]:
        """As the loader takes it."""
        given = {key: value for key, value in self if value is not None}
        return {
            key: value.entry() if isinstance(value, TableConfig) else value for key, value in given.items()
        }


class SamplesTable(TableConfig):
    sample: Column = None
    series: Column = None
    time: Column = None
    perturbed: Column = None
    arms: Columns = None


class ExpressionTable(SamplesTable):
    """It may be its own sample sheet."""

    gene: Column = None
    symbol: Column = None
    genes_in: Literal["rows", "columns"] | None = None
    layer: str | None = None


class SignaturesTable(TableConfig):
    gene: Column = None
    symbol: Column = None
    contrast: Column = None
    change: Column = None
    statistic: Column = None
    p_value: Column = None
    q_value: Column = None


class RegulatorsTable(TableConfig):
    regulator: Column = None
    value: Column = None


class PairsTable(RegulatorsTable):
    target: Column = None
    sign: Column = None
    meaning: Literal["probability", "p-value", "score"] | None = None
    regulators_in: Literal["rows", "columns"] | None = None


class ReferenceTable(PairsTable):
    directed: bool = True
    negatives: PairsTable | None = None
    complete: bool = False
