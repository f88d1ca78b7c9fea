"""The Python steps of rebuild.sh. Each reads the data folder and writes into the build folder."""

import argparse
import json
import unicodedata
from dataclasses import replace
from pathlib import Path

import torch

from . import corpora
from .cleaning import held_out_forms
from .corpora import unseen
from .credits import credits_for
from .languages import frequencies, language_rows
from .lexicons import lexicon_rows
from .rows import Row, read_lines, read_rows, read_tsv, write_rows
from .teacher import Teacher
from .written import LANGUAGES, written_rows

SHARD_ROWS = 10_000
# With the four logits, six blocks of the student's width.
VECTOR_WIDTH = 188


def prepare(data: Path, build: Path) -> None:
    """Draws every row that is trained on, leaving out whatever is in a dev or test split."""
    held_out = held_out_forms(data)
    files = corpora.draw(data, held_out)
    files["second"] += unseen(written_rows(per_template=4), held_out)
    files["written"] = unseen(written_rows(per_template=100), held_out)
    files["lexicons"] = unseen(lexicon_rows(data), held_out)
    files["english"], files["translated"] = [], []
    for language in LANGUAGES[1:]:
        for pair in read_tsv(data / f"parallel/tatoeba/en-{language}.tsv.gz"):
            rows = unseen([Row(pair[side], side, "tatoeba") for side in ("en", language)], held_out)
            if len(rows) == 2:
                files["english"].append(rows[0])
                files["translated"].append(rows[1])
    files["all"] += files["english"] + files["translated"]
    files["languages"] = unseen(language_rows(data, files["all"]), held_out)
    for name, rows in files.items():
        write_rows(build / f"{name}.jsonl", rows)
    used = {row.source for rows in files.values() for row in rows}
    (build / "sources.json").write_text(json.dumps(credits_for(data, used)), encoding="utf-8")
    common = {language: frequencies(language, 100_000) for language in LANGUAGES}
    (build / "frequencies.json").write_text(json.dumps(common), encoding="utf-8")


def fine_tune(_: Path, build: Path) -> None:
    teacher = Teacher()
    teacher.fine_tune(read_rows(build / "first.jsonl"), rate=4e-5)
    teacher.fine_tune(read_rows(build / "second.jsonl"), rate=2e-5)
    teacher.save(build / "teacher.pt")


def label(_: Path, build: Path) -> None:
    """Writes soft labels a shard at a time, and resumes where it stopped."""
    teacher = Teacher(build / "teacher.pt")
    rows = read_rows(build / "unlabelled.jsonl")
    for start in range(0, len(rows), SHARD_ROWS):
        shard = build / f"soft/{start:07}.jsonl"
        if not shard.exists():
            write_rows(shard, teacher.label(rows[start : start + SHARD_ROWS]))


def translate(_: Path, build: Path) -> None:
    """Gives each translated sentence the label of its English original, where the teacher is best."""
    english = Teacher(build / "teacher.pt").label(read_rows(build / "english.jsonl"))
    translated = [
        replace(original, text=row.text, language=row.language)
        for original, row in zip(english, read_rows(build / "translated.jsonl"), strict=True)
    ]
    write_rows(build / "parallel.jsonl", english + translated)


def embed(_: Path, build: Path) -> None:
    """Writes each vocabulary word's four logits and its state's main components, as float32."""
    words = [spelt_out(word) for word in read_lines(build / "words.txt")]
    states, logits = Teacher(build / "teacher.pt").read(words)
    centred = states - states.mean(0)
    variances, axes = torch.linalg.eigh(centred.T @ centred / len(words))
    # Half-way whitening: the sentiment axes still lead, but do not drown the rest.
    vectors = centred @ axes[:, -VECTOR_WIDTH:] / variances[-VECTOR_WIDTH:] ** 0.25
    torch.cat([logits, vectors / vectors.std()], dim=1).numpy().astype("<f4").tofile(build / "vectors.f32")


def spelt_out(word: str) -> str:
    """The encoder's vocabulary lacks most emoji, so their names go with them."""
    is_symbol = len(word) == 1 and unicodedata.category(word) == "So"
    return f"{word} {unicodedata.name(word).lower()}" if is_symbol else word


def main() -> None:
    steps = {step.__name__: step for step in (prepare, fine_tune, label, translate, embed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=steps)
    parser.add_argument("data", type=Path)
    parser.add_argument("build", type=Path)
    arguments = parser.parse_args()
    steps[arguments.step](arguments.data, arguments.build)


if __name__ == "__main__":
    main()
