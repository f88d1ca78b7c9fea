"""Fast, explained, offline sentiment analysis in English, Spanish, French, Russian and Chinese.

>>> import sentira
>>> sentira.analyze("What a lovely day")["sentiment"]
'positive'
"""

from ._analysis import analyze
from ._commands import audit, build_lexicon, evaluate, report, train
from ._native import VERSION
from ._pages import Explanation, Report, explain
from ._resources import Lexicon, Model
from ._syntax import Sentence, Word, normalize, parse
from .vader import SentimentIntensityAnalyzer, polarity_scores

__version__: str = VERSION
__all__ = [
    "Explanation",
    "Lexicon",
    "Model",
    "Report",
    "Sentence",
    "SentimentIntensityAnalyzer",
    "Word",
    "analyze",
    "audit",
    "build_lexicon",
    "evaluate",
    "explain",
    "normalize",
    "parse",
    "polarity_scores",
    "report",
    "train",
]
