"""The benchmark's tasks in human and mouse. Nothing learned from a GEO series is used to judge that series."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd

from priornet.activity.analysis import Findings, analyse
from priornet.assess.curves import Curve
from priornet.atlas.gene_map import GeneMap
from priornet.atlas.learned import Atlas, load_atlas
from priornet.atlas.local import on_genes
from priornet.benchmark.driver_measures import driver_measures
from priornet.loading.load import load_dataset
from priornet.methods.method import DEFAULT_METHOD
from priornet.methods.registry import METHODS
from priornet.model.atlas import Library
from priornet.model.names import Aliases
from priornet.running.inference import infer_network
from priornet.running.public import public_aliases, public_table
from priornet.runtime.errors import refuse
from priornet.runtime.logs import progress
from priornet.runtime.seeds import generator
from priornet.sources.catalogue import files_of
from priornet.sources.formats import read_text_table
from priornet.sources.interactions import listed_pairs
from priornet.sources.library import FEWEST_CURATED, read_library
from priornet.sources.store import Store
from priornet.sources.tables import FOLDS
from priornet.sources.yeast_expression import compendium

AIRWAY_SERIES, LCL_SERIES = "GSE52778", "GSE50588"
GLUCOCORTICOID_RECEPTOR = "NR3C1"
Rows = Iterator[dict[str, Any]]


@dataclass(frozen=True)
class DriverTasks:
    store: Store

    def rows(self, tasks: Sequence[str]) -> list[dict[str, Any]]:
        return [{"task": task} | row for task in tasks for row in getattr(self, task.replace("-", "_"))()]

    def tf_perturbations(self) -> Rows:
        """Each experiment's list of genes up and down, in folds by series. The TF's own gene is 0."""
        known = self.library.perturbations
        genes = [self.aliases.symbols[id_] for id_ in self.library.genes]
        answers = pd.Series(self.library.symbols[known.regulators]).where(known.regulators >= 0).rename(str)
        judged = answers.isin(self.candidates).to_numpy()
        table = pd.DataFrame(known.responses.toarray().T, genes, answers.index).groupby(level=0).first()
        distinct, series = np.unique(known.series, return_inverse=True)
        folds = generator(0, "series").permutation(len(distinct))[series] % FOLDS
        parts = [
            self.effects(
                self._findings(known.series[folds == fold], signatures=table.loc[:, judged & (folds == fold)])
            )
            for fold in progress(range(FOLDS), FOLDS, "Folds of the perturbations")
        ]
        table, directions = table.loc[:, judged], pd.Series(known.directions[judged])
        scores = pd.concat(parts).loc[table.columns]
        yield from self._beside_others(scores, table, answers[judged], directions)
        dealt = scores.iloc[generator(0, "dealt").permutation(len(scores))]
        yield {"tool": "signatures dealt to the wrong experiments"} | driver_measures(
            dealt, answers[judged], directions
        )

    def dexamethasone(self) -> Rows:
        """Mouse genes are matched to human ones by their symbols."""
        columns = {}
        for key in files_of("dexamethasone"):
            signature = read_text_table(self.store.path(key), index_col=0).iloc[:, 0].astype(float)
            ids = signature.index.map(lambda name: self.aliases.symbols.get(self.aliases.id(name) or ""))
            columns[re.findall(r"GSE\d+", key)[0]] = signature.groupby(ids).first()
        table = pd.DataFrame(columns)
        # One at a time, as a user would have them: a gene that a study lacks has no row.
        atlas = self._atlas_without(list(table))
        scores = pd.concat(
            self.effects(self._findings(atlas, signatures=table[[one]].dropna())) for one in table
        )
        yield from self._of_glucocorticoids(scores, table)

    def airway(self) -> Rows:
        tables = {key: public_table(f"airway/{key}", self.store) for key in ("expression", "samples")}
        contrasts = {"dex": {"column": "dex", "case": "treated", "control": "control"}}
        found = self._findings(
            [AIRWAY_SERIES], **tables, scale="counts", unit="celltype", contrasts=contrasts
        )
        table = found.signatures.pivot_table("statistic", "symbol", "contrast")
        yield from self._of_glucocorticoids(self.effects(found), table)

    def lcl(self) -> Rows:
        """Two priors alone and the network, against knock-downs: the regulators' mean average precision over chance."""
        expression, knock_downs = map(self.store.path, files_of("lcl"))
        values, truth = compendium(expression), listed_pairs(knock_downs, "\t", 1)
        tables = {"expression": values, "regulators": truth["regulator"].unique()}
        priors = {
            "priornet": self._load([LCL_SERIES], **tables),
            "CollecTRI": self._load(None, **tables, prior=self.collectri),
        }
        learned, genes = priors["priornet"], range(len(priors["priornet"].genes))
        scores = {tool: np.array([data.prior_of(gene) for gene in genes]) for tool, data in priors.items()}
        edges = infer_network(METHODS[DEFAULT_METHOD], learned, 0, "lcl").columns
        scores[DEFAULT_METHOD] = np.zeros(scores["priornet"].shape)
        scores[DEFAULT_METHOD][edges["target"], learned.slot[edges["regulator"]]] = edges["score"]
        names = pd.Index(learned.genes)
        targets = names.intersection(truth["target"])
        for tool, own in scores.items():
            gains = []
            for regulator, column in zip(
                names[learned.regulators], own[names.get_indexer(targets)].T, strict=True
            ):
                others = targets != regulator
                true = targets.isin(truth["target"][truth["regulator"] == regulator])[others]
                gains.append(Curve.of(true, column[others]).average_precision() / true.mean())
            yield {"tool": tool, "experiments": len(gains), "precision_over_chance": np.mean(gains)}

    @cached_property
    def library(self) -> Library:
        return read_library(self.store)

    @cached_property
    def aliases(self) -> Aliases:
        return public_aliases("human", "pinned", self.store) or Aliases()

    @cached_property
    def collectri(self) -> pd.DataFrame:
        """Under official symbols."""
        edges = read_text_table(public_table("collectri/human", self.store)).astype({"sign": int})
        for end in ("regulator", "target"):
            edges[end] = [self.aliases.symbols.get(self.aliases.id(name) or "", name) for name in edges[end]]
        return edges.drop_duplicates(["regulator", "target"]).query("regulator != target")

    @cached_property
    def candidates(self) -> pd.Index:
        sizes = self.collectri["regulator"].value_counts()
        return sizes.index[sizes >= FEWEST_CURATED]

    def _atlas_without(self, series: Any) -> Atlas:
        if np.isin(self.library.perturbations.series, series).any():
            return Atlas.learn(self.library.without_series(series))
        return load_atlas(self.store)

    def _load(self, atlas: Any, **given: Any) -> Any:
        """`atlas` is one, or the series to learn one without, or None for the prior that is given."""
        loaded = load_dataset(aliases=self.aliases, **given)
        refuse(loaded.audit.problems)
        if atlas is None:
            return loaded.data
        assert loaded.index
        data: Any = loaded.data
        atlas = atlas if isinstance(atlas, Atlas) else self._atlas_without(atlas)
        return on_genes(data, loaded.index, GeneMap.of(loaded.index, "human", self.store), atlas)

    def _findings(self, atlas: Any, **given: Any) -> Findings:
        return analyse(self._load(atlas, **given))[0]

    def effects(self, found: Findings) -> pd.DataFrame:
        """Experiments x candidates, with sizes that follow `rank`."""
        rows = found.contrasts.drop_duplicates(["contrast", "symbol"])
        rows = rows.assign(score=np.sign(rows["effect"]) / rows["rank"])
        return rows.pivot(index="contrast", columns="symbol", values="score").reindex(columns=self.candidates)

    def _of_glucocorticoids(self, scores: pd.DataFrame, table: pd.DataFrame) -> Rows:
        answers = pd.Series(GLUCOCORTICOID_RECEPTOR, table.columns)
        return self._beside_others(scores, table, answers, pd.Series(1, table.columns))

    def _beside_others(
        self, scores: pd.DataFrame, table: pd.DataFrame, answers: pd.Series, directions: pd.Series
    ) -> Rows:
        sizes = self.collectri["regulator"].value_counts()[self.candidates]
        tools = {
            "priornet": scores,
            "priornet with CollecTRI": self.effects(
                self._findings(None, signatures=table, prior=self.collectri)
            ),
            "regulon size alone": pd.DataFrame([sizes] * table.shape[1], table.columns),
        }
        if find_spec("decoupler"):
            tools["decoupler's ULM"] = ulm(table, self.collectri).reindex(columns=self.candidates)
        for tool, own in tools.items():
            yield {"tool": tool} | driver_measures(own.loc[table.columns], answers, directions)


def ulm(table: pd.DataFrame, prior: pd.DataFrame) -> pd.DataFrame:
    """It takes no gaps, so signatures that have some go one at a time."""
    import decoupler

    network = (
        prior.drop(columns="papers")
        .drop_duplicates(["regulator", "target"])
        .rename(columns={"regulator": "source", "sign": "weight"})
    )
    parts = [table[[one]].dropna() for one in table] if table.isna().any(axis=None) else [table]
    return pd.concat(decoupler.mt.ulm(part.T, network, tmin=1, empty=False)[0] for part in parts)
