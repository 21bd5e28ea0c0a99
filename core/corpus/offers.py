"""The real corpora that can be downloaded, with the terms to show first."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class Offer:
    """`most_records` is the largest search that is allowed, and 0 for a fixed corpus."""

    title: str
    purpose: Literal["levels", "taxonomy"]
    description: str
    credit: str
    licence: str
    most_records: int = 0


DEFAULT_RECORDS = 2000
OFFERS = {
    "cefr": Offer(
        title="CEFR texts",
        purpose="levels",
        description="1,494 English texts for learners, levelled A1 to C2. 3.7 MB.",
        credit="Collected by Adam Montgomerie for CEFR-English-Level-Predictor.",
        licence="The repository is under the MIT licence; the texts belong to third parties.",
    ),
    "clear": Offer(
        title="CLEAR",
        purpose="levels",
        description="4,724 excerpts that teachers compared for ease, in five bands from 1 (easiest) to 5. 3.3 MB.",
        credit="The CommonLit Ease of Readability corpus, by Crossley et al.",
        licence="CC BY-NC-SA 4.0: non-commercial use only, with credit, shared on the same terms.",
    ),
    "arxiv": Offer(
        title="arXiv",
        purpose="taxonomy",
        description="Titles and abstracts of preprints in physics, mathematics, computing and related fields.",
        credit="Metadata from arXiv, through its public API.",
        licence="CC0 1.0: public domain.",
        most_records=30_000,
    ),
    "openalex": Offer(
        title="OpenAlex",
        purpose="taxonomy",
        description="Titles and abstracts from every field. Larger searches need a free key from openalex.org.",
        credit="Metadata from OpenAlex, by OurResearch.",
        licence="CC0 1.0: public domain.",
        most_records=100_000,
    ),
}
