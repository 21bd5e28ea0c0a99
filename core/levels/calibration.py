"""From scores to probabilities that can be taken at their word."""

from dataclasses import dataclass

import numpy as np

# Imagined labels that steady each estimate when real ones are few: the spread, the centres and the mix of levels.
_CAUTION, _STIFFNESS, _EVEN_START = 3, 8, 15

_FAIR = 6.0
"""A fair sample stays under this χ² 19 times in 20."""

_BLENDS = [(sharpness, vote) for vote in (0, 0.75, 1.5, 3, 6) for sharpness in (0.9, 1, 0.75, 0.6, 0.4)]


@dataclass(frozen=True)
class Calibration:
    """Scores at each level are taken as normal around its centre. Votes for single levels add what order misses."""

    centres: np.ndarray
    spread: float
    sharpness: float = 1.0
    vote: float = 0.0

    @classmethod
    def fit(cls, scores: np.ndarray, votes: np.ndarray, ranks: np.ndarray, positions: np.ndarray) -> "Calibration":
        """Fit to held-out `scores` and `votes`. `positions` are the levels' regression targets.

        With few labels, the centres stay near a rising line and the spread near a cautious default.
        """
        counts, targets = np.bincount(ranks, minlength=len(positions)), positions[ranks]
        slope = (targets @ scores + 0.75 * _STIFFNESS) / (targets @ targets + _STIFFNESS)
        line = slope * positions
        centres = line + np.bincount(ranks, scores - line[ranks], len(positions)) / (counts + _STIFFNESS)
        squares = np.square(scores - centres[ranks]).sum() + 0.25 * _CAUTION
        spread = float(np.sqrt(squares / (max(len(ranks) - counts.astype(bool).sum() / 2, 1) + _CAUTION)))

        def loss(candidate: "Calibration") -> float:
            """Log loss, plus a price on straying from the default blend, so that few labels cannot pick a rash one."""
            shares = softmax(candidate.evidence(scores[:2000], votes[:2000]) + np.log(counts + 1))
            surprise = -np.log(shares[np.arange(len(shares)), ranks[:2000]] + 0.003).sum()
            return surprise + candidate.vote + 40 * (candidate.sharpness - 0.8) ** 2

        return min((cls(centres, spread, *blend) for blend in _BLENDS), key=loss)

    def evidence(self, scores: np.ndarray, votes: np.ndarray) -> np.ndarray:
        """(texts, levels): log likelihoods."""
        return self.vote * votes - self.sharpness / 2 * np.square((scores[:, None] - self.centres) / self.spread)


def level_mix(evidence: np.ndarray, counts: np.ndarray, unfairness: float) -> np.ndarray:
    """The share of each level among the unlabelled texts, whose log likelihoods are `evidence`.

    It is the labelled mix, `counts`, if that looks like a fair sample. The less it does, the more the mix is evened
    out and tilted towards the end of the scale where the unlabelled texts lie. A freer estimate goes badly wrong
    when people label the close calls first.
    """
    hold = float(np.clip(_FAIR / max(unfairness, _FAIR), 0.2, 1))
    start = hold * np.log(counts + _EVEN_START)
    tilts = np.outer(np.linspace(-4, 4, 33), np.linspace(-0.5, 0.5, len(counts)))
    likeliest = np.log(softmax(evidence) @ softmax(start + tilts).T).sum(axis=0).argmax()
    return softmax(start + (1 - hold) / 2 * tilts[[likeliest]])[0]


def unfairness(labelled: np.ndarray, unlabelled: np.ndarray) -> float:
    """χ² with two degrees of freedom: whether two sets of scores differ in their mean or their spread."""
    if not len(unlabelled):
        return 0.0
    scores, total = np.append(labelled, unlabelled), 0.0
    for values in scores, np.abs(scores - scores.mean()):
        gap = values[: len(labelled)].mean() - values[len(labelled) :].mean()
        total += gap**2 / (values.var() * (1 / len(labelled) + 1 / len(unlabelled)) + 1e-12)
    return total


def sharpening(probabilities: np.ndarray, confidence: float) -> float:
    """The power that gives these rows a mean top probability of `confidence`. It changes no text's level."""
    logs, low, high = np.log(probabilities + 1e-12), 0.5, 8.0
    for _ in range(8 if len(logs) else 0):
        middle = (low * high) ** 0.5
        low, high = (middle, high) if softmax(middle * logs).max(axis=1).mean() < confidence else (low, middle)
    return (low * high) ** 0.5 if len(logs) else 1.0


def softmax(logits: np.ndarray) -> np.ndarray:
    by_level = np.ascontiguousarray(logits.T)  # reductions along a short last axis are slow
    shares = np.exp(by_level - by_level.max(axis=0))
    return np.ascontiguousarray((shares / shares.sum(axis=0)).T)
