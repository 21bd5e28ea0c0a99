"""Grow a synthetic levelled corpus of any size from a real one, for timing only.

Each text is drawn from the sentences of a few real texts at one level. Its less common words are then redrawn from
a 300,000-word frequency list, so that vocabulary and word pairs keep growing as they do in real text.
"""

import csv
import gzip
import random
import re
from collections import defaultdict
from itertools import accumulate
from pathlib import Path

import wordfreq

from textstrata.benchmarks.measure import arguments

# (lowest Zipf frequency, chance of being redrawn), commonest first
_BANDS = ((5.6, 0.0), (5.0, 0.2), (4.4, 0.4), (3.8, 0.6), (0.0, 0.8))
_WORD = re.compile(r"([A-Za-z]+(?:'[a-z]+)?)")


def grow(source: Path, target: Path, size: int, *, labelled: float = 0.3, seed: int = 0) -> int:
    """Write `size` texts as CSV, and return how many different words they hold."""
    chance, shares = random.Random(seed), wordfreq.get_frequency_dict("en")
    band_of = {
        word: next(band for band, (zipf, _) in enumerate(_BANDS) if share >= 10 ** (zipf - 9))
        for word, share in shares.items()
        if word.isascii() and word.isalpha()
    }
    pools = [[word for word, band in band_of.items() if band == wanted] for wanted in range(len(_BANDS))]
    weights = [list(accumulate(shares[word] for word in pool)) for pool in pools]
    by_level = defaultdict(list)
    with gzip.open(source, "rt", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            by_level[row["level"]].append([_WORD.split(each) for each in re.split(r"(?<=[.!?])\s+", row["text"])])
    vocabulary = set()

    def redrawn(word: str) -> str:
        band = band_of.get(word.lower(), 0)
        if chance.random() < _BANDS[band][1]:
            (other,) = chance.choices(pools[band], cum_weights=weights[band])
            word = other.title() if word[0].isupper() else other
        vocabulary.add(word.lower())
        return word

    with target.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "text", "level"])
        for number in range(size):
            level = chance.choice(sorted(by_level))
            sentences = [sentence for text in chance.sample(by_level[level], 4) for sentence in text]
            chance.shuffle(sentences)
            pieces: list[str] = []
            words_left = chance.randint(120, 200)
            while sentences and words_left > 0:
                sentence = sentences.pop()
                pieces += [redrawn(piece) if index % 2 else piece for index, piece in enumerate(sentence)] + [" "]
                words_left -= len(sentence) // 2
            writer.writerow(
                [f"synthetic-{number}", "".join(pieces).strip(), level if chance.random() < labelled else ""]
            )
    return len(vocabulary)


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("size", type=int)
    parser.add_argument("output", type=Path)
    given = parser.parse_args()
    print(f"{grow(given.reference / 'corpora' / 'clear.csv.gz', given.output, given.size):,} different words")
