import math
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time

import numpy
import pandas
import polars
import pyarrow
import pytest
from conftest import EXAMPLES, added

import sentira

EVERYTHING = dict.fromkeys(["probabilities", "explain", "sentences", "emotions", "aspects"], True)


def rows_of(table):
    return pyarrow.table(table).to_pylist()


@pytest.mark.parametrize("options", [{}, EVERYTHING])
def test_every_kind_of_input_gets_the_command_lines_fields(reviews, options):
    expected = added(EXAMPLES / "reviews.csv", *(f"--{name}" for name in options))
    assert [sentira.analyze(text, **options) for text in reviews] == expected
    assert sentira.analyze(reviews, **options) == sentira.analyze(iter(reviews), **options) == expected
    columns = {
        pandas.DataFrame: [pandas.Series(reviews, dtype=kind) for kind in (object, "string", "category")],
        polars.DataFrame: [polars.Series(reviews), polars.Series(reviews, dtype=polars.Categorical)],
        pyarrow.Table: [
            pyarrow.array(["x", *reviews])[1:],
            pyarrow.chunked_array([reviews[:3], [], reviews[3:]], "string"),
        ],
    }
    for kind, column in [(kind, column) for kind, own in columns.items() for column in own]:
        scored = sentira.analyze(column, **options)
        assert isinstance(scored, kind)
        assert rows_of(scored) == expected


def test_many_rows_keep_their_order_at_any_thread_count(reviews):
    expected = sentira.analyze(reviews) * 3000
    for threads in (1, 3):
        assert sentira.analyze(reviews * 3000, threads=threads) == expected
        assert rows_of(sentira.analyze(polars.Series(reviews * 3000), threads=threads)) == expected


def test_missing_values_are_empty():
    blanks = [None, math.nan, pandas.NA, ""]
    assert {sentira.analyze(own)["sentiment_status"] for own in blanks} == {"empty"}
    assert {own["sentiment_status"] for own in sentira.analyze(blanks)} == {"empty"}
    for column in (pandas.Series(blanks), pandas.Series([math.nan]), polars.Series([None]), polars.Series([math.nan])):
        assert set(sentira.analyze(column)["sentiment_status"]) == {"empty"}
    assert sentira.analyze([]) == []
    assert sentira.analyze(pandas.Series([], dtype=object)).shape == (0, 5)


def test_a_pandas_column_may_mix_types_and_keeps_its_index():
    scored = sentira.analyze(pandas.Series(["I love it", 5, "awful \ud83d"], index=[7, 7, 2], dtype=object))
    assert list(scored.index) == [7, 7, 2]
    assert list(scored["sentiment"].iloc[[0, 2]]) == ["positive", "negative"]


def test_pandas_needs_no_pyarrow(monkeypatch, reviews):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    scored = sentira.analyze(pandas.DataFrame({"text": reviews[:3]}, dtype=object))
    assert list(scored["sentiment_score"]) == [own["sentiment_score"] for own in sentira.analyze(reviews[:3])]


@pytest.mark.parametrize("read", [pandas.read_csv, polars.read_csv, lambda path: pyarrow.table(polars.read_csv(path))])
def test_a_table_keeps_its_columns_and_has_its_text_found(read):
    table = read(EXAMPLES / "targets.csv")
    scored = sentira.analyze(table, target="about")
    assert type(scored) is type(table)
    pairs = zip(rows_of(table), added(EXAMPLES / "targets.csv", "--target=about"), strict=True)
    assert rows_of(scored) == [row | fields for row, fields in pairs]
    with pytest.raises(ValueError, match="prefix"):
        sentira.analyze(scored, text="text")


def test_streams_and_lazy_frames_lose_no_row(reviews):
    expected = rows_of(sentira.analyze(pyarrow.table({"text": reviews})))
    for data in (pyarrow.table({"text": reviews}).to_reader(3), polars.LazyFrame({"text": reviews})):
        assert rows_of(sentira.analyze(data)) == expected


def test_targets_are_phrases_offsets_columns_or_expressions():
    text = "The screen is great but the battery dies fast"
    assert sentira.analyze(text, target=(numpy.int64(28), 35)) == sentira.analyze(text, target="battery")
    assert [own["sentiment"] for own in sentira.analyze([text] * 2, target=["screen", "x"])] == ["positive", None]
    frame = polars.LazyFrame({"body": [text] * 2, "about": ["screen", "battery"]})
    scored = frame.select(sentira.analyze(polars.col("body"), target=polars.col("about"))).collect()
    assert scored.unnest("sentiment")["sentiment"].to_list() == ["positive", "negative"]


