"""The paper's preclassifier: multinomial logistic regression on the linguistic features."""

from dataclasses import dataclass

import numpy as np

from textstrata.core.levels.calibration import softmax


@dataclass(frozen=True)
class Preclassifier:
    """`weights` (features + 1, levels) ends with the intercepts. A level with no labels has one of −∞."""

    weights: np.ndarray

    @classmethod
    def fit(cls, features: np.ndarray, ranks: np.ndarray, levels: int) -> "Preclassifier":
        """Minimise the log loss plus half the squared weights."""
        from scipy.optimize import minimize  # slow to import, and only the published method needs it

        present, ranks = np.unique(ranks, return_inverse=True)
        design = np.column_stack([features.astype(float), np.ones(len(features))])
        truth = np.eye(len(present))[ranks]
        penalised = np.append(np.ones(features.shape[1]), 1e-6)[:, None]
        # The features are strongly correlated; whitening them saves most of the iterations.
        whiten = np.linalg.inv(np.linalg.cholesky(0.1 * design.T @ design + np.diag(penalised[:, 0]))).T

        def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
            weights = whiten @ flat.reshape(-1, len(present))
            shares = softmax(design @ weights)
            value = -np.log(shares[truth > 0] + 1e-300).sum() + (penalised * weights**2).sum() / 2
            return value, (whiten.T @ (design.T @ (shares - truth) + penalised * weights)).ravel()

        best = minimize(loss, np.zeros(design.shape[1] * len(present)), jac=True, method="L-BFGS-B").x
        weights = np.zeros((design.shape[1], levels))
        weights[-1] = -np.inf
        weights[:, present] = whiten @ best.reshape(-1, len(present))
        return cls(weights)

    def probabilities(self, features: np.ndarray) -> np.ndarray:
        return softmax(features @ self.weights[:-1] + self.weights[-1])
