import json
import pickle
import re
import subprocess
import sys

import pandas
import polars
import pytest
from conftest import EXAMPLES, added, command

import sentira


def test_training_gives_the_command_lines_model_and_figures(labelled, reviews, tmp_path):
    path = tmp_path / "own.sentira"
    figures = json.loads(command("train", EXAMPLES / "labelled.csv", "--label=label", "--json", "-o", path))
    for data in (labelled, pandas.DataFrame(labelled), polars.DataFrame(labelled), EXAMPLES / "labelled.csv"):
        model = sentira.train(data)
        model.save(tmp_path / "other.sentira")
        assert (tmp_path / "other.sentira").read_bytes() == path.read_bytes()
        assert model.figures == figures
    expected = added(EXAMPLES / "reviews.csv", "--model", path)
    for own in (model, path, sentira.Model.load(path), pickle.loads(pickle.dumps(model))):
        assert sentira.analyze(reviews, model=own) == expected


def test_labels_may_be_lists_and_texts_several_columns(labelled):
    rows = [
        {"title": "Note", "body": text, "tags": [label, "all"][: 1 + number % 2]}
        for number, (text, label) in enumerate(zip(labelled["text"], labelled["label"], strict=True))
    ]
    model = sentira.train(rows, label="tags", text=["title", "body"], from_scratch=True)
    assert sorted(model.labels) == ["all", "negative", "neutral", "positive"]
    assert sentira.analyze(polars.DataFrame(rows), model=model)["sentiment"].dtype == polars.List(str)
    assert sentira.analyze("Lovely", model=model)["sentiment_status"] == "ok"


def test_evaluation_is_the_command_lines(labelled):
    expected = command(
        "evaluate", EXAMPLES / "labelled.csv", "--label=label", "--json", "--recipe=svm", "--recipe=nbsvm"
    )
    assert sentira.evaluate(labelled, recipe=["svm", "nbsvm"]) == json.loads(expected)
    with pytest.raises(ValueError, match="stars"):
        sentira.evaluate(labelled, label="stars")


def test_a_report_has_the_command_lines_figures_and_stays_in_its_frame():
    report = sentira.report(pandas.read_csv(EXAMPLES / "hotels.csv", parse_dates=["date"]), date="date", group="hotel")
    expected = json.loads(command("report", EXAMPLES / "hotels.csv", "--date=date", "--group=hotel", "--json"))
    assert report.figures | {"name": ""} == expected | {"name": ""}
    assert re.fullmatch(r'<iframe sandbox srcdoc="[^"<>]+"[^<>]*></iframe>', report._repr_html_())


def test_periods_are_read_as_they_are_shown():
    hotels = pandas.read_csv(EXAMPLES / "hotels.csv", parse_dates=["date"]).head(60)
    assert "2025Q1" in sentira.report(hotels.assign(quarter=hotels["date"].dt.to_period("Q")), group="quarter").html


def test_a_lexicon_is_built_read_and_scored_with(labelled, tmp_path):
    lexicon = sentira.build_lexicon(labelled)
    lexicon.save(tmp_path / "own.tsv")
    assert (tmp_path / "own.tsv").read_text(encoding="utf-8") == command("lexicon", "build", EXAMPLES / "labelled.csv")
    assert dict(sentira.Lexicon.load(tmp_path / "own.tsv")) == dict(lexicon)
    assert sentira.analyze(max(lexicon, key=lexicon.get), model=lexicon, lang="en")["sentiment"] == "positive"
    assert sentira.Lexicon.load("en")["awful"] < 0


@pytest.mark.filterwarnings("ignore:left out")
def test_parsing_and_normalising():
    first, foreign, blank = sentira.parse(["Dogs bark. Cats sleep.", "Das Essen war leider viel zu salzig.", None])
    assert [(word.lemma, word.head, word.deprel) for word in first[1].words[:2]] == [
        ("cat", 2, "nsubj"),
        ("sleep", 0, "root"),
    ]
    assert foreign == blank == sentira.parse("") == []
    assert sentira.normalize("u r sooo good", lang="en") == "you are so good"
    assert sentira.normalize(polars.Series(["u r ok", None]), lang="en").to_list() == ["you are ok", None]


def test_a_failed_save_or_load_says_so(tmp_path):
    with pytest.raises(FileNotFoundError):
        sentira.Lexicon.load("en").save(tmp_path / "gone" / "own.tsv")
    with pytest.raises(ValueError, match="no model"):
        sentira.Model.load(EXAMPLES / "jargon.tsv")
    (tmp_path / "own.sentira").write_bytes(b"SENTIRA\0" + bytes(9))
    with pytest.raises(ValueError, match="own.sentira"):
        sentira.Model.load(tmp_path / "own.sentira")


def test_the_examples_in_the_docs_run(tmp_path):
    page = (EXAMPLES.parent / "docs" / "python.md").read_text(encoding="utf-8")
    blocks = [own for own in re.findall(r"```python\n(.*?)```", page, re.DOTALL)]
    assert len(blocks) > 5
    (tmp_path / "examples").symlink_to(EXAMPLES)
    subprocess.run([sys.executable, "-c", "\n".join(blocks)], cwd=tmp_path, check=True)
