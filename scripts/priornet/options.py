"""The options of each engine, with their defaults and limits."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from priornet.runtime.errors import suggest

Probability = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=1)]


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
        place = ".".join(str(part) for part in (*parents, *problem["loc"]) if part != "[key]")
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


class ShortlistOptions(Options):
    shortlist: Annotated[int, Field(ge=1, le=5000)] = 100


class IbmaOptions(ShortlistOptions):
    window: Annotated[int, Field(ge=1, le=50)] = 30
    nbest: Count = 10
    occam: Annotated[float, Field(gt=1)] = 20
    drop_below: Probability = 0.05
    variant: Literal["paper", "networkbma"] = "paper"
    size_prior: Annotated[float, Field(gt=0, lt=1)] | None = None


class BayesOptions(Options):
    chains: Count = 20
    likelihood: Literal["bde", "bge"] = "bde"
    steps: Count | None = None
    max_parents: Annotated[int, Field(ge=1, le=6)] = 3
    sample_size: Annotated[float, Field(gt=0)] = 1


class StructureOptions(BayesOptions):
    threshold: Probability = 0  # the paper selects by consensus alone
    consensus: Probability = 0.75
    edge_penalty: float = 0


class OrderOptions(BayesOptions):
    likelihood: Literal["bde", "bge"] = "bge"
    edge_penalty: float | None = None
    prior_weight: Annotated[float, Field(ge=0)] | None = None
    data_weight: Annotated[float, Field(ge=0)] | None = None
    dynamic: bool | None = None

    def is_dynamic(self, time_series: bool) -> bool:
        return time_series if self.dynamic is None else self.dynamic


Part = Literal[
    "hubs",
    "tempering",
    "saturation",
    "pushes",
    "measurement",
    "lead",
    "gaps",
    "square-root",
    "direction",
    "effect-size",
    "factors",
    "outliers",
    "replicates",
    "hidden-causes",
    "known",
    "coregulation",
]
FORMER_PARTS = {"activity": "coregulation", "doubt": "hidden-causes"}
"""The parts that took the place of those that configs of format 1 may name."""


def _current_part(name: Any) -> Any:
    return FORMER_PARTS.get(name, name) if isinstance(name, str) else name


class AdaptiveOptions(Options):
    flag_indirect: bool = True
    steps: Annotated[int, Field(ge=20)] = 500
    prior_weight: Annotated[float, Field(ge=0)] | None = None
    data_weight: Annotated[float, Field(ge=0)] | None = None
    without: list[Annotated[Part, BeforeValidator(_current_part)]] = []


class ForestOptions(Options):
    trees: Count = 500
