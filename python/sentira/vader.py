"""VADER's interface, so that code written for it moves over by changing its import."""

import warnings
from typing import Any

from ._analysis import analyze


def _scores(text: str, options: dict[str, Any]) -> dict[str, float]:
    result = analyze(text, probabilities=True, **options)
    if result["sentiment_status"] == "unsupported_language":
        warnings.warn("a text in a language that Sentira does not know was given no scores", stacklevel=3)
    shares = result["sentiment_probabilities"] or {"negative": 0.0, "neutral": 0.0, "positive": 0.0}
    # VADER's users call a text neutral if its compound is within 0.05 of zero.
    compound = result["sentiment_score"] if result["sentiment"] in ("negative", "positive") else 0.0
    return {"neg": shares["negative"], "neu": shares["neutral"], "pos": shares["positive"], "compound": compound}


def polarity_scores(text: str) -> dict[str, float]:
    """`neg`, `neu` and `pos` are the labels' probabilities. `compound` is the score, or 0 for a neutral text."""
    return _scores(text, {})


class SentimentIntensityAnalyzer:
    """Terms that are put in its `lexicon`, with scores from -4 to 4, correct the model."""

    def __init__(self) -> None:
        self.lexicon: dict[str, float] = {}

    def polarity_scores(self, text: str) -> dict[str, float]:
        """See `sentira.polarity_scores`."""
        scaled = {term: score / 4 for term, score in self.lexicon.items()}
        return _scores(text, {"lexicon": scaled} if scaled else {})
