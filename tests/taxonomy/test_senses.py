import numpy as np
import pytest

from textstrata.core.taxonomy.profiles import Profiler
from textstrata.core.taxonomy.query import Query
from textstrata.core.taxonomy.senses import distinct_places

QUERY = Query("object detection", np.arange(100), words=frozenset({"object", "detection"}))


@pytest.mark.parametrize(
    ("titles", "terms", "expected"),
    [
        (["small objects", "small object detection"], ["small object", "small object detection"], [1]),
        (["object detectors", "edge map"], ["object detector", "edge map"], [1]),
        (["scene synthesis", "scene generation"], ["scene synthesis", "scene generation"], [0]),
        (["named entity recognition"], ["entity recognition", "named entity recognition"], [1]),
        (["3D point cloud", *2 * ["point cloud in 3D"]], ["point cloud", "3D point cloud"], [0]),
        (["sparse point cloud", *2 * ["point cloud"]], ["point cloud", "sparse point cloud"], [0, 1]),
        (["star cluster, gas", "star clustering, survey"], ["star cluster", "star clustering"], [0, 1]),
        (["medical dialogue", "medical conversation"], ["medical dialogue", "medical conversation"], [0]),
        (
            ["cosmic background radiation", *3 * ["cosmic background"]],
            ["cosmic background", "cosmic background radiation"],
            [0],
        ),
        (["residual network, neural", "residual network"], ["residual network", "residual neural network"], [0]),
        (["deep metric learning", *3 * ["deep learning"]], ["deep learning", "deep metric learning"], [0, 1]),
        (["dwarf spheroidal, dSph", *4 * ["other matters"]], ["dwarf spheroidal", "dSph"], [0]),
        (["YOLOv8, YOLO", "YOLO", "YOLO", *9 * ["other matters"]], ["YOLO", "YOLOv8"], [0, 1]),
    ],
)
def test_one_topic_for_each_sense(trees_of, titles, terms, expected):
    index = trees_of(4 * titles).index
    assert distinct_places(Profiler(index), QUERY, index.given_topics(terms), np.arange(2)) == expected
