"""VADER's interface, so that code written for it moves over by changing its import."""

import warnings
from functools import lru_cache

from . import _tables
from ._analysis import engine_for
from ._native import Engine


@lru_cache(maxsize=4)
def _engine(terms: tuple[tuple[str, float], ...]) -> Engine:
    lexicon = {term: score / 4 for term, score in terms}
    return engine_for({"text": []}, {"probabilities": True, "lexicon": lexicon})


def _scores(text: str, engine: Engine) -> dict[str, float]:
    result = engine.one(text if type(text) is str else _tables.text(text) or "")
    if result["sentiment_status"] == "unsupported_language":
        warnings.warn("a text in a language that Sentira does not know was given no scores", stacklevel=3)
    shares = result["sentiment_probabilities"] or {"negative": 0.0, "neutral": 0.0, "positive": 0.0}
    # VADER's users call a text neutral if its compound is within 0.05 of zero.
    compound = result["sentiment_score"] if result["sentiment"] in ("negative", "positive") else 0.0
    return {"neg": shares["negative"], "neu": shares["neutral"], "pos": shares["positive"], "compound": compound}


def polarity_scores(text: str) -> dict[str, float]:
    """`neg`, `neu` and `pos` are the labels' probabilities. `compound` is the score, or 0 for a neutral text."""
    return _scores(text, _engine(()))


class SentimentIntensityAnalyzer:
    """Terms that are put in its `lexicon`, with scores from -4 to 4, correct the model."""

    def __init__(self) -> None:
        self.lexicon: dict[str, float] = {}

    def polarity_scores(self, text: str) -> dict[str, float]:
        """See `sentira.polarity_scores`."""
        return _scores(text, _engine(tuple(self.lexicon.items())))
