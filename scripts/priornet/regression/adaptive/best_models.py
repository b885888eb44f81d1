"""A sample of targets, each with its likeliest model: what the shared settings are fitted on."""

import numpy as np

from priornet.regression.adaptive.evidence import Regression
from priornet.regression.adaptive.rows import Rows

MOST_MEMBERS = 8


def _fit(design: np.ndarray, response: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Residuals (targets, rows) and an orthonormal basis (targets, covariates, rows); unused rows may be 0."""
    gram = design @ design.transpose(0, 2, 1) + 1e-8 * np.eye(design.shape[1])
    basis = np.linalg.inv(np.linalg.cholesky(gram)) @ design
    return response - np.einsum("tk,tkn->tn", np.einsum("tkn,tn->tk", basis, response), basis), basis


class BestModels:
    """Some targets, each with its likeliest columns."""

    def __init__(self, regression: Regression, targets: np.ndarray, inclusion: np.ndarray) -> None:
        self.regression, self.targets = regression, targets
        shapes, regulators = regression.slopes.shape
        by_shape = inclusion[:, : shapes * regulators].reshape(len(targets), shapes, regulators)
        most = min(MOST_MEMBERS, regression.columns.shape[1] // 5)
        best = np.argsort(-by_shape.sum(axis=1), axis=1, kind="stable")[:, :most]
        self.used = np.take_along_axis(by_shape.sum(axis=1), best, axis=1) > 0.4
        best, self.used = best[:, self.used.any(axis=0)], self.used[:, self.used.any(axis=0)]
        self.shape = np.take_along_axis(by_shape.argmax(axis=1), best, axis=1)
        self.slots, self.place = np.unique(best, return_inverse=True)
        pushes = inclusion[:, shapes * regulators :]
        self.pushed = np.argsort(-pushes, axis=1, kind="stable")[
            :, : min(most, (pushes > 0.5).sum(axis=1).max())
        ]
        self.push_used = np.take_along_axis(pushes, self.pushed, axis=1) > 0.5
        data = regression.rows.data
        self.seen = (
            data.experiment.observed[targets][:, data.experiment.rows[0]]
            & data.experiment.observed[targets][:, data.experiment.rows[1]]
        )

    def residuals(self, rows: Rows, with_pushes: bool = True) -> tuple[np.ndarray, np.ndarray]:
        """Rows that touch a missing value of the target are 0."""
        effects = rows.effects(rows.data.regulators[self.slots], len(self.regression.slopes) > 1)
        parts = [rows.own(self.targets), effects[self.shape, self.place] * self.used[..., None]]
        if with_pushes and self.pushed.size:
            parts.append(rows.pushes()[self.pushed] * self.push_used[..., None])
        white = rows.whiten(np.concatenate(parts, axis=1)) * self.seen[:, None]
        return _fit(white[:, 1:], white[:, 0])
