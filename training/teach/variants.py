"""More texts for the teacher to label, made from the posts that there are."""

import random
import re

from .rows import Row

MARKERS = re.compile(r"[:;=]-?[()DP*]+|[()]+|\[\w{1,6}\]|[\u2600-\u27bf\ufe0f\u200d\U0001f000-\U0001faff]")


def bare(row: Row) -> Row:
    """Without its emoji and emoticons, which would settle the label and leave the words unlearnt."""
    return Row(MARKERS.sub(" ", row.text), row.language, row.source)


def altered(rows: list[Row], count: int) -> list[Row]:
    """Pieces of the rows, alone or joined to a piece of another: new texts of the same style."""
    rng = random.Random(count)

    def piece(row: Row, low: float, high: float) -> str:
        joiner = "" if row.language == "zh" else " "
        words = row.text.split() if joiner else list(row.text)
        length = min(len(words), max(3, round(len(words) * rng.uniform(low, high))))
        start = rng.choice([0, len(words) - length, rng.randint(0, len(words) - length)])
        return joiner.join(words[start : start + length])

    made = []
    for index in range(count):
        row = rows[index % len(rows)]
        joined = rng.random() < 0.4
        text = f"{piece(row, 0.3, 0.6)} {piece(rng.choice(rows), 0.3, 0.6)}" if joined else piece(row, 0.3, 0.8)
        made.append(Row(text, row.language, row.source))
    return made
