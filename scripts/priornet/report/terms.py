"""Each column's heading, and what it means, for every table of the report."""

from typing import NamedTuple


class Term(NamedTuple):
    heading: str
    meaning: str = ""


TERMS = {
    "symbol": Term("Regulator"),
    "score": Term("Change", "how many times as much its targets change as other genes like them"),
    "q_value": Term(
        "False discovery rate",
        "the share of false calls if you accept all that are this clear; grey rows are above 5%, or not tested",
    ),
    "targets": Term("Genes read", "the measured targets from which its activity is read"),
    "contrast": Term("Contrast"),
    "effect": Term(
        "Change",
        "how far its targets stand out, in standard deviations; above 0 it is more active in the case",
    ),
    "carried_by": Term("Carried by", "the targets that add most to its score"),
    "explains": Term(
        "Also explains", "regulators that score through the same targets, and are no separate findings"
    ),
    "part": Term("Within"),
    "calls": Term("Regulators called"),
    "group": Term("Group"),
    "markers": Term("Most active", "the regulators whose activity is highest against the other groups"),
    "in_network": Term("Targets", "its selected edges"),
    "confirmed": Term("Confirmed", "those that the prior gave and the data bear out"),
    "new": Term("New", "those that neither the prior nor your known edges gave"),
    "rank": Term("Rank", "its place in the whole ranking"),
    "regulator": Term("Regulator"),
    "target": Term("Target"),
    "probability": Term("Probability", "how likely the edge is, from the data and the prior together"),
    "sign": Term("Sign", "whether the regulator activates or represses, where that is clear"),
    "support": Term(
        "Support",
        "known: one of your known edges; prior: only the prior speaks for it; both: the data agree with the "
        "prior; data: only the data speak for it, so it is new if selected; none: nothing does",
    ),
    "status": Term(
        "In the network",
        "whether it was selected, and if not, why; indirect: two stronger edges through a third gene may explain it",
    ),
    "prior": Term("Prior", "the prior's value, as you gave it or as it was built"),
    "data_log_odds": Term(
        "From the data", "what the data add, in log-odds: 2.3 makes the odds ten times as high"
    ),
    "coefficient": Term("Effect", "the target's change for one unit of the regulator's mRNA"),
    "method": Term("Method", "prior-only uses no expression, and shows what you knew before"),
    "selected": Term("Selected edges"),
    "expected_false_edges": Term("Expected false", "by the method's own probabilities"),
    "removed_from_cycles": Term(
        "Removed from cycles", "steady-state data cannot orient a loop, so its weakest edge goes"
    ),
    "targets_with_narrowed_window": Term(
        "Narrowed searches", "targets for which fewer regulators were tried at once"
    ),
    "share_from_prior": Term("Share known before", "of the selected edges"),
    "data_weight": Term(
        "Weight of the regression", "how far a regulator's mRNA was trusted; 0 is not at all"
    ),
    "coregulation_weight": Term(
        "Weight of co-regulation", "how far likeness to its other targets was trusted"
    ),
    "prior_weight": Term(
        "Weight of the prior", "1 takes it at face value, 0 ignores it, and more sharpens it"
    ),
    "intervention_weight": Term(
        "Weight of perturbations", "how far a gene's move in a knock-out or the like was trusted"
    ),
    "response_weight": Term("Weight of the response", "how far a gene's move with a driver was trusted"),
    "likelihood_power": Term("Power of the likelihood", "under 1, the data count as fewer samples"),
    "chain_correlation": Term("Chain correlation", "how well independent random searches agree; 1 is fully"),
    "r_hat": Term("R-hat", "near 1 if the searches have settled"),
    "reference": Term("Reference", "the network that is taken for the truth"),
    "average_precision": Term("Average precision", "the share of true edges down the ranking; 1 is perfect"),
    "prevalence": Term("Chance", "what a random ranking would score"),
    "auroc": Term("AUROC", "how often a true edge ranks above a false one; 0.5 is chance"),
    "regulator_auroc": Term("AUROC within regulators", "the same, among the targets of one regulator"),
    "early_precision": Term(
        "Early precision", "the share of true edges at the top, among as many as are true"
    ),
    "brier": Term("Brier score", "the error of the probabilities; lower is better"),
    "tp": Term("True", "selected edges that the reference has"),
    "fp": Term("False", "selected edges that it lacks"),
    "fn": Term("Missed", "its edges that were not selected"),
    "tpr": Term("Precision", "the share of true edges among the selected; the papers' TPR"),
    "stated_precision": Term("Stated precision", "what the method expects that share to be"),
    "oe": Term("Times chance", "true edges over the number that chance would give; the papers' O/E"),
    "p_value": Term("p", "of Pearson's test that the overlap is chance"),
    "signs_stated": Term("Given a sign", "the share of the true edges"),
    "signs_right": Term("Signs right", "the share of those that agree with the reference"),
    "misclassified": Term("Misclassified", "false and missed edges together"),
    "recovered": Term("Recovered", "predicted edges that the reference has"),
    "chi2_against_plain": Term(
        "Chi-square", "above 3.84, it differs from the plain sampler by more than chance"
    ),
    "chi2_against_random": Term(
        "Chi-square", "above 3.84, it differs from a random network by more than chance"
    ),
    "tfs_enriched": Term("Enriched", "regulators whose binding site is common among their inferred targets"),
    "log_likelihood_score": Term("Score", "the log of how much more often linked pairs fall in this range"),
    "file": Term("File"),
    "sha256": Term("SHA-256", "a checksum of its contents"),
    "date": Term("Downloaded"),
    "credit": Term("Credit"),
}
