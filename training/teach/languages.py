"""Rows that teach the model to tell its five languages from each other and from the rest."""

import random
from collections.abc import Iterator
from pathlib import Path

import wordfreq

from .cleaning import clean
from .corpora import Source, is_short
from .rows import Row, read_tsv
from .written import LANGUAGES

# Never trained on, from any source, so that refusing an unseen language can be measured.
HELD_OUT = {"bel", "dan", "da", "eus", "hun", "hu", "mkd", "mk", "tha"}
# NTREX gives 600 sentences a language: the next 100 are the dev split, and the rest the test split.
NTREX_TRAIN = 300
CORPORA = ("ar-umsab", "de-umsab", "hi-umsab", "it-umsab", "pt-umsab", "de-brighter", "pt-brighter")
ROMANCE = {"ca", "cat", "glg", "it", "ita", "por", "pt", "ro", "ron"}
# The neighbours that are hardest to tell apart, or most often met, get more rows.
CLOSE = {"bg", "ca", "de", "it", "ja", "nl", "pt", "uk"}


def group(language: str, text: str) -> str:
    """One class for all other languages would be too mixed for a linear model, so there are three."""
    if language in LANGUAGES:
        return language
    if language in ROMANCE:
        return "romance"
    return (
        "latin"
        if 2 * sum(letter < "\u0250" or "\u1e00" <= letter < "\u1f00" for letter in text) > len(text)
        else "other"
    )


def frequencies(language: str, count: int) -> dict[str, float]:
    table = wordfreq.get_frequency_dict(language)
    return {word: table[word] for word in wordfreq.top_n_list(language, count)}


def word_salads(language: str, count: int, rng: random.Random) -> Iterator[str]:
    """Texts of words drawn by frequency: as good as prose to a bag-of-words model."""
    table = frequencies(language, 40_000)
    words = iter(rng.choices(list(table), list(table.values()), k=count * 12))
    for _ in range(count):
        yield ("" if language in ("ja", "zh") else " ").join(next(words) for _ in range(12))


def rare_word_rows(language: str, rng: random.Random) -> Iterator[Row]:
    """Words past the vocabulary's end. A couple of them are still the language, which has no end of
    inflections; a long run with no common word is how an unseen neighbour of it looks."""
    rare = wordfreq.top_n_list(language, 130_000)[40_000:]
    for _ in range(20_000 if language == "ru" else 3_000):
        yield Row(" ".join(rng.sample(rare, 2)), language, "wordfreq")
    for _ in range(6_000):
        text = " ".join(rng.sample(rare, rng.randint(8, 20)))
        yield Row(text, group("unseen", text), "wordfreq")


def language_rows(data: Path, supported: list[Row]) -> list[Row]:
    rng = random.Random(0)
    rows = []
    for language in LANGUAGES:
        own = [row for row in supported if row.language == language and is_short(row)]
        rows += [Row(row.text, language, row.source) for row in rng.sample(own, min(len(own), 60_000))]
        if language != "zh":
            rows += rare_word_rows(language, rng)
    for name in CORPORA:
        rows += [Row(clean(row.text), group(name[:2], row.text), name) for row in Source(name).load(data)]
    news: dict[str, list[str]] = {}
    for entry in read_tsv(data / "languages/ntrex-other/sentences.tsv.gz"):
        news.setdefault(entry["language"].replace("zho-TW", "zh"), []).append(entry["text"])
    for entry in read_tsv(data / "parallel/ntrex/sentences.tsv.gz")[:NTREX_TRAIN]:
        rows += [Row(entry[language], language, "ntrex") for language in LANGUAGES]
    for language in sorted(news.keys() - HELD_OUT):
        rows += [Row(text, group(language, text), "ntrex-other") for text in news[language][:NTREX_TRAIN]]
    for language in sorted(wordfreq.available_languages().keys() - HELD_OUT):
        count = 20_000 if language in CLOSE or language in LANGUAGES else 4_000
        rows += [Row(text, group(language, text), "wordfreq") for text in word_salads(language, count, rng)]
    return rows
