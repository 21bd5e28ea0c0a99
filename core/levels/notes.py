"""What a user should know before trusting the levels."""

import numpy as np

from textstrata.core.levels.labels import Labels


def corpus_notes(lengths: np.ndarray, foreign: np.ndarray, language: str, detected: str | None) -> tuple[str, ...]:
    notes = []
    if empty := int((lengths == 0).sum()):
        notes.append(f"{_texts(empty)} no words. The level given there is a blind guess, marked as unsure.")
    if detected not in (None, language):
        notes.append(
            f"The texts seem to be in another language ({detected}) than the one chosen ({language}), "
            "so their words will look harder than they are."
        )
    elif foreign.any():
        notes.append(
            f"{_texts(int(foreign.sum()))} too few common words for the language ({language}), and may be in another."
        )
    return tuple(notes)


def label_notes(labels: Labels, lengths: np.ndarray) -> tuple[str, ...]:
    """`lengths` is the number of words in each text."""
    names, counts = np.array(labels.names), labels.counts
    if np.count_nonzero(counts) < 2:
        cause = f"Only one level, {names[counts.argmax()]}, has labels" if counts.any() else "No text has a known level"
        return (f"{cause}, so the texts are only ordered by difficulty. Label texts at two levels or more.",)
    notes = []
    if labels.order_is_measured:
        notes.append(
            f"The levels have no known order, so they were ordered by measured difficulty: {' < '.join(names)}."
        )
    if not counts.all():
        notes.append(
            f"No text is labelled {' or '.join(names[counts == 0])}, so what such texts look like cannot be known, "
            "only guessed from the order of the levels."
        )
    if (counts == 1).any():
        few = names[counts == 1]
        listed = ", ".join(few) if len(few) <= 8 else f"{len(few)} levels"
        notes.append(f"One label is too few to show how the texts of a level vary. Add more for {listed}.")
    if (accuracy := length_accuracy(labels, lengths)) is not None:
        notes.append(
            f"Length alone predicts {accuracy:.0%} of the known levels, so the accuracy here may not carry over "
            "to texts of other lengths."
        )
    return tuple(notes)


def length_accuracy(labels: Labels, lengths: np.ndarray) -> float | None:
    """The share of labels that length gets right, each left out in turn, if that is far above chance."""
    ranks, sizes = labels.ranks[labels.known], np.log1p(lengths[labels.known])
    if np.count_nonzero(labels.counts) < 2 or len(ranks) < 6:
        return None
    own = ranks[:, None] == np.arange(len(labels.names))
    others = labels.counts - own
    typical = (sizes @ own - own * sizes[:, None]) / np.maximum(others, 1)
    accuracy = float((np.where(others > 0, np.abs(sizes[:, None] - typical), np.inf).argmin(axis=1) == ranks).mean())
    chance = labels.counts.max() / len(ranks)
    return accuracy if accuracy - chance >= (1 - chance) * (0.25 + 1 / len(ranks) ** 0.5) else None


def _texts(count: int) -> str:
    return "1 text has" if count == 1 else f"{count:,} texts have"
