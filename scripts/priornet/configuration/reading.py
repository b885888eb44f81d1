"""The keys that say how to read a data set's measurements, and what to compare."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, Discriminator, Field, Tag

from priornet.configuration.tables import SignaturesTable, as_list
from priornet.methods.options import Probability, Strict
from priornet.model.request import CovariateType, Duplicates, Request, Scale


def _as_label(value: Any) -> Any:
    """YAML reads a label such as 10 or `yes` as a number or a truth value."""
    return str(value) if isinstance(value, int | float) else value


Label = Annotated[str, Field(min_length=1), BeforeValidator(_as_label)]
Title = Annotated[str, Field(pattern=r"^\w[^\t\n\"]*$")]


class TwoLabels(Strict):
    """Of one column of the sample sheet. An effect is case minus control."""

    column: Label
    case: Label
    control: Label


class ContrastConfig(TwoLabels):
    within: dict[Label, Label] | None = None
    between: TwoLabels | None = None


def _as_typed_columns(value: Any) -> Any:
    """A list may mix names with `name: type`."""
    value = as_list(value)
    if isinstance(value, list | tuple) and any(isinstance(one, Mapping) for one in value):
        return {
            name: kind
            for one in value
            for name, kind in (one if isinstance(one, Mapping) else {one: None}).items()
        }
    return value


def _form(value: Any) -> str:
    return "by name" if isinstance(value, Mapping) and "path" not in value else "plain"


CovariateList = Annotated[
    Annotated[list[str], Tag("plain")] | Annotated[dict[str, CovariateType | None], Tag("by name")],
    Discriminator(_form),
    BeforeValidator(_as_typed_columns),
]
Signatures = Annotated[
    Annotated[SignaturesTable, Tag("plain")]
    | Annotated[dict[Title, SignaturesTable], Field(min_length=1), Tag("by name")],
    Discriminator(_form),
]


class Reading(Strict):
    """How the expression table and its sample sheet are read."""

    scale: Scale | None = None
    duplicates: Duplicates = Request.duplicates
    max_missing: Probability = Request.max_missing
    covariates: CovariateList | None = None
    unit: Label | None = None
    groups: Label | None = None
    contrasts: dict[Title, ContrastConfig] = {}
    min_expression: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None
    max_genes: Annotated[int, Field(ge=2)] | None = None
    pseudotime: Label | None = None
