"""The Python steps of facets.sh, which make what the networks for emotions and targets learn from."""

import json
import random
import tomllib
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from pathlib import Path

from . import targets
from .cleaning import held_out_forms, normal_form
from .corpora import is_short, require_trainable, short_texts, unseen
from .credits import credits_for
from .emotions import EMOTIONS, felt
from .languages import frequencies
from .rows import Row, one_hot, read_json_lines, read_lines, read_rows, write_rows
from .spelling import blended
from .steps import run_step
from .teacher import FacetTeacher, label_in_shards, write_vectors
from .variants import altered, bare
from .written import LANGUAGES, written_rows

SETTINGS = Path(__file__).parent.parent / "facets.toml"
SENTIRA = "target/release/sentira"


@dataclass
class Source:
    name: str
    emotions: str | None = None
    targets: str | None = None
    teacher: int = 0
    again: int = 0
    weight: float = 0.0
    soft: int = 0
    bare: int = 0
    altered: int = 0
    aimed: int = 0

    def load(self, data: Path, held_out: set[str]) -> tuple[list[Row], list[Row]]:
        """The train split's different texts, shuffled; and those of them that have labels."""
        folder = data / "corpora" / self.name
        require_trainable(folder)
        by_text: dict[str, Row] = {}
        for record in read_json_lines(folder / "train.jsonl.gz"):
            row = by_text.setdefault(record["text"], Row(record["text"], self.name[:2], self.name, weight=self.weight))
            if self.emotions:
                row.emotions = felt(self.name, self.emotions, record)
            if self.targets == "whole":
                row.target = one_hot(record["label"])
            elif self.targets:
                row.spans += targets.READERS[self.targets](record)
        rows = list(by_text.values())
        random.Random(self.name).shuffle(rows)
        # Cleaning would move the spans.
        marked = [row for row in rows if row.spans and normal_form(row.text) not in held_out]
        rows = unseen([replace(row, spans=[]) for row in rows], held_out)
        if self.targets == "whole":
            brief = [row for row in rows if len(row.text) <= targets.LONGEST_WHOLE[row.language]]
            marked = [row for row in targets.with_candidates(brief, SENTIRA) if row.spans]
        return rows, rows if self.emotions else marked


def rare_first(rows: list[Row]) -> list[Row]:
    """Takes each emotion, and none, in turn for as long as it lasts."""
    groups: dict[int, list[Row]] = {}
    for row in rows:
        values = [value or 0.0 for value in (row.emotions or [])[: len(EMOTIONS)]]
        groups.setdefault(values.index(max(values)) if any(values) else -1, []).append(row)
    return [row for row in chain.from_iterable(zip_longest(*groups.values())) if row]


def prepare(data: Path, build: Path) -> None:
    """Draws every row that is trained on, leaving out whatever is in a dev or test split."""
    held_out = held_out_forms(data)
    files: dict[str, list[Row]] = {name: [] for name in ("first", "second", "gold", "unlabelled")}
    aimed: list[Row] = []
    for fields in tomllib.loads(SETTINGS.read_text(encoding="utf-8"))["corpora"]:
        source = Source(**fields)
        rows, labelled = source.load(data, held_out)
        files["first"] += rare_first(labelled)[: source.teacher]
        files["second"] += rare_first(labelled[::-1])[: source.again]
        files["gold"] += labelled if source.weight else []
        plain = [Row(row.text, row.language, row.source) for row in rare_first(rows)]
        short = [row for row in plain if is_short(row)]
        variants = [bare(row) for row in short[::-1][: source.bare]] + altered(short, source.altered)
        files["unlabelled"] += short_texts(plain, source.soft, held_out) + unseen(variants, held_out)
        aimed += short_texts(plain, source.aimed, held_out)
    files["unlabelled"] += targets.with_candidates(aimed, SENTIRA)
    files["unlabelled"] += [Row(row.text, row.language, row.source) for row in unseen(written_rows(8), held_out)]
    random.Random(0).shuffle(files["unlabelled"])
    for name, count in (("first", 16), ("second", 6), ("written", 500)):
        written = [row for row in targets.written_targets(count) if normal_form(row.text) not in held_out]
        files[name] = files.get(name, []) + written
    for name, rows in files.items():
        write_rows(build / f"{name}.jsonl", rows)
    used = {row.source for rows in files.values() for row in rows}
    credits = credits_for(data, used, FacetTeacher.ENCODER)
    (build / "sources.json").write_text(json.dumps(credits), encoding="utf-8")
    common = chain.from_iterable(frequencies(language, 150_000) for language in LANGUAGES)
    (build / "common.txt").write_text("\n".join(common), encoding="utf-8")


def fine_tune(_: Path, build: Path) -> None:
    FacetTeacher().learn(build)


def label(_: Path, build: Path) -> None:
    label_in_shards(FacetTeacher(build / "teacher.pt"), read_rows(build / "unlabelled.jsonl"), build / "taught")


def blend(_: Path, build: Path) -> None:
    gold = read_rows(build / "gold.jsonl")
    taught = [row for shard in sorted((build / "taught").glob("*.jsonl")) for row in read_rows(shard)]
    for language in LANGUAGES:
        rows = [row for row in taught if row.language == language]
        if own := [row for row in gold if row.source == f"{language}-brighter"]:
            rows = blended(own, rows, longest=3 if language == "zh" else 5)
        write_rows(build / "soft" / f"{language}.jsonl", rows)


def embed(_: Path, build: Path) -> None:
    write_vectors(FacetTeacher(build / "teacher.pt"), list(read_lines(build / "words.txt")), build / "vectors.f32")


if __name__ == "__main__":
    run_step(__doc__, prepare, fine_tune, label, blend, embed)
