import math
import pickle

import numpy
import pandas
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import sentira
from sentira.sklearn import SentimentClassifier, SentimentRegressor, SentimentVectorizer

NEW = ["I love it, it is wonderful", "It is awful, and it broke", None]


def test_the_classifier_is_the_trained_model(labelled):
    classifier = SentimentClassifier().fit(labelled["text"], labelled["label"])
    expected = sentira.analyze(NEW[:2], model=sentira.train(labelled))
    restored = pickle.loads(pickle.dumps(classifier))
    assert list(restored.predict(NEW[:2])) == [own["sentiment"] for own in expected] == ["positive", "negative"]
    assert restored.predict_proba(NEW).max(axis=1) == pytest.approx(
        [*(own["sentiment_confidence"] for own in expected), 1 / 3], abs=0.001
    )
    with pytest.raises(NotFittedError):
        clone(classifier).predict(NEW)


@pytest.mark.parametrize("classes", [[0, 1, 2], [-1.0, 0.0, 1.0], [False, False, True], ["a", "NA", "A"]])
def test_classes_come_back_as_they_were_given(labelled, classes):
    y = numpy.array([classes[["negative", "neutral", "positive"].index(own)] for own in labelled["label"]])
    predicted = SentimentClassifier().fit(numpy.array(labelled["text"]), y).predict(labelled["text"])
    assert predicted.dtype == y.dtype
    assert (predicted == y).mean() > 0.8


def test_the_regressor_predicts_on_the_scale_of_its_rows(labelled):
    y = [{"negative": 10.5, "neutral": 30, "positive": 50.25}[own] for own in labelled["label"]]
    frame = pandas.DataFrame({"title": "Note", "body": labelled["text"]})
    regressor = pickle.loads(pickle.dumps(SentimentRegressor().fit(frame, y)))
    high, low, blank = regressor.predict(pandas.DataFrame({"title": ["Note", "Note", None], "body": NEW}))
    assert low < 25 and high > 35 and blank == pytest.approx(numpy.mean(y))
    with pytest.raises(ValueError, match="fitted on"):
        regressor.predict(frame[["body", "title"]])
    assert SentimentRegressor().fit(labelled["text"], numpy.array(y) / 1e7).predict(NEW[:1]) > 35 / 1e7


def test_tf_idf_agrees_with_scikit_learns():
    texts, new = ["good good food", "bad food", "good view and bad bed"], ["good good good bed unknown", ""]
    own, theirs = (
        SentimentVectorizer(words=[1, 2]).fit(texts),
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True).fit(texts),
    )
    order = numpy.argsort(own.get_feature_names_out())
    assert list(own.get_feature_names_out()[order]) == list(theirs.get_feature_names_out())
    assert pickle.loads(pickle.dumps(own)).transform(new).toarray()[:, order] == pytest.approx(
        theirs.transform(new).toarray()
    )


def test_d_grams_get_the_thesiss_signed_weights():
    texts = ["The film was great", "The film was awful"] * 2
    vectorizer = SentimentVectorizer(words=(), dgrams=[0], weight="delta-tf-idf", l2=False)
    values = vectorizer.fit_transform(texts, [1, 0] * 2).sum(axis=0).A1 / 2
    weights = {
        name: value for name, value in zip(vectorizer.get_feature_names_out(), values, strict=True) if "nsubj" in name
    }
    assert sorted(weights.values()) == pytest.approx([-math.log(5), math.log(5)])
    assert "great" in max(weights, key=weights.get)
    with pytest.raises(ValueError, match="needs labels"):
        vectorizer.fit(texts)


def test_they_work_in_pipelines_and_searches(labelled):
    frame = pandas.DataFrame(labelled)
    pipeline = make_pipeline(make_column_transformer((SentimentVectorizer(), "text")), LinearSVC())
    grid = {"columntransformer__sentimentvectorizer__weight": ["binary", "nb-ratio"]}
    assert (
        GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(frame, frame["label"]).score(frame, frame["label"])
        > 0.9
    )
    search = GridSearchCV(SentimentClassifier(), {"from_scratch": [True, False]}, cv=3, n_jobs=2, error_score="raise")
    assert search.fit(frame["text"], frame["label"]).best_params_ == {"from_scratch": False}
