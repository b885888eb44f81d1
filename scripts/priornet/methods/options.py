"""The options that engines share, and how a bad one is described."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from priornet.runtime.errors import suggest

UNTYPED = ("[key]", "plain", "by name")
"""What pydantic adds to the path of a key."""
Probability = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=1)]
Weight = Annotated[float, Field(ge=0)]


class Strict(BaseModel):
    """Settings in which a misspelled key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _name_nearest_keys(cls, given: Any) -> Any:
        if isinstance(given, dict) and cls.model_config["extra"] == "forbid":
            unknown = [str(key) for key in given if key not in cls.model_fields]
            if unknown:
                raise ValueError(
                    " ".join(f"Unknown key '{k}'. {suggest(k, cls.model_fields)}" for k in unknown)
                )
        return given


def describe(error: ValidationError, *parents: str) -> list[str]:
    """A line for each problem, led by the path of its key."""
    lines = []
    for problem in error.errors():
        place = ".".join(str(part) for part in (*parents, *problem["loc"]) if part not in UNTYPED)
        text = problem["msg"].removeprefix("Value error, ")
        if problem["type"] not in ("value_error", "missing"):
            text += f", not {problem['input']!r}."
        lines.append(f"{place}: {text}" if place else text)
    return lines


class Options(Strict):
    threshold: Probability = 0.5
    remove_cycles: bool | None = None
    flag_indirect: bool = False
    control: Literal["shuffled-prior", "no-prior"] | None = None


class WeighedOptions(Options):
    """A weight that is given is not learned."""

    prior_weight: Weight | None = None
    data_weight: Weight | None = None


class ShortlistOptions(Options):
    shortlist: Annotated[int, Field(ge=1, le=5000)] = 100
