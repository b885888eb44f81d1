"""Tables 2 to 6 of Gao & Wang 2011."""

import numpy as np

from priornet.assess.contingency import chi_square
from priornet.model.dataset import pair_keys
from priornet.replication.runs import Row, Run, published

PRIOR, PLAIN = "bn-reservoir", "bn-plain"
LISTED_METHODS = (PRIOR, PLAIN, "bn-werhli", "bn-adaptive", "bma-adaptive")
RANKING = ("average_precision", "average_precision_low", "average_precision_high", "auroc")


def _recovered(run: Run, reference: str, method: str, at_published_density: bool) -> tuple[int, int]:
    """True edges among the predicted ones, and their number."""
    universe = run.universes[reference]
    judged = universe.judge(run.networks[method])
    chosen = judged.true[judged.selected]
    if at_published_density:
        paper = published(
            "gao2011", "table3", f"{run.name} {reference} {PLAIN if method == PLAIN else PRIOR}"
        )
        chosen = judged.true[
            : round(len(universe) * paper["published_predicted"] / paper["published_possible"])
        ]
    return int(chosen.sum()), len(chosen)


def table3(runs: list[Run]) -> list[Row]:
    """The paper's chi-square is Yates's, on the rows [recovered, predicted] of two networks."""
    rows = []
    for run, reference in [(one, name) for one in runs for name in one.universes]:
        known, possible = len(run.universes[reference].positives), len(run.universes[reference])
        in_paper = published("gao2011", "table3", f"{run.name} {reference} {PRIOR}")["published_known"]
        for dense in (False, True) if in_paper else (False,):
            plain = _recovered(run, reference, PLAIN, dense)
            for method, network in run.networks.items():
                recovered, predicted = _recovered(run, reference, method, dense)
                by_chance = round(predicted * known / max(possible, 1))
                against_plain = chi_square(recovered, predicted, *plain, yates=True)[0]
                rows.append(
                    {
                        **run.label,
                        "reference": reference,
                        "cut": "published density" if dense else "the method's own",
                        "method": method,
                        "genes": len(network.genes),
                        "known": known,
                        "possible": possible,
                        "predicted": predicted,
                        "recovered": recovered,
                        "recovered_by_chance": by_chance,
                        "chi2_against_plain": np.nan if method == PLAIN else against_plain,
                        "chi2_against_random": chi_square(
                            recovered, predicted, by_chance, predicted, yates=True
                        )[0],
                        **{name: run.assessment(method, reference).row[name] for name in RANKING},
                        **published("gao2011", "table3", f"{run.name} {reference} {method}"),
                    }
                )
    return rows


def found_by(run: Run, reference: str, method: str) -> np.ndarray:
    """A mask over the reference's edges."""
    universe, pairs = run.universes[reference], run.networks[method].selected_pairs()
    return np.isin(universe.positives, pair_keys(*(pairs if universe.directed else np.sort(pairs, axis=1)).T))


def edge_rows(run: Run, reference: str) -> list[Row]:
    """Every edge of the reference, the recovered ones first."""
    symbols = run.networks[PRIOR].symbols
    found = {method: found_by(run, reference, method) for method in run.among(*LISTED_METHODS)}
    rows = [
        {
            **run.label,
            "regulator": symbols[regulator],
            "target": symbols[target],
            **{method: "recovered" if mask[i] else "" for method, mask in found.items()},
        }
        for i, (regulator, target) in enumerate(run.universes[reference].positive_pairs().tolist())
    ]
    return sorted(
        rows, key=lambda row: ([not row[method] for method in found], row["regulator"], row["target"])
    )


def checks(runs: list[Run], cell_cycle: Run, p_link: Row) -> list[Row]:
    values = [(cell_cycle, "yeast p_link share under 0.2", p_link["share_under_0.2"])]
    values += [
        (
            cell_cycle,
            f"cell-cycle p_link AUC against {name}",
            cell_cycle.assessment("prior-only", name).row["auroc"],
        )
        for name in cell_cycle.universes
    ]
    values += [
        (run, f"{run.name} {method} chain correlation", network.summary["chain_correlation"])
        for run in runs
        for method, network in run.networks.items()
        if "chain_correlation" in network.summary
    ]
    return [
        {**run.label, "figure": name, "value": value, **published("gao2011", "checks", name)}
        for run, name, value in values
    ]


def tables(runs: dict[str, Run], scores: list[Row], p_link: Row) -> dict[str, tuple[str, list[Row]]]:
    cell_cycle, every = runs["cell-cycle"], list(runs.values())
    label, missing = (
        {"dataset": "yeast", "data": "stand-in"},
        {"published_log_likelihood_score": "not recovered"},
    )
    return {
        "table2": (
            "Table 2. Log-likelihood scores of the two features.",
            [label | row | missing for row in scores],
        ),
        "table3": (
            "Table 3. Known edges recovered, against the plain sampler and against chance.",
            table3(every),
        ),
        "table4": ("Table 4. BIND interactions among the cell-cycle genes.", edge_rows(cell_cycle, "bind")),
        "table5": ("Table 5. ChIP edges among the cell-cycle genes.", edge_rows(cell_cycle, "chip")),
        "table6": ("Table 6. TRRUST edges among the pancreas genes.", edge_rows(runs["pancreas"], "trrust")),
        "checks": ("Figures from the paper's text.", checks(every, cell_cycle, p_link)),
    }
