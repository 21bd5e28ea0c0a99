"""Time file to tree on 5,000 abstracts beside BERTopic's defaults with `hierarchical_topics`.

BERTopic is not a dependency: pass the Python of an environment that has it and pyarrow. Its embedding model is
fetched, and its code compiled, in an untimed run on a few hundred abstracts.
"""

import tempfile
from pathlib import Path

from textstrata.benchmarks.index_speed import file_to_tree, first_abstracts
from textstrata.benchmarks.measure import arguments, print_table, timed

PEER = """
import sys
import pyarrow.parquet as pq
from bertopic import BERTopic

papers = pq.read_table(sys.argv[1]).slice(0, int(sys.argv[2])).to_pylist()
texts = [paper["title"] + ". " + paper["abstract"] for paper in papers]
model = BERTopic()
model.fit(texts)
if sys.argv[3] == "tree":
    print(model.get_topic_tree(model.hierarchical_topics(texts)))
"""


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("python", type=Path, help="the Python of an environment with BERTopic")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        abstracts = first_abstracts(options.reference, Path(scratch))
        timed([options.python, "-c", PEER, abstracts, 300, "warm"])
        peer, ours = timed([options.python, "-c", PEER, abstracts, 5000, "tree"]), file_to_tree(abstracts)
    print_table(
        ["File to tree, 5,000 abstracts", "Seconds", "Peak GB", "Speed"],
        [
            [name, f"{run.seconds:.2f}", f"{run.gigabytes:.2f}", f"{peer.seconds / run.seconds:.0f}×"]
            for name, run in (("BERTopic", peer), ("TextStrata", ours))
        ],
    )


if __name__ == "__main__":
    main()
