"""The row that every step exchanges, and its JSON Lines files."""

import gzip
import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

CLASSES = ("negative", "neutral", "positive")
# Where a target starts and ends, in characters, and the probabilities of CLASSES towards it.
Span = tuple[int, int, list[float]]


@dataclass
class Row:
    text: str
    language: str
    source: str
    # Probabilities of CLASSES.
    target: list[float] | None = None
    # The probability that the feeling is strong rather than mild.
    strength: float | None = None
    weight: float = 1.0
    # The probability of each emotion, where it is known.
    emotions: list[float | None] | None = None
    spans: list[Span] = field(default_factory=list)


def one_hot(label: str) -> list[float]:
    return [float(label == name) for name in CLASSES]


def read_lines(path: Path) -> Iterator[str]:
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8", newline="\n") as lines:
        for line in lines:
            yield line.rstrip("\n")


def read_json_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in read_lines(path)]


def read_tsv(path: Path) -> list[dict[str, str]]:
    header, *lines = (line.split("\t") for line in read_lines(path))
    return [dict(zip(header, line, strict=False)) for line in lines]


def read_rows(path: Path) -> list[Row]:
    return [Row(**fields) for fields in read_json_lines(path)]


def write_rows(path: Path, rows: Iterable[Row]) -> None:
    """Writes under another name first, so that a file that exists is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    with partial.open("w", encoding="utf-8") as out:
        for row in rows:
            out.write(json.dumps(asdict(row), ensure_ascii=False) + "\n")
    partial.replace(path)
