"""What the report and the results say of the atlas."""

from typing import Any

from priornet.atlas.learned import Atlas
from priornet.model.atlas import PERTURBATION
from priornet.sources.catalogue import CATALOGUE
from priornet.sources.library import PERTURBATIONS, SOURCES
from priornet.sources.orthologues import ORTHOLOGUES


def summary_of(atlas: Atlas, organism: str) -> dict[str, Any]:
    used = [(one["name"], one["kind"], one["files"].split()[0]) for one in SOURCES]
    used.append(("perturbations", PERTURBATION, PERTURBATIONS[0]))
    used.append(("orthologues", "", ORTHOLOGUES))
    return {
        "organism": organism,
        "experiments": atlas.experiments,
        "series": atlas.series,
        "regulators": len(atlas.regulators),
        "pairs": atlas.potentials.evidence.nnz,
        "sources": [
            {"source": name, "kind": kind, "credit": CATALOGUE[key].credit} for name, kind, key in used
        ],
    }


def coefficients_of(atlas: Atlas) -> list[dict[str, Any]]:
    """`coefficient` is in the potentials; the other two are in the ranking of drivers."""
    ranking = dict(zip(atlas.ranker.features, atlas.ranker.weights.T.tolist(), strict=True))
    return [
        {"feature": name, "coefficient": atlas.potentials.coefficients.get(name)}
        | dict(zip(("direction_weight", "change_weight"), ranking.get(name, (None, None)), strict=True))
        for name in dict.fromkeys([*atlas.potentials.coefficients, *ranking])
    ]
