"""Reads each corpus's emotions as the six of the built-in model."""

from collections.abc import Callable

from .corpora import Record

EMOTIONS = ("anger", "disgust", "fear", "joy", "sadness", "surprise")
# For each emotion its probability, or None where the corpus does not say.
Felt = list[float | None]

# How far each of GoEmotions' labels shows one of the six. Its own Ekman grouping makes joy of mere approval.
FINE = {
    "anger": {"anger": 1.0, "annoyance": 0.8, "disapproval": 0.2},
    "disgust": {"disgust": 1.0, "annoyance": 0.15, "anger": 0.2},
    "fear": {"fear": 1.0, "nervousness": 0.9},
    "joy": {"joy": 1.0, "excitement": 1.0, "amusement": 0.8, "love": 0.9, "pride": 0.8, "relief": 0.8}
    | {"gratitude": 0.7, "admiration": 0.6, "optimism": 0.3},
    "sadness": {"sadness": 1.0, "grief": 1.0, "disappointment": 0.7, "remorse": 0.6},
    "surprise": {"surprise": 1.0, "realization": 0.2, "confusion": 0.2},
}
# The student also learns these, for the sake of models that are trained from its states.
FINER = """admiration amusement annoyance approval caring confusion curiosity desire disappointment disapproval
embarrassment excitement gratitude grief love nervousness neutral optimism pride realization relief remorse"""
SYNONYMS = {"angry": "anger", "happy": "joy", "sad": "sadness"}
UNMARKED = {"ru-cedr": {"disgust"}, "zh-ewect": {"disgust"}, "en-tweeteval-emotion": {"disgust", "fear", "surprise"}}


def listed(record: Record) -> Felt:
    return [float(emotion in record["labels"]) for emotion in EMOTIONS]


def fine(record: Record) -> Felt:
    return [max(FINE[emotion].get(label, 0.0) for label in record["labels"]) for emotion in EMOTIONS]


def single(record: Record) -> Felt:
    """Where only one could be chosen, anger and disgust do not rule each other out."""
    label = str(record.get("emotion", record["label"]))
    label = SYNONYMS.get(label, label)
    unsaid = {"anger": "disgust", "disgust": "anger", "optimism": "joy"}.get(label)
    return [None if emotion == unsaid else float(emotion == label) for emotion in EMOTIONS]


READERS: dict[str, Callable[[Record], Felt]] = {"listed": listed, "fine": fine, "single": single}


def felt(corpus: str, reader: str, record: Record) -> Felt:
    """An emotion that the corpus has no label for is unknown, unless the text is joyful or shows nothing."""
    values = READERS[reader](record)
    is_unpleasant = any(value for emotion, value in zip(EMOTIONS, values, strict=True) if emotion != "joy")
    unknown = UNMARKED.get(corpus, set()) if is_unpleasant else set()
    finer = [float(label in record["labels"]) for label in FINER.split()] if reader == "fine" else []
    return [*(None if emotion in unknown else value for emotion, value in zip(EMOTIONS, values, strict=True)), *finer]
