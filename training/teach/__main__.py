"""The Python steps of rebuild.sh. Each reads the data folder and writes into the build folder."""

import json
from dataclasses import replace
from pathlib import Path

from . import corpora
from .cleaning import held_out_forms
from .corpora import unseen
from .credits import credits_for
from .languages import frequencies, language_rows
from .lexicons import lexicon_rows
from .rows import Row, read_lines, read_rows, read_tsv, write_rows
from .steps import run_step
from .teacher import Teacher, label_in_shards, write_vectors
from .written import LANGUAGES, written_rows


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
    (build / "sources.json").write_text(json.dumps(credits_for(data, used, Teacher.ENCODER)), encoding="utf-8")
    common = {language: frequencies(language, 100_000) for language in LANGUAGES}
    (build / "frequencies.json").write_text(json.dumps(common), encoding="utf-8")


def fine_tune(_: Path, build: Path) -> None:
    Teacher().learn(build)


def label(_: Path, build: Path) -> None:
    label_in_shards(Teacher(build / "teacher.pt"), read_rows(build / "unlabelled.jsonl"), build / "soft")


def translate(_: Path, build: Path) -> None:
    """Gives each translated sentence the label of its English original, where the teacher is best."""
    english = Teacher(build / "teacher.pt").label(read_rows(build / "english.jsonl"))
    translated = [
        replace(original, text=row.text, language=row.language)
        for original, row in zip(english, read_rows(build / "translated.jsonl"), strict=True)
    ]
    write_rows(build / "parallel.jsonl", english + translated)


def embed(_: Path, build: Path) -> None:
    write_vectors(Teacher(build / "teacher.pt"), list(read_lines(build / "words.txt")), build / "vectors.f32")


if __name__ == "__main__":
    run_step(__doc__, prepare, fine_tune, label, translate, embed)
