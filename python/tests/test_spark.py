import os
import sys
import time

import pyspark
import pytest
from pyspark.sql import SparkSession

import sentira
import sentira.spark


@pytest.fixture(scope="module")
def spark():
    """A master and two executors, each a process of its own."""
    os.environ.update(
        PYSPARK_PYTHON=sys.executable,
        SPARK_LOCAL_IP="127.0.0.1",
        SPARK_HOME=pyspark.__path__[0],
        SPARK_SCALA_VERSION="2.13",
    )
    builder = SparkSession.builder.master("local-cluster[2,1,1024]").config("spark.ui.enabled", "false")
    session = builder.config("spark.sql.execution.arrow.maxRecordsPerBatch", 100).getOrCreate()
    deadline = time.monotonic() + 120
    # The driver is among them.
    while len(session.sparkContext._jsc.sc().statusTracker().getExecutorInfos()) < 3:
        assert time.monotonic() < deadline
        time.sleep(0.2)
    yield session
    session.stop()


def test_rows_and_scores_are_those_of_one_process(spark, reviews, labelled, tmp_path):
    texts = [*reviews, None] * 50
    frame = spark.createDataFrame(list(enumerate(texts)), "id long, body string").repartition(4)
    sentira.train(labelled).save(path := tmp_path / "own.sentira")
    for options in ({"aspects": True, "emotions": True}, {"model": path, "explain": True}):
        expected = [{"id": row, "body": texts[row]} | own for row, own in enumerate(sentira.analyze(texts, **options))]
        scored = sentira.spark.analyze(frame, text="body", **options)
        if "model" in options:
            path.unlink()
        assert sorted((row.asDict(True) for row in scored.collect()), key=lambda row: row["id"]) == expected


def test_a_lexicon_of_partitions_is_that_of_the_whole(spark, labelled):
    rows = list(zip(labelled["text"], labelled["label"], strict=True))
    frame = spark.createDataFrame([*rows, ("Unlabelled", None)], "text string, label string").repartition(5, "label")
    assert sentira.spark.build_lexicon(frame, phrases=1, min_count=2) == sentira.build_lexicon(
        labelled, phrases=1, min_count=2
    )
