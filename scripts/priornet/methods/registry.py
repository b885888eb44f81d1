"""Every method by name."""

from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from priornet.methods import adaptive, baselines, bayesnet, ibma, penalised
from priornet.methods.method import Method
from priornet.methods.options import describe
from priornet.runtime.errors import InputError, suggest

METHODS: dict[str, Method] = {
    **adaptive.METHODS,
    **ibma.METHODS,
    **penalised.METHODS,
    **bayesnet.METHODS,
    **baselines.METHODS,
}


def resolve(name: str, options: dict[str, Any]) -> Method:
    """A registered method with some options changed."""
    if name not in METHODS:
        raise InputError(f"There is no method '{name}'. {suggest(str(name), METHODS)}")
    method = METHODS[name]
    try:
        changed = type(method.options)(**(method.options.model_dump() | options))
    except ValidationError as error:
        raise InputError(" ".join(describe(error, name))) from None
    return replace(method, options=changed)