def test_lexicons_rules_and_topics_may_be_objects_or_files_that_change(tmp_path):
    text, path = "That solo was sick", tmp_path / "own.tsv"
    assert sentira.analyze(text, lexicon={"sick": 0.8})["sentiment"] == "positive"
    for score, label in (("0.8", "positive"), ("-0.8", "negative")):
        path.write_text(f"sick\t{score}\n")
        assert sentira.analyze(text, lexicon=path)["sentiment"] == label
    ruled = sentira.analyze(text, rules="music: @piece", categories={"piece": ["solo", "duet"]})
    assert [own["text"] for own in ruled["sentiment_rules"]] == ["solo"]
    found = sentira.analyze("The waiter was rude, and the soup cold", topics={"staff": ["waiter"]})
    assert [own["topic"] for own in found["sentiment_aspects"]] == ["staff"]


@pytest.mark.parametrize(
    ("data", "options", "error", "words"),
    [
        ("x", {"lang": "de"}, ValueError, "`lang`"),
        ("x", {"model": "gone.sentira"}, FileNotFoundError, "gone.sentira"),
        ("x", {"explian": True}, TypeError, "explian"),
        ("x", {"rules": "a: (b"}, ValueError, "^the rules: line 1, column 4"),
        (["x", "y", "z"], {"target": ["x"]}, ValueError, "rows"),
        ([["x"]], {}, TypeError, "list"),
        (pandas.Series([["x"]]), {}, TypeError, "list"),
        (polars.Series([b"fine"] * 200 + [b"caf\xe9"]), {}, ValueError, "(?i)utf-?8"),
        (pandas.DataFrame([["x", "y"]], columns=["text"] * 2), {}, ValueError, "two columns"),
        (pandas.Series(["x"]), {"target": pandas.Series(["x"], index=[1])}, ValueError, "indexes"),
        ("x", {"output": "o.csv"}, TypeError, "output"),
        (object(), {}, TypeError, "object"),
        ({"a": ["x"]}, {"text": "b"}, ValueError, '"a"'),
    ],
)
def test_mistakes_are_ordinary_exceptions(data, options, error, words):
    with pytest.raises(error, match=words):
        sentira.analyze(data, **options)


def test_vaders_interface():
    analyzer = sentira.SentimentIntensityAnalyzer()
    scores = analyzer.polarity_scores("That solo was sick")
    assert list(scores) == ["neg", "neu", "pos", "compound"]
    assert scores["neg"] + scores["neu"] + scores["pos"] == pytest.approx(1, abs=0.001)
    assert scores["compound"] == sentira.analyze("That solo was sick")["sentiment_score"] < 0
    assert sentira.polarity_scores("The meeting is on Tuesday")["compound"] == 0
    analyzer.lexicon.update({"sick": 3.0})
    assert analyzer.polarity_scores("That solo was sick")["compound"] > 0.3


def test_an_explanation_shows_markup_as_text():
    page = sentira.explain("😀 <img src=x onerror=y> lovely & <script>")._repr_html_()
    assert ">lovely</span>" in page and "&lt;script&gt;" in page
    assert "<img" not in page and "<script" not in page


def test_other_threads_run_meanwhile(reviews):
    column, ticks = polars.Series(reviews * 3000), 0
    scoring = threading.Thread(target=sentira.analyze, args=[column], kwargs={"threads": 1})
    scoring.start()
    while scoring.is_alive():
        ticks += 1
        time.sleep(0.001)
    assert ticks > 20


def work(data):
    return sentira.analyze(data["text"] * 50), sentira.train(data).figures["accuracy"]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_it_works_after_a_fork(labelled):
    expected = work(labelled)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(work, [labelled]).get(60) == expected


@pytest.mark.skipif(os.name != "posix", reason="it needs signals")
@pytest.mark.parametrize(
    "call", ["analyze(texts, aspects=True)", "train({'text': texts, 'label': labels}, recipe='xdgram')"]
)
def test_ctrl_c_stops_long_work(call):
    script = f"""
import sentira
texts, labels = ["The food was good, but the wait was long. " * 50] * 40_000 + ["Bad"], ["a", "b"] * 20_000 + ["a"]
try:
    print(flush=True)
    sentira.{call}
except KeyboardInterrupt:
    print(sentira.analyze("I love it")["sentiment"])
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as child:
        child.stdout.readline()
        time.sleep(1)
        child.send_signal(signal.SIGINT)
        try:
            assert child.communicate(timeout=15)[0] == "positive\n"
        finally:
            child.kill()


def test_importing_it_imports_no_data_library():
    script = "import sys, sentira; print({'numpy', 'pandas', 'polars', 'pyarrow'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
