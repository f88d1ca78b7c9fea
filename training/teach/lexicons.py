"""Polarity lexicons as one-word training rows."""

from collections.abc import Callable
from pathlib import Path

from .corpora import require_trainable
from .rows import Row, read_tsv

Entry = dict[str, str]


def sign(entry: Entry) -> float:
    return {"positive": 1.0, "negative": -1.0}.get(entry["polarity"], 0.0)


# Each gives an entry's valence; those under 1 in size are too weak to use.
LEXICONS: dict[str, Callable[[Entry], float]] = {
    "en-afinn": lambda entry: float(entry["valence"]) / 2,
    "en-vader": lambda entry: float(entry["valence"]) / 1.5 * entry["word"].isalpha(),
    "en-huliu": sign,
    # Its Twitter sections were drawn from the TASS tweets, which are for measuring only.
    "es-elhpolar": lambda entry: sign(entry) * (not entry["section"].startswith("twitter")),
    "fr-afinn": lambda entry: float(entry["valence"]) / 2,
    "ru-rusentilex": lambda entry: sign(entry) * (entry["source"] in ("opinion", "feeling")),
    "zh-ntusd": sign,
}


def lexicon_rows(data: Path) -> list[Row]:
    rows = []
    for name, valence_of in LEXICONS.items():
        folder = data / "lexicons" / name
        require_trainable(folder)
        for entry in read_tsv(folder / "lexicon.tsv.gz"):
            valence = valence_of(entry)
            if abs(valence) >= 1:
                target = [0.03, 0.17, 0.8] if valence > 0 else [0.8, 0.17, 0.03]
                rows.append(Row(entry["word"], name[:2], name, target, weight=0.5))
    return rows
