"""A second teacher of emotions, by character n-grams. It knows the slang and the marks that the encoder does not."""

from dataclasses import replace

import numpy
from scipy.special import expit, logit
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import cross_val_predict

from .emotions import EMOTIONS
from .rows import Row

THRESHOLD = 0.38
LOWEST_THRESHOLD = 0.2


def blended(gold: list[Row], soft: list[Row], longest: int) -> list[Row]:
    """The soft rows, each with the mean of its own emotions and of those that the gold rows suggest."""
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(1, longest), sublinear_tf=True, min_df=2)
    known, unknown = vectorizer.fit_transform(row.text for row in gold), vectorizer.transform(row.text for row in soft)
    truths, means = (numpy.array([row.emotions for row in rows]) for rows in (gold, soft))
    for emotion in range(len(EMOTIONS)):
        learner = LogisticRegression(C=10, class_weight="balanced", solver="liblinear", random_state=0)
        own = (means[:, emotion] + learner.fit(known, truths[:, emotion]).predict_proba(unknown)[:, 1]) / 2
        # The best threshold is half the F1 (Lipton et al., 2014), but the student has one for every language.
        best = f1_score(truths[:, emotion], cross_val_predict(learner, known, truths[:, emotion])) / 2
        means[:, emotion] = expit(logit(own) + logit(THRESHOLD) - logit(max(best, LOWEST_THRESHOLD)))
    return [replace(row, emotions=own) for row, own in zip(soft, means.round(4).tolist(), strict=True)]
