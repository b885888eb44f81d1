"""A data set's genes as human ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from priornet.model.names import GeneIndex
from priornet.sources.orthologues import ORTHOLOGUES, read_orthologues
from priornet.sources.store import Store


@dataclass(frozen=True)
class GeneMap:
    own: list[str | None]
    human: list[str | None]
    """Entrez ids for each of a data set's genes."""
    copies: Mapping[str, Sequence[str]] | None
    """From a human id to the organism's, or None for human."""

    @classmethod
    def of(cls, index: GeneIndex, organism: str, store: Store) -> "GeneMap":
        own = [index.id_of(gene) for gene in index.genes]
        if organism == "human":
            return cls(own, own, None)
        pairs = read_orthologues(store.path(ORTHOLOGUES), organism)
        human: dict[str | None, str] = {}
        copies: dict[str, list[str]] = {}
        for gene, of_human in zip(pairs["gene"], pairs["human"], strict=True):
            if human.setdefault(gene, of_human) == of_human:
                copies.setdefault(of_human, []).append(gene)
        return cls(own, [human.get(id_) for id_ in own], copies)

    def of_human(self, regulator: str) -> Sequence[str]:
        return (
            [regulator]
            if self.copies is None or not regulator.isdecimal()
            else self.copies.get(regulator, ())
        )
