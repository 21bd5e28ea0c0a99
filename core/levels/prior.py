"""The refined method's prior."""

from dataclasses import dataclass

import numpy as np

from textstrata.core.levels.preclassifier import softmax


@dataclass(frozen=True)
class Prior:
    weights: np.ndarray
    mean: float
    centres: np.ndarray
    spread: float

    @classmethod
    def fit(cls, x: np.ndarray, ranks: np.ndarray, levels: int) -> "Prior":
        x = x.astype(float)
        weights = np.linalg.solve(x.T @ x + 60 * np.eye(x.shape[1]), x.T @ (ranks - ranks.mean()))
        score = x @ weights + ranks.mean()
        centres = np.array([score[ranks == each].mean() if (ranks == each).any() else each for each in range(levels)])
        return cls(weights, ranks.mean(), centres, (score - centres[ranks]).std() + 0.1)

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        return softmax(-0.5 * (((x @ self.weights + self.mean)[:, None] - self.centres) / self.spread) ** 2)

    def points(self, x: np.ndarray) -> np.ndarray:
        return np.column_stack([x * self.weights, x @ self.weights])
