"""How much of a tree one step of a slider leaves in place, and how much its whole range changes."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from textstrata.benchmarks.measure import arguments, print_table
from textstrata.benchmarks.tree_scores import index_of
from textstrata.core.corpus.samples import papers
from textstrata.core.taxonomy.errors import NoTree
from textstrata.core.taxonomy.index import build_index
from textstrata.core.taxonomy.pipeline import Taxonomist
from textstrata.core.taxonomy.settings import TaxonomySettings
from textstrata.core.taxonomy.tree import Taxonomy

SLIDERS = ("lambda1", "lambda2", "r_max", "k_min", "s_min", "max_topics")
QUERIES = 8  # the first suggestions of each corpus


def links_kept(before: Taxonomy, after: Taxonomy) -> float:
    """The links that both trees have, as a share of the larger tree's."""
    return len(set(before.edges()) & set(after.edges())) / max(len(before.topics), len(after.topics))


def measure(taxonomists: list[Taxonomist], method: str, slider: str) -> str:
    """Mean shares of links kept: one step up from the default, and from one end to the other."""
    steps, spans = [], []
    for taxonomist in taxonomists:
        settings = taxonomist.resolve(TaxonomySettings(method=method))
        span = taxonomist.slider_ranges(method).get(slider) or TaxonomySettings.parameters()[slider].slider
        assert span
        values = (getattr(settings, slider), getattr(settings, slider) + span[2], *span[:2])
        for query in taxonomist.suggestions(QUERIES, method):
            with suppress(NoTree):
                usual, moved, low, high = (
                    taxonomist.build(query, replace(settings, **{slider: value})) for value in values
                )
                steps.append(links_kept(usual, moved))
                spans.append(links_kept(low, high))
    return f"{100 * np.mean(steps):.0f} / {100 * np.mean(spans):.0f}"


def main() -> None:
    reference = arguments(__doc__).parse_args().reference
    corpora = {
        "arXiv": [Taxonomist(index_of(reference, name)) for name in ("arxiv-cs", "arxiv-astro")],
        "synthetic sample": [Taxonomist(build_index(papers()))],
    }
    print_table(
        ["Links kept, %: one step / whole range", *(TaxonomySettings.parameters()[name].symbol for name in SLIDERS)],
        (
            [f"`{method}`, {name}", *(measure(taxonomists, method, slider) for slider in SLIDERS)]
            for name, taxonomists in corpora.items()
            for method in ("refined", "published")
        ),
    )


if __name__ == "__main__":
    main()
