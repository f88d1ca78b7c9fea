from pathlib import Path

import pandas
import pytest
from conftest import EXAMPLES, added

import sentira

TINY = Path(__file__).parents[2] / "crates/sentira/tests/fixtures/encoder-v1"


def test_a_transformer_gives_the_command_lines_numbers(reviews):
    expected = added(EXAMPLES / "reviews.csv", "--model", TINY, "--precision", "f32")
    assert sentira.analyze(reviews, model=TINY, precision="f32") == expected
    assert sentira.analyze(reviews[0], model=TINY, precision="f32") == expected[0]
    column = sentira.analyze(pandas.Series(reviews[:3]), model=TINY, precision="f32")
    assert list(column["sentiment_score"]) == [row["sentiment_score"] for row in expected[:3]]


def test_a_student_escalates_to_a_model_with_an_encoder(labelled):
    best = sentira.train(labelled, encoder=TINY)
    student = sentira.train({"text": labelled["text"]}, teacher=best)
    assert student.labels == best.labels
    rows = sentira.analyze(labelled["text"], model=student, escalate=best, escalate_share=0.5)
    assert {row["sentiment_model"] for row in rows} == {"model.sentira", "escalate.sentira"}


def test_a_missing_model_says_what_to_do(monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(ValueError, match="HF_HUB_OFFLINE"):
        sentira.analyze("good", model="hf:nobody/nothing")
