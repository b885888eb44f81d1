"""p_link, the probability that two genes are functionally linked (Gao & Wang 2011): naive Bayes on bins."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from priornet.model.names import Aliases
from priornet.priors.cocitation import Cocitation
from priornet.priors.go_similarity import GoSimilarity
from priornet.runtime.errors import InputError
from priornet.runtime.seeds import generator
from priornet.sources.gene_names import members
from priornet.sources.gene_ontology import GeneOntology
from priornet.sources.links import Links

GO, PUBMED = "GO similarity", "co-citation, -log10 p"
BINS = {GO: [0, 0.2, 0.4, 0.6, 0.8, 0.999999, 1], PUBMED: [0, 1e-9, 2, 3, 5, 10, np.inf]}
TRAINING_SHARE = 0.05
PAIRS_AT_ONCE = 2_000_000


def blocks(rows: int, columns: int) -> Iterator[slice]:
    """Runs of rows that keep a block of pairs small."""
    step = max(1, PAIRS_AT_ONCE // max(1, columns))
    return (slice(start, start + step) for start in range(0, rows, step))


class PLink:
    def __init__(self, aliases: Aliases, go: GeneOntology, links: Links, seed: int) -> None:
        self.aliases = aliases
        described = {*go.annotations["gene"], *([] if links.citations is None else links.citations["gene"])}
        self.genes = pd.Index(
            [*sorted(described), ""]
        )  # the last stands for any gene that nothing is known of
        self.features: dict[str, GoSimilarity | Cocitation] = {GO: GoSimilarity(go, self.genes)}
        if links.citations is not None:
            self.features[PUBMED] = Cocitation(links.citations, self.genes)
        rng = generator(seed, "p_link")
        self.counts = [self._count(links.pathways, True, rng), self._count(links.compartments, False, rng)]
        self.linked, self.unlinked = (int(counts[GO].sum()) for counts in self.counts)
        if not (self.linked and self.unlinked):
            raise InputError(
                f"p_link has {self.linked} pairs that share a pathway and {self.unlinked} in different "
                "compartments to learn from, and needs both. Check that the resources are for this organism."
            )
        self.scores = {}
        for name in self.features:
            linked, unlinked = (counts[name][:-1] + 1 for counts in self.counts)
            # A missing annotation is no evidence either way.
            self.scores[name] = np.append(np.log(linked / linked.sum() / (unlinked / unlinked.sum())), 0)

    def _bins(self, name: str, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """NaN sorts past every edge, into a bin of its own."""
        return np.searchsorted(
            [*BINS[name][1:-1], np.inf], self.features[name].between(rows, columns), "right"
        )

    def _count(self, sets: list[set[str]], together: bool, rng: np.random.Generator) -> dict[str, np.ndarray]:
        """The bins of a random share of the pairs that have a set in common, or that have none."""
        membership = np.column_stack([self.genes.isin(genes) for genes in sets])
        genes = np.flatnonzero(membership.any(axis=1))
        membership = membership[genes].astype(np.float32)
        counts = {name: np.zeros(len(BINS[name]), int) for name in self.features}
        for block in blocks(len(genes), len(genes)):
            later = slice(block.start, None)
            chosen = (membership[block] @ membership[later].T > 0) == together
            chosen &= (genes[block, None] < genes[later]) & (rng.random(chosen.shape) < TRAINING_SHARE)
            for name, count in counts.items():
                count += np.bincount(
                    self._bins(name, genes[block], genes[later])[chosen], minlength=len(count)
                )
        return counts

    def between(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """For places in `genes`. The odds before any evidence are those of the two training sets."""
        result = np.empty((len(rows), len(columns)))
        for block in blocks(*result.shape):
            evidence = sum(
                self.scores[name][self._bins(name, rows[block], columns)] for name in self.features
            )
            result[block] = 1 / (1 + self.unlinked / self.linked * np.exp(-evidence))
        return result

    def places(self, name: str) -> np.ndarray:
        """Of a gene, or of the members of a complex."""
        parts = [name] if self.aliases.ids(name) else members(name)
        found = self.genes.get_indexer([self.aliases.id(part) or "" for part in parts])
        return found[found >= 0] if (found >= 0).any() else np.array([len(self.genes) - 1])

    def for_names(self, rows: Sequence[str], columns: Sequence[str]) -> np.ndarray:
        """A complex takes the maximum over its members."""
        sides = [[self.places(name) for name in names] for names in (rows, columns)]
        result = self.between(*map(np.concatenate, sides))
        for axis, side in enumerate(sides):
            if result.shape[axis] > len(side):
                result = np.maximum.reduceat(result, np.cumsum([0, *map(len, side[:-1])]), axis)
        return result

    def table(self) -> list[dict[str, Any]]:
        """The log-likelihood score of each bin."""
        return [
            {
                "feature": name,
                "from": round(low, 3),
                "to": round(high, 3),
                "linked_pairs": int(self.counts[0][name][i]),
                "unlinked_pairs": int(self.counts[1][name][i]),
                "log_likelihood_score": float(self.scores[name][i]),
            }
            for name in self.features
            for i, (low, high) in enumerate(pairwise(map(float, BINS[name])))
        ]
