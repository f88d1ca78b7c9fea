"""Draws the teacher's and the student's rows from the corpora that sources.toml lists."""

import json
import random
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

from .cleaning import clean, normal_form, sentences
from .rows import CLASSES, Row, one_hot, read_json_lines
from .variants import altered, bare

Record = dict[str, Any]
Label = tuple[str | None, float | None]

SOURCES = Path(__file__).parent.parent / "sources.toml"
UNPLEASANT = {"anger", "disgust", "fear", "sadness"}


def plain(record: Record) -> Label:
    label = {"objective": "neutral"}.get(record.get("label", ""), record.get("label"))
    return (label if label in CLASSES else None), None


def stars(record: Record) -> Label:
    label = record["label"].removeprefix("very_")
    return label, None if label == "neutral" else float(not 1.5 < record["rating"] < 4.75)


def polar_stars(record: Record) -> Label:
    """Three stars mean mixed feelings rather than none, so they get no label."""
    return (None, None) if record["label"] == "neutral" else stars(record)


def emotions(record: Record) -> Label:
    felt = set(record["labels"]) - {"surprise"}
    if felt == {"joy"}:
        return "positive", None
    return ("negative" if felt and felt <= UNPLEASANT else None), None


LABELS: dict[str, Callable[[Record], Label]] = {
    "none": lambda _: (None, None),
    "plain": plain,
    "stars": stars,
    "polar-stars": polar_stars,
    "emotions": emotions,
    "emotion": lambda record: emotions({"labels": [record["label"]]}),
}


@dataclass
class Source:
    name: str
    labels: str = "none"
    field: str = "text"
    teacher: int = 0
    again: int = 0
    gold: int = 0
    weight: float = 1.0
    soft: int = 0
    bare: int = 0
    altered: int = 0
    holdout: int = 0

    @property
    def language(self) -> str:
        return self.name[:2]

    def load(self, data: Path) -> list[Row]:
        """The train split, shuffled; the first `holdout` rows are its dev split."""
        folder = data / "corpora" / self.name
        require_trainable(folder)
        rows = []
        for record in read_json_lines(folder / "train.jsonl.gz"):
            label, strength = LABELS[self.labels](record)
            target = one_hot(label) if label else None
            rows.append(Row(record.get(self.field) or "", self.language, self.name, target, strength, self.weight))
        random.Random(self.name).shuffle(rows)
        return rows


def require_trainable(folder: Path) -> None:
    terms = json.loads((folder / "meta.json").read_text(encoding="utf-8"))["terms"]
    if terms not in ("open", "unstated"):
        raise SystemExit(f"{folder} is {terms}: it may be measured on, not trained on")


def sources() -> list[Source]:
    return [Source(**fields) for fields in tomllib.loads(SOURCES.read_text(encoding="utf-8"))["corpora"]]


def unseen(rows: list[Row], held_out: set[str]) -> list[Row]:
    """Cleans the rows, and drops repeats and everything that is held out."""
    kept: dict[str, Row] = {}
    for row in rows:
        form = normal_form(row.text)
        if form and form not in held_out:
            kept.setdefault(form, replace(row, text=clean(row.text)))
    return list(kept.values())


def is_short(row: Row) -> bool:
    return len(row.text) <= (90 if row.language == "zh" else 200)


def balanced(rows: list[Row], count: int) -> list[Row]:
    """Labelled rows, taking each class in turn for as long as it lasts."""
    by_class = ([row for row in rows if row.target == one_hot(name)] for name in CLASSES)
    return [row for row in chain.from_iterable(zip_longest(*by_class)) if row][:count]


def short_texts(rows: list[Row], count: int, held_out: set[str]) -> list[Row]:
    """Short rows whole and the sentences of long ones, with rare classes drawn first."""
    labelled = balanced(rows, len(rows))
    unlabelled = [row for row in rows if not row.target]
    texts: list[Row] = []
    for row in filter(None, chain.from_iterable(zip_longest(labelled, unlabelled))):
        if len(texts) >= count:
            break
        if is_short(row):
            texts.append(Row(row.text, row.language, row.source))
        else:
            parts = [Row(part, row.language, row.source) for part in sentences(row.text)[:6]]
            texts += unseen([part for part in parts if is_short(part)], held_out)
    return texts[:count]


def draw(data: Path, held_out: set[str]) -> dict[str, list[Row]]:
    """The rows of each use, by the name of its file."""
    drawn: dict[str, list[Row]] = {name: [] for name in ("holdout", "first", "second", "gold", "unlabelled", "all")}
    variants: list[Row] = []
    for source in sources():
        rows = source.load(data)
        holdout = rows[: source.holdout]
        held_out |= {normal_form(row.text) for row in holdout}
        rows = unseen(rows, held_out)
        short = [row for row in rows if is_short(row)]
        drawn["holdout"] += [row for row in holdout if row.target]
        drawn["first"] += balanced(short, source.teacher)
        drawn["second"] += balanced(short[::-1], source.again)
        drawn["gold"] += balanced(rows, source.gold)
        drawn["unlabelled"] += short_texts(rows, source.soft, held_out)
        drawn["all"] += rows
        variants += [bare(row) for row in short[::-1][: source.bare]] + altered(short, source.altered)
    random.Random(0).shuffle(drawn["unlabelled"])
    random.Random(0).shuffle(variants)
    drawn["unlabelled"] += unseen(variants, held_out)
    return drawn
