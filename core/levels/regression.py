"""Bayesian linear regression on blocks of features: a Gaussian process in a form that is linear in memory."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import blas, lapack
from scipy.sparse import csr_array

_ROUNDS = 3
_TRUST = 2.0
"""How many effective parameters a block needs before its variance moves halfway from the default."""


@dataclass(frozen=True)
class Regression:
    """A fitted smoother. `root` is a square root of the weights' covariance, and `turned` is the design times it."""

    root: np.ndarray
    turned: np.ndarray
    leave_out: csr_array

    @classmethod
    def fit(
        cls, design: np.ndarray, targets: np.ndarray, blocks: np.ndarray, defaults: np.ndarray, articles: np.ndarray
    ) -> "Regression":
        """Fit each block's variance by MacKay's updates of the marginal likelihood, held near `defaults`.

        `blocks` numbers the columns, and `defaults` has a variance for each block and then one for the noise.
        """
        gram, moment, variances = design.T @ design, design.T @ targets, defaults
        for _ in range(_ROUNDS):
            ridge = variances[-1] / variances[blocks]
            root = _inverse_root(gram, ridge)
            weights = root.T @ (root @ moment)
            used = np.bincount(blocks, 1 - ridge * np.einsum("ij,ij->j", root, root), len(defaults) - 1)
            squares = np.append(np.bincount(blocks, weights**2, len(used)), np.square(targets - design @ weights).sum())
            expected = defaults * np.exp(np.log(variances / defaults).mean())
            variances = (squares + _TRUST * expected) / (np.append(used, len(targets) - used.sum()) + _TRUST)
        root = _inverse_root(gram, max(variances[-1], 1e-3) / variances[blocks])
        turned = blas.dtrmm(1.0, root, design.T, lower=True).T
        return cls(root, turned, _leave_out(turned, articles))

    def weights(self, targets: np.ndarray) -> np.ndarray:
        return self.root.T @ (self.turned.T @ targets)

    def one_out(self, targets: np.ndarray) -> np.ndarray:
        """Each target as predicted from all the others, in closed form."""
        return targets - self._residuals(targets) / (1 - np.einsum("ij,ij->i", self.turned, self.turned))

    def held_out(self, targets: np.ndarray) -> np.ndarray:
        """Each target as predicted without its own article, in closed form."""
        return targets - self.leave_out @ self._residuals(targets)

    def _residuals(self, targets: np.ndarray) -> np.ndarray:
        return targets - self.turned @ (self.turned.T @ targets)


def _inverse_root(gram: np.ndarray, ridge: np.ndarray) -> np.ndarray:
    """The inverse of the Cholesky factor of gram + diag(ridge)."""
    matrix = gram.copy()
    matrix.flat[:: len(ridge) + 1] += ridge
    factor, _ = lapack.dpotrf(matrix.T, lower=True, overwrite_a=True)
    return lapack.dtrtri(factor, lower=True, overwrite_c=True)[0]


def _leave_out(turned: np.ndarray, articles: np.ndarray) -> csr_array:
    """The matrix that turns residuals into held-out residuals: (I − H)⁻¹ within each article, for the hat matrix H."""
    order = np.argsort(articles, kind="stable")
    sizes = np.bincount(articles)[articles[order]]
    entries = []
    for size in np.unique(sizes):
        members = order[sizes == size].reshape(-1, size)
        together = turned[members]
        inverses = np.linalg.inv(np.eye(size) - together @ together.transpose(0, 2, 1))
        entries.append((inverses.ravel(), np.repeat(members, size), np.tile(members, size).ravel()))
    values, rows, columns = map(np.concatenate, zip(*entries, strict=True))
    return csr_array((values, (rows, columns)), shape=(len(articles), len(articles)))
